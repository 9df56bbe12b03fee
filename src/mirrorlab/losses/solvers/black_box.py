"""The minimum of a convex sum that is known only through its values and subgradients.

Evaluations are the cost, so each horizon starts from the point and the curvature of the one before.
Quasi-Newton steps settle a smooth sum in a few; at a kink, cutting planes take over.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain
from mirrorlab.losses.base import BestFixed, Optimum
from mirrorlab.losses.solvers.certificate import WAYS_FORWARD, UncertifiedError, certified
from mirrorlab.losses.solvers.convexity import probes, require_convex
from mirrorlab.losses.solvers.nearest import nearest
from mirrorlab.losses.solvers.tangents import Tangent, halve_gap

Total = Callable[[Array, int, int], tuple[float, Array]]
"""(x, s, t) gives the loss of x in rounds s + 1 to t, and its gradient."""

AIM, ENOUGH, ROUNDING = 1e-8, 1e-6, 1e-12
"""The gaps that are sought and accepted, as shares of the losses' scale; and the share of the loss
itself that is put down to rounding."""
TIE = 1e-14
"""Values that are relatively this close count as equal."""
NEWTON_STEPS, CUTS = 60, 200
"""Limits on the work at one horizon, which grow with the dimension."""
HALVINGS = 0.5 ** np.arange(6)
LENGTHS = np.append(HALVINGS, 0.5 ** np.arange(9, 60, 4))
"""The shares of a step that are tried. The short ones serve a domain far wider than the loss."""
FIRST_WIDTH = 16.0
"""A wider domain is searched from a part of this width, by the origin, where rounding is least."""
WITNESSES = 16
"""How many of a run's own points are held against the certificate."""


class CuttingSearch:
    """The evaluations at one horizon, the best of them, and the lower bound that they prove.

    `spread` is how much the rounds' tangents at the `centre` vary over the domain.
    """

    def __init__(
        self, total: Total, domain: Domain, rounds: int, centre: Tangent, spread: float
    ) -> None:
        self.total, self.domain, self.rounds = total, domain, rounds
        self.centre, self.spread = centre, spread
        self.planes, self.best, self.bound = [centre], centre, centre.least(domain)
        self.failure: ValueError | None = None

    @property
    def scale(self) -> float:
        """The spread, but at most 100 times the size of the loss, however wide the domain is.

        Near a loss of 0, that size is what was gained on the centre, up to 1 a round.
        """
        gain = self.centre.value - self.best.value + AIM * self.spread
        return min(self.spread, 100 * max(abs(self.best.value), min(gain, self.rounds)))

    @property
    def accepted(self) -> float:
        return ENOUGH * self.scale + ROUNDING * abs(self.best.value)

    @property
    def sought(self) -> float:
        return AIM * self.scale + ROUNDING * abs(self.best.value)

    @property
    def is_done(self) -> bool:
        return self.best.value - self.bound <= self.sought

    def add(self, new: Tangent) -> Tangent:
        require_convex([new], self.planes, self.accepted)
        self.planes.append(new)
        least, rise = new.least(self.domain), new.value - self.best.value
        # Close to the minimum, values differ by rounding alone, and only slopes show progress.
        is_tied = abs(rise) <= TIE * abs(new.value)
        if least > self.best.least(self.domain) if is_tied else rise < 0:
            self.best = new
        self.bound = max(self.bound, least)
        return new

    def evaluate(self, x: Array) -> Tangent | None:
        """None where the sum is not finite, as a logarithm is not on the boundary."""
        try:
            plane = extended(self.total, flat(x), 0, self.rounds)
        except ValueError as error:
            self.failure = self.failure or error
            return None
        return self.add(plane)

    def towards(self, goal: Array, falling: bool) -> tuple[Tangent | None, float]:
        """The longest step at which the sum is finite, and lower if asked, and its length."""
        here = self.best
        for length in LENGTHS:
            new = self.evaluate(goal if length == 1 else here.x + length * (goal - here.x))
            if new and (not falling or new is self.best or self.is_done):
                return new, length
            if new and length <= HALVINGS[-1] and new.value - here.value < self.scale:
                break
        return None, 0.0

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
            new, length = self.towards(goal, falling=True)
            if not new:
                break
            if length < HALVINGS[-1]:
                curvature = curvature / length
            step, change = new.x - here.x, new.gradient - here.gradient
            if (expected := step @ (pushed := curvature @ step)) > 0:
                # Powell's damping keeps the curvature positive where the sum is flat.
                share = 0.99 * expected / max(expected - step @ change, 0.99 * expected)
                change = share * change + (1 - share) * pushed
                curvature = curvature + np.outer(change, change) / (step @ change)
                curvature -= np.outer(pushed, pushed) / expected
        return curvature

    def cut(self) -> None:
        """Evaluate wherever the planes allow a much lower value, until they allow none."""
        for _ in range(CUTS + 40 * self.domain.dim):
            if self.is_done:
                break
            try:
                goal, self.bound = halve_gap(self.planes, self.domain, self.best, self.bound)
            except np.linalg.LinAlgError:  # The planes are alike but for rounding.
                break
            if goal is not None and not self.towards(goal, falling=False)[0]:
                break


