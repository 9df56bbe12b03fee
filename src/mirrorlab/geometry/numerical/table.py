"""A piecewise polynomial that NumPy and the compiled loop evaluate alike."""

from dataclasses import dataclass

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.kernels.simd import Pack, kernel, take

DEGREE = 7
CELLS = 4096


def interpolate(nodes: Array, values: Array) -> Array:
    """The coefficients, lowest first, of polynomials through points along the first axis.

    This is Björck and Pereyra's algorithm. A node at 0 that comes first is met exactly.
    """
    coefficients = values.copy()
    for k in range(1, len(nodes)):
        coefficients[k:] = np.diff(coefficients[k - 1 :], axis=0) / (nodes[k:] - nodes[:-k])
    for k in reversed(range(len(nodes) - 1)):
        coefficients[k:-1] -= nodes[k] * coefficients[k + 1 :]
    return coefficients


@dataclass(frozen=True, eq=False)
class Table:
    """A function on [first, last]. Up to `low` it is `below`, and from `high` on it is `above`.

    `guide` gives the first piece in each of `CELLS` equal cells, and a bisection from `stride`
    finds the piece within the cell. That is one step unless pieces crowd towards a singularity.
    """

    low: float
    high: float
    below: float
    above: float
    first: float
    last: float
    density: float
    stride: int
    guide: Array
    starts: Array
    origins: Array
    scales: Array
    """On each piece the function is Σcₖwᵏ, with w = (t − origin)·scale from 0 to 1."""
    c0: Array
    c1: Array
    c2: Array
    c3: Array
    c4: Array
    c5: Array
    c6: Array
    c7: Array

    @classmethod
    def integral(
        cls, edges: Array, values: Array, offsets: Array, rates: Array, outside: Array
    ) -> "Table":
        """The function with these `values` at the `edges`, and these derivatives between them.

        `offsets` and `rates` have a column for each piece, and `DEGREE` rows from its left edge to
        its right. `outside` is low, high, below and above.
        """
        # Expanding about the edge nearer to 0 keeps the relative accuracy of small arguments.
        flipped = np.abs(edges[1:]) < np.abs(edges[:-1])
        offsets = np.where(flipped, offsets[::-1] - offsets[-1], offsets)
        slopes = interpolate(offsets / offsets[-1], np.where(flipped, rates[::-1], rates))
        near, far = np.arange(len(flipped)) + flipped, np.arange(len(flipped)) + ~flipped
        powers = np.arange(1, DEGREE + 1)[:, None]
        widths = edges[far] - edges[near]
        rows = np.vstack([edges[near], 1 / widths, values[near], slopes * widths / powers])
        wide = np.isfinite(1 / widths)  # Rounding leaves some pieces no width.
        starts, first, last = edges[:-1][wide], float(edges[0]), float(edges[-1])
        density = CELLS / (last - first)
        cells = ((starts[1:] - first) * density).astype(int)
        guide = np.searchsorted(cells, np.arange(CELLS + 1))
        reach = 1 << int(np.bincount(cells, minlength=1).max()).bit_length()
        low, high, below, above = map(float, outside)
        search = reach // 2, guide.astype(float), np.append(starts, np.full(reach, np.inf))
        columns = np.ascontiguousarray(rows[:, wide])
        return cls(low, high, below, above, first, last, density, *search, *columns)

    @property
    def edges(self) -> Array:
        return np.append(self.starts[self.starts < np.inf], self.last)

    @kernel
    def locate(self, t: Pack) -> tuple[Pack, Pack]:
        """The number of t's piece, and its w."""
        t = np.clip(t, self.first, self.last)
        known = np.where(t > self.first, t, self.first)  # Never NaN.
        piece, stride = take(self.guide, (known - self.first) * self.density), self.stride
        while stride > 0:
            piece = np.where(known >= take(self.starts, piece + stride), piece + stride, piece)
            stride //= 2
        return piece, (t - take(self.origins, piece)) * take(self.scales, piece)

    @kernel
    def coefficients(self, piece: Pack) -> tuple[Pack, ...]:
        """c₁ to c₇. Each has an array of its own so that all share one index, which is faster."""
        low = take(self.c1, piece), take(self.c2, piece), take(self.c3, piece), take(self.c4, piece)
        return (*low, take(self.c5, piece), take(self.c6, piece), take(self.c7, piece))

    @kernel
    def value(self, t: Pack) -> Pack:
        piece, w = self.locate(t)
        c1, c2, c3, c4, c5, c6, c7 = self.coefficients(piece)
        total = take(self.c0, piece) + w * sextic(w, c1, c2, c3, c4, c5, c6, c7)
        return np.where(t <= self.low, self.below, np.where(t >= self.high, self.above, total))

    @kernel
    def derivatives(self, t: Pack) -> tuple[Pack, Pack]:
        """The first and the second."""
        piece, w = self.locate(t)
        c1, c2, c3, c4, c5, c6, c7 = self.coefficients(piece)
        first = sextic(w, c1, 2.0 * c2, 3.0 * c3, 4.0 * c4, 5.0 * c5, 6.0 * c6, 7.0 * c7)
        second = sextic(w, 2.0 * c2, 6.0 * c3, 12.0 * c4, 20.0 * c5, 30.0 * c6, 42.0 * c7, 0.0)
        scale = take(self.scales, piece)
        return first * scale, second * scale * scale


@kernel
def sextic(w: Pack, a: Pack, b: Pack, c: Pack, d: Pack, e: Pack, f: Pack, g: Pack) -> Pack:
    """a + b·w + … + g·w⁶, by Estrin's scheme."""
    square = w * w
    return ((a + b * w) + square * (c + d * w)) + square * square * ((e + f * w) + square * g)
