"""The projection onto Σc(xᵢ) ≤ level, or = level, for any geometry.

With v the unprojected state and n(z) = c′(x)·speed(z), both algorithms' optimality conditions read
zᵢ + λ·n(zᵢ) = vᵢ within the bounds. The sum falls as λ grows, so a scalar search finds λ.
"""

from abc import ABC, abstractmethod

import numpy as np

from mirrorlab.domains.base import Constraint
from mirrorlab.domains.projections.clip import Clip, Step
from mirrorlab.kernels.batch import Run, packs
from mirrorlab.kernels.simd import (
    Pack,
    at_least,
    inside,
    kernel,
    kernel_class,
    largest,
    spread,
    store,
    total,
)

EXACT = 2e-15
NEARLY_EXACT = 1e-12
"""One Newton step from here leaves only rounding, which in many dimensions exceeds `EXACT`."""
NEWTON_STEPS = 40
ALL_STEPS = 300


@kernel_class
class Search(Clip, ABC):
    constraint: Constraint
    origin: float
    """The state of x = 0 where coordinates take both signs, else −∞. None crosses it."""

    @abstractmethod
    def first_multiplier(self, run: Run, overshoot: float) -> float:
        """Where to begin, given how far the outermost v is beyond its bound."""

    @abstractmethod
    def solve(self, run: Run, i: int, multiplier: float, change: float) -> tuple[Pack, Pack]:
        """Store the states and points at i for this λ, and return c(x) and −dc/dλ.

        `change` is λ less the last λ tried, and NaN for the first.
        """

    @kernel
    def limits(self, v: Pack) -> tuple[Pack, Pack, Pack]:
        """The sign of x, and the bounds on z for that sign."""
        negative = v < self.origin
        low = np.where(negative, self.low, max(self.low, self.origin))
        return np.where(negative, -1.0, 1.0), low, np.where(negative, self.origin, self.high)

    @kernel
    def beyond(self, v: Pack) -> Pack:
        """How far v is past the bound on its side."""
        return np.where(v < self.origin, self.low - v, v - self.high)

    @kernel
    def enforce_bounds(self, run: Run, step: Step) -> None:
        overshoots = spread(-np.inf)
        for i in packs(run.dim):
            v = step.unprojected(run, i)
            store(run.target, i, v)
            overshoots = at_least(overshoots, np.where(inside(i, run.dim), self.beyond(v), -np.inf))
        run.scratch[0] = largest(overshoots)

    @kernel
    def is_slack(self, run: Run) -> bool:
        """Try λ = 0 if that is much cheaper than `solve`, and say whether it is the answer."""
        return False

    @kernel
    def enforce_constraint(self, run: Run) -> None:
        if run.scratch[0] <= 0.0 and self.is_slack(run):
            return
        multiplier, change = self.first_multiplier(run, run.scratch[0]), np.nan
        level, equality = self.constraint.level, self.constraint.equality
        below, above, tolerance = -np.inf if equality else multiplier, np.inf, EXACT
        for attempt in range(ALL_STEPS):
            sums, falls = spread(0.0), spread(0.0)
            for i in packs(run.dim):
                term, fall = self.solve(run, i, multiplier, change)
                sums += np.where(inside(i, run.dim), term, 0.0)
                falls += np.where(inside(i, run.dim), fall, 0.0)
            excess = total(sums) - level
            if not abs(excess) > tolerance * level or (excess < 0.0 and multiplier == below):
                break
            below, above = (multiplier, above) if excess > 0.0 else (below, multiplier)
            if abs(excess) < NEARLY_EXACT * level:
                tolerance = NEARLY_EXACT
            proposal = multiplier + excess / total(falls)
            if proposal != multiplier and not (below < proposal < above and attempt < NEWTON_STEPS):
                proposal = 0.5 * (below + above)
                if abs(proposal) == np.inf:
                    proposal = multiplier + (abs(multiplier) + 1.0) * (1.0 if excess > 0 else -1.0)
            if proposal == multiplier:
                break
            multiplier, change = proposal, proposal - multiplier
