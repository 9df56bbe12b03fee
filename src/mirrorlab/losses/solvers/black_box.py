"""The minimum of a convex sum that is known only through its values and subgradients.

Evaluations are the cost, so each horizon starts from the point and the curvature of the one before.
Quasi-Newton steps settle a smooth sum in a few; at a kink, cutting planes take over.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain
from mirrorlab.losses.base import Optimum
from mirrorlab.losses.solvers.certificate import UncertifiedError, certified
from mirrorlab.losses.solvers.nearest import nearest
from mirrorlab.losses.solvers.tangents import Envelope, Tangent

Total = Callable[[Array, int, int], tuple[float, Array]]
"""(x, s, t) gives the loss of x in rounds s + 1 to t, and its gradient."""

AIM, ENOUGH, ROUNDING = 1e-8, 1e-6, 1e-12
"""The gaps that are sought and accepted, as shares of how much the losses vary over the domain;
and the share of the loss itself that is put down to rounding."""
NEWTON_STEPS, HALVINGS, CUTS = 60, 6, 200
"""Limits on the work at one horizon. The first and the last grow with the dimension."""


class Search:
    """The evaluations at one horizon, the best of them, and the lower bound that they prove."""

    def __init__(
        self, evaluate: Callable[[Array], Tangent | None], domain: Domain, spread: float
    ) -> None:
        self.evaluate, self.domain, self.spread = evaluate, domain, spread
        self.planes: list[Tangent] = []
        self.bound = -np.inf

    @property
    def best(self) -> Tangent:
        return min(self.planes, key=lambda plane: plane.value)

    def tolerance(self, share: float) -> float:
        return share * self.spread + ROUNDING * abs(self.best.value)

    @property
    def is_done(self) -> bool:
        return self.best.value - self.bound <= self.tolerance(AIM)

    def add(self, new: Tangent | None) -> Tangent | None:
        """Keep a plane. A value below another plane shows that no bound can be trusted."""
        if new:
            self.planes.append(new)
            self.bound = max(self.bound, new.least(self.domain))
            excess = max(
                max(old.height(new.x) - new.value, new.height(old.x) - old.value)
                for old in self.planes
            )
            if excess > self.tolerance(ENOUGH) + ENOUGH * abs(new.value):
                raise UncertifiedError(
                    f"regret needs a convex function of x and t alone, with its true gradient, but "
                    f"near x = {new.x} the summed loss is {excess:g} below one of its tangents. "
                    "Correct the function, or pass regret=False"
                )
        return new

    def towards(self, goal: Array, falling: bool) -> Tangent | None:
        """The first of a halving series of steps at which the sum is finite, and lower if asked."""
        here = self.best
        for length in 0.5 ** np.arange(HALVINGS):
            new = self.add(
                self.evaluate(goal if length == 1 else here.x + length * (goal - here.x))
            )
            if new and (not falling or new.value < here.value or self.is_done):
                return new
        return None

    def descend(self, curvature: Array) -> Array:
        """Take projected BFGS steps while they help, and return the curvature that was learnt."""
        for _ in range(NEWTON_STEPS + 2 * self.domain.dim):
            if self.is_done:
                break
            here = self.best
            try:
                target = here.x - np.linalg.solve(curvature, here.gradient)
                (goal,), _ = nearest(self.domain, target[None], curvature)
            except (UncertifiedError, np.linalg.LinAlgError):
                break
            if not (new := self.towards(goal, falling=True)):
                break
            step, change = new.x - here.x, new.gradient - here.gradient
            if (expected := step @ (pushed := curvature @ step)) > 0:
                # Powell's damping keeps the curvature positive where the sum is flat.
                share = 0.99 * expected / max(expected - step @ change, 0.99 * expected)
                change = share * change + (1 - share) * pushed
                curvature = curvature + np.outer(change, change) / (step @ change)
                curvature -= np.outer(pushed, pushed) / expected
        return curvature

    def cut(self) -> None:
        """Evaluate where the planes' envelope is lowest, until it meets the best value."""
        envelope = Envelope(self.domain)
        for _ in range(CUTS + 20 * self.domain.dim):
            goal, bound = envelope.lowest(self.planes, self.best, 1e-3 * self.spread)
            self.bound = max(self.bound, bound)
            is_known = any(np.array_equal(goal, plane.x) for plane in self.planes)
            if self.is_done or is_known or not self.towards(goal, falling=False):
                break


def minima(total: Total, domain: Domain, horizons: list[int]) -> Iterator[Optimum]:
    """The certified best point of a bounded domain at each of the rising horizons."""
    width = float(np.ptp(domain.bounds))
    if np.isinf(width):
        raise ValueError(
            f"regret is undefined: values and gradients cannot certify a best point on {domain}. "
            "Use a bounded domain, or pass regret=False"
        )

    failures: list[ValueError] = []

    def extended(plane: Tangent, earlier: int, last: int) -> Tangent | None:
        """None where the sum is not finite, as a logarithm is not on the boundary."""
        try:
            with np.errstate(all="ignore"):
                value, gradient = total(plane.x, earlier, last)
        except ValueError as error:
            failures.append(error)
            return None
        return Tangent(plane.x, plane.value + value, plane.gradient + gradient)

    def evaluate(last: int, x: Array) -> Tangent | None:
        return extended(Tangent(x, 0.0, 0 * x), 0, last)

    centre = best = Tangent(domain.centre(), 0.0, np.zeros(domain.dim))
    spread, curvature = 0.0, None
    for earlier, last in pairwise([0, *horizons]):
        for t in range(earlier, last):
            value, gradient = total(centre.x, t, t + 1)
            centre = Tangent(centre.x, centre.value + value, centre.gradient + gradient)
            spread += width * np.abs(gradient).sum()
        failures.clear()
        search = Search(partial(evaluate, last), domain, spread)
        search.add(centre)
        search.add(extended(best, earlier, last) if earlier else None)
        if not search.is_done:
            fresh = np.eye(domain.dim) * spread / (domain.dim * width**2)
            curvature = search.descend(fresh if curvature is None else curvature * last / earlier)
        if not search.is_done:
            search.cut()
            curvature = None
        best = search.best
        found = Optimum(best.value, best.x, max(best.value - search.bound, 0.0))
        if failures and found.gap > search.tolerance(ENOUGH):
            raise failures[0]
        yield certified(domain, found, search.tolerance(ENOUGH))
