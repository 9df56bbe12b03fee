"""A map and its derivatives at scattered points of a cube of u, and whether it can be inverted."""

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.formulas.calculus import rounding_error
from mirrorlab.formulas.expression import Evaluator, Expression
from mirrorlab.formulas.mapping import Mapping

SAMPLES, FEW, ZOOMS = 512, 64, 60
ROUNDOFF = 100 * np.finfo(float).eps
"""With room for the rounding of constants, and for functions that err by a few last places."""


class Cube:
    """Each variable from `low` to `high`. A map that is undefined at a sample is refused."""

    def __init__(self, mapping: Mapping, low: float, high: float) -> None:
        self.mapping, self.low, self.high = mapping, low, high
        self.u = self.points(SAMPLES, margin=1e-3)  # At an end, J may well be singular.
        self.jacobian, self.jacobian_size = self.with_sizes(mapping.slopes, 2)
        self.hessians, self.hessian_size = self.with_sizes(mapping.bends, 3)
        finite = np.isfinite(mapping.q(self.u).sum(axis=1) + self.jacobian.sum(axis=(1, 2)))
        self.refuse_any(~finite, self.u, "the map is not defined, or not finite,")

    def points(self, count: int = FEW, margin: float = 0.02) -> Array:
        """The same scattered points every time, without this share of the range at each end."""
        shape = count, len(self.mapping.variables)
        shares = np.random.default_rng(0).uniform(margin, 1 - margin, shape)
        return self.low + (self.high - self.low) * shares

    def with_sizes(self, entries: list[Expression], rank: int) -> tuple[Array, Array]:
        """A tensor at the samples, and the sizes whose `ROUNDOFF` bounds each entry's error."""
        values, errors = (
            self.mapping.tensor(Evaluator(group, self.mapping.variables), self.u, rank)
            for group in (entries, list(map(rounding_error, entries)))
        )
        return values, np.abs(values) + errors

    def refuse_any(self, wrong: np.ndarray, points: Array, cause: str) -> None:
        if wrong.any():
            place = ", ".join(f"{round(value, 9) + 0:.6g}" for value in points[wrong.argmax()])
            raise ValueError(
                f"{cause} at u = ({place}), inside the range [{self.low:g}, {self.high:g}]"
            )

    def require_no_kink(self) -> None:
        """Refuse a jump in J, which no derivative at a sample shows.

        On each of some segments, close in on the greatest second difference of J.
        """
        starts, ends = self.u[:FEW], self.u[FEW : 2 * FEW]
        usual = np.median(self.jacobian_size.max(axis=-1, keepdims=True), axis=0).clip(1e-300)
        for _ in range(10):
            line = np.linspace(starts, ends, 17)
            jacobian = self.mapping.jacobian(line)
            sizes = usual + abs(jacobian).max(axis=(0, -1), keepdims=True)
            jumps = np.nan_to_num(abs(np.diff(jacobian / sizes, 2, axis=0))).max(axis=(2, 3))
            starts, ends = (line[jumps.argmax(axis=0) + side, range(FEW)] for side in (0, 2))
        self.refuse_any(jumps.max(axis=0) > 1e-4, starts, "the Jacobian jumps")

    def regularity(self) -> Array:
        """The least singular value of each J, once its rows and columns have the size 1."""
        jacobian, size = self.jacobian, self.jacobian_size
        for axis in (-1, -2):
            scale = size.max(axis, keepdims=True).clip(1e-300)
            jacobian, size = jacobian / scale, size / scale
        return np.linalg.svdvals(np.nan_to_num(jacobian))[:, -1]

    def require_invertible(self) -> None:
        """Refuse a Jacobian that is singular or infinite, at a sample or between them."""
        u, singular = self.u, "the Jacobian is singular"
        self.refuse_any(self.regularity() < np.finfo(float).eps, u, singular)
        signs, sizes = np.linalg.slogdet(self.jacobian)
        offsets = 2 * self.points() - self.low - self.high
        # Close in on the least and the greatest |det J|, to see whether they are a zero and a pole.
        for way, cause in [(1, singular), (-1, "the Jacobian is not finite")]:
            best = u[np.argmin(way * sizes)]
            for share in np.geomspace(0.3, 1e-12, ZOOMS):
                near = np.vstack([best, best + share * offsets]).clip(u.min(), u.max())
                best = near[np.argmin(way * np.linalg.slogdet(self.mapping.jacobian(near))[1])]
            near = np.vstack([best, best + 1e-6 * offsets])
            there = way * np.linalg.slogdet(self.mapping.jacobian(near))[1]
            self.refuse_any(~(np.median(there[1:]) - there[:1] < 1), near, cause)
        self.refuse_any(signs != signs[0], u, f"{singular} somewhere: its determinant turns sign")
