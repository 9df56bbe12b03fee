"""The curve along which gradient flow moves the parameters of one coordinate x = q(u₁, …, uₖ).

Whatever the loss, they move along ±∇q, and so stay on the flow line through their start. As a
function of that line's arc length s, x has the slope |∇q|, and gradient flow on the parameters is
gradient flow on s. That is a map with one parameter, which has a link by Theorem 7.
"""

from typing import TypeAlias

import numpy as np
import scipy
from numpy.typing import ArrayLike

from mirrorlab.arguments import Array
from mirrorlab.formulas.branch import DIVERGENT, without_rounding
from mirrorlab.formulas.calculus import derivative
from mirrorlab.formulas.expression import Evaluator, Expression

Start = tuple[tuple[str, float], ...]
"""Each parameter's name and initial value."""
Steps: TypeAlias = "list[scipy.integrate.DenseOutput]"
"""Quoted, so that SciPy's solvers load only when a line is followed."""

TOLERANCE, LINK_TOLERANCE = 2.5e-14, 1e-6
MOST_STEPS, FARTHEST, NEGLIGIBLE = 2000, 1e31, 1e-40


class FlowLine:
    """The flow line of ∇q through a start, at which s = 0. Along it x rises with s.

    It was followed for s in `span`. `bounds` has the limits of x, or for a finite limit that was
    not reached, the last x.
    """

    @np.errstate(all="ignore")
    def __init__(self, q: Expression, start: Start) -> None:
        variables, values = zip(*start, strict=True)
        self.start = np.array(values)
        self.q = Evaluator([q], variables)
        self.gradient = Evaluator([derivative(q, name) for name in variables], variables)
        down, up = self.follow(-1.0), self.follow(1.0)
        lengths = [*(step.t for step in down[::-1]), 0.0, *(step.t for step in up)]
        self.solution = scipy.integrate.OdeSolution(lengths, [*down[::-1], *up])
        self.span, self.bounds = (lengths[0], lengths[-1]), (self.limit(down), self.limit(up))

    def parameters(self, s: ArrayLike) -> Array:
        """u₁, …, uₖ along a new first axis."""
        s = np.asarray(s, dtype=float)
        return self.solution(s.ravel())[:-1].reshape(-1, *s.shape)

    def point(self, s: ArrayLike) -> Array:
        return self.q(*self.parameters(s))[0]

    def slope(self, s: ArrayLike) -> Array:
        return np.hypot.reduce(self.gradient(*self.parameters(s)), initial=0.0)

    def velocity(self, _: float, state: Array) -> Array:
        """The derivatives in s of the parameters and of the link.

        The link diverges where ∇q = 0, and so keeps the solver from stepping over such a point.
        """
        gradient = self.gradient(*state[:-1])
        return np.append(gradient, 1.0) / np.hypot.reduce(gradient, initial=0.0)

    def follow(self, way: float) -> Steps:
        """The solver's steps, until x settles or is huge, or the line ends or is too stiff."""
        state, size = np.append(self.start, 0.0), np.abs(self.start).max() or 1.0
        flatness = self.velocity(0.0, state)[-1]
        rtol = np.append(np.full_like(self.start, TOLERANCE), LINK_TOLERANCE)
        atol = rtol * size * np.append(np.full_like(self.start, 0.01), flatness)
        solver = scipy.integrate.DOP853(
            self.velocity, 0.0, state, way * np.inf, rtol=rtol, atol=atol
        )
        steps: Steps = []
        while len(steps) < MOST_STEPS and solver.step() is None:
            x, reach = self.q(*solver.y[:-1])[0], max(abs(solver.t), size)
            if not np.isfinite(x):
                break
            steps.append(solver.dense_output())
            earlier, flatness = flatness, solver.f[-1]
            settled = flatness > earlier and reach / flatness < 1e-16 * abs(x) + NEGLIGIBLE
            if settled or max(abs(x), abs(solver.t)) > FARTHEST:
                break
        if not steps:
            raise ValueError("it is not smooth at the initial parameters")
        return steps

    def limit(self, steps: Steps) -> float:
        """Tell a finite limit from an infinite one by what x gains over the last two octaves.

        Those are octaves of s, or of the distance to the end if the steps have shrunk towards one.
        """
        length = float(steps[-1].t)
        has_end = abs(length - steps[-1].t_old) < 1e-9 * abs(length)
        shares = 1 - 1e-9 * np.array([4, 2, 1]) if has_end else np.array([0.25, 0.5, 1])
        (inner, outer), x = np.abs(np.diff(self.point(length * shares))), float(self.point(length))
        diverges = outer > DIVERGENT * inner + 1e-12 * abs(x)
        return np.inf * length if diverges else without_rounding(x)
