"""Gradient descent on maps that the library does not have, and one step's part of Theorem A.

SymPy takes the derivatives and SciPy projects, so nothing here rests on the library or on the
identities of the proof.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import sympy
from scipy.optimize import minimize, root

from mirrorlab.arguments import Array

U, X, C = (sympy.Matrix(sympy.symbols(f"{name}:2", positive=True)) for name in "uxc")
COORDINATES, MIXING = "a different q for each coordinate", "a map that mixes coordinates"
SEGMENT = np.linspace(0, 1, 9)[:, None]
"""Where ∇²Φ is measured, between the ends of a step."""


def in_numpy(vectors: list[sympy.Matrix], **forms: object) -> dict[str, Callable[..., Array]]:
    """Each form as a function of these vectors."""
    arguments = list(map(list, vectors))
    return {key: sympy.lambdify(arguments, form, "numpy", cse=True) for key, form in forms.items()}


@dataclass(frozen=True)
class PlaneMap:
    """A map q and a regularizer R in two dimensions, on the K where no `margins` is negative."""

    q: sympy.Matrix
    regularizer: sympy.Expr
    margins: Sequence[sympy.Expr]
    box: tuple[Sequence[float], Sequence[float]]
    """Two corners of a box that holds K′."""

    def composed(self, expression: sympy.Basic) -> sympy.Matrix:
        return expression.subs(zip(X, self.q, strict=True))

    @cached_property
    def potential(self) -> sympy.Matrix:
        """Φ(u) = D_R(c‖q(u)), less the constant R(c)."""
        regularizer = sympy.Matrix([self.regularizer])
        return self.composed(regularizer.jacobian(X) @ (X - C) - regularizer)

    @cached_property
    def of_u(self) -> dict[str, Callable[..., Array]]:
        margins = self.composed(sympy.Matrix(self.margins))
        forms = {"q": list(self.q), "jacobian": self.q.jacobian(U)}
        return in_numpy([U], **forms, margins=list(margins), normals=margins.jacobian(U))

    @cached_property
    def of_u_and_c(self) -> dict[str, Callable[..., Array]]:
        hessian = list(sympy.hessian(self.potential, U))
        return in_numpy([U, C], potential=self.potential[0], hessian=hessian)

    def nearest(self, v: Array, near: Array) -> Array:
        """The point of K′ nearest to v, sought from a point of K′ that is `near`."""
        margins, normals = self.of_u["margins"], self.of_u["normals"]
        if min(margins(v)) >= 0:
            return v
        scale = np.linalg.norm(near - v)  # The unknown is (u − v)/scale.
        inside = {
            "type": "ineq",
            "fun": lambda w: np.array(margins(v + scale * w)) / scale,
            "jac": lambda w: normals(v + scale * w),
        }
        start = (near - v) / scale
        found = minimize(lambda w: (w @ w / 2, w), start, jac=True, constraints=inside, tol=1e-9)
        # That finds the constraints that bind. Lagrange's equations then give the last digits.
        rough = v + scale * found.x
        binds = np.array(margins(rough)) < min(margins(rough)) + 1e-6 * scale

        def lagrange(unknowns: Array) -> Array:
            u, multipliers = unknowns[:2], unknowns[2:]
            return np.append(u - v - multipliers @ normals(u)[binds], np.array(margins(u))[binds])

        solved = root(lagrange, np.append(rough, np.zeros(binds.sum())), tol=1e-14)
        if np.abs(solved.fun).max() > 1e-12 or np.linalg.norm(solved.x[:2] - rough) > scale / 100:
            raise ArithmeticError(f"the projection of {v} failed: {found.message}")
        return solved.x[:2]

    def sample(self, count: int, random: np.random.Generator) -> Array:
        """Points of K′. Those drawn outside it move to its boundary."""
        centre = np.mean(self.box, axis=0)
        return np.array([self.nearest(v, centre) for v in random.uniform(*self.box, (count, 2))])

    def share_of_allowance(
        self, u: Array, gradient: Array, comparators: Array, eta: float, factor: float = 1.0
    ) -> float:
        """The largest η·g·(x − c) + Φ(u⁺) − Φ(u) over the comparators, divided by Λ·η²·‖Jᵀg‖².

        Λ is the largest ‖∇²Φ‖ along the step, which is no more than that on K′. The step is
        `factor` times as long as Assumption 1 asks.
        """
        call, c = self.of_u | self.of_u_and_c, comparators.T
        move = eta * gradient @ call["jacobian"](u)
        after = self.nearest(u - factor * move, u)
        rise = call["potential"](after, c) - call["potential"](u, c)
        excess = eta * (call["q"](u) - comparators) @ gradient + rise
        along = (u + SEGMENT * (after - u)).T[..., None]
        entries = np.stack(np.broadcast_arrays(*call["hessian"](along, c)), axis=-1)
        curvature = np.abs(np.linalg.eigvalsh(entries.reshape(len(SEGMENT), -1, 2, 2))).max((0, 2))
        return float(np.max(excess / (curvature * (move @ move))))


@cache
def plane_maps() -> dict[str, PlaneMap]:
    """Both meet Assumption 1, and both K and K′ are convex."""
    (u, v), (x, y) = U, X
    # Theorem 7's links, ∫du/q′, are −1/x and atan y.
    separate = PlaneMap(
        sympy.Matrix([sympy.exp(u), sympy.sinh(v)]),
        -sympy.log(x) + y * sympy.atan(y) - sympy.log(1 + y**2) / 2,
        [x - 0.2, y, 2 - x - y],
        ([-1.8, -0.3], [0.8, 1.4]),
    )
    # The metric of R = ‖x‖⁴/4 is that of a cone, and q⁻¹ unrolls it. No linear change of x makes
    # this map diagonal.
    radius = (4 * (u**2 + v**2) / 3) ** sympy.Rational(1, 4)
    angle = sympy.sqrt(3) / 2 * sympy.atan(v / u)
    mixing = PlaneMap(
        radius * sympy.Matrix([sympy.cos(angle), sympy.sin(angle)]),
        (x**2 + y**2) ** 2 / 4,
        [0.5**2 - (x - 1.5) ** 2 - y**2],
        ([0.8, -0.9], [3.6, 0.9]),
    )
    return {COORDINATES: separate, MIXING: mixing}