def flat(x: Array) -> Tangent:
    """The tangent of a sum over no rounds."""
    return Tangent(x, 0.0, np.zeros_like(x))


def extended(total: Total, plane: Tangent, earlier: int, last: int) -> Tangent:
    """A tangent of the sum up to round `earlier`, carried on to round `last`."""
    with np.errstate(all="ignore"):
        value, gradient = total(plane.x, earlier, last)
    return Tangent(plane.x, plane.value + value, plane.gradient + gradient)


def surviving(total: Total, planes: list[Tangent], earlier: int, last: int) -> list[Tangent]:
    """The planes carried on to round `last`, without those at which the sum is not finite."""
    kept = []
    for plane in planes:
        with suppress(ValueError):
            kept.append(extended(total, plane, earlier, last))
    return kept


def minima(total: Total, domain: Domain, horizons: list[int]) -> Iterator[Optimum]:
    """The certified best point of a bounded domain at each of the rising horizons."""
    width = float(np.ptp(domain.bounds))
    if np.isinf(width):
        raise ValueError(
            f"regret is undefined: values and gradients cannot certify a best point on {domain}. "
            f"Use a bounded domain, {WAYS_FORWARD}"
        )
    start = domain.centre()
    if width > FIRST_WIDTH:
        origin = np.zeros(domain.dim).clip(*domain.bounds)
        start = origin + (start - origin) * FIRST_WIDTH / width
    centre, witnesses = flat(start), [flat(x) for x in probes(domain, start)]
    spread, curvature = 0.0, None
    previous: list[Tangent] = []
    for earlier, last in pairwise([0, *horizons]):
        for t in range(earlier, last):
            value, gradient = total(centre.x, t, t + 1)
            centre = Tangent(centre.x, centre.value + value, centre.gradient + gradient)
            spread += width * np.abs(gradient).sum()
        search = CuttingSearch(total, domain, last, centre, spread)
        for plane in surviving(total, previous, earlier, last):
            search.add(plane)
        if not search.is_done:
            fresh = np.eye(domain.dim) * spread / (domain.dim * width * min(width, FIRST_WIDTH))
            curvature = search.descend(fresh if curvature is None else curvature * last / earlier)
        if not search.is_done:
            search.cut()
            curvature = None
        best, previous = search.best, [search.best]
        witnesses = surviving(total, witnesses, earlier, last)
        require_convex(witnesses, search.planes + witnesses, search.accepted)
        found = Optimum(best.value, best.x, max(best.value - search.bound, 0.0))
        if search.failure and found.gap > search.accepted:
            raise search.failure
        yield certified(domain, found, search.accepted)


def hold_against(total: Total, horizons: list[int], best: BestFixed, points: Array) -> None:
    """An error if some of these points, spread from the last back, refute the comparator."""
    chosen = np.unique(points[np.linspace(len(points) - 1, 0, WITNESSES, dtype=int)], axis=0)
    witnesses, optima = [flat(x) for x in chosen], zip(*best, strict=True)
    for (earlier, last), (loss, x, gap) in zip(pairwise([0, *horizons]), optima, strict=True):
        witnesses = surviving(total, witnesses, earlier, last)
        # If the loss is convex, it is nowhere below the level plane through its minimum.
        level = Tangent(x, loss, np.zeros_like(x))
        variation = np.ptp([loss, *(witness.value for witness in witnesses)])
        require_convex([level], witnesses, gap + ENOUGH * min(variation, 100 * last))
