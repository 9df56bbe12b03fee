"""The adversary that follows the formula, on any domain and for any T.

It walks the learner to the point where a round has the most excess, alternates its gradients
there, and near the end walks it to the comparator. It walks along straight lines in x, because a
projection on the way would give up potential for nothing.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mirrorlab.algorithms.catalogue import PAPER_ALGORITHMS
from mirrorlab.arguments import Array
from mirrorlab.domains.base import Constraint
from mirrorlab.domains.projections.euclidean import project
from mirrorlab.worst_regret.candidates import extreme_points, first_best
from mirrorlab.worst_regret.game import Game
from mirrorlab.worst_regret.pursuit import Pursuit, pursuit

SHARES = np.append(0.0, 1 / (1 + np.exp(-np.arange(-6, 18, 0.25))))
"""Of the way along a line. They crowd at the ends, where a link can be steep."""
EDGE = np.geomspace(1e-8, 0.1, 300)
GRID = np.unique(np.r_[np.linspace(0, 1, 401), EDGE, 1 - EDGE])
"""Shares of a coordinate's range."""
MULTIPLIERS = np.r_[0, np.geomspace(1e-2, 100, 81), -np.geomspace(1e-2, 1, 3)]
"""Of the constraint, as multiples of a typical κ."""
COARSE_GRAIN = 1e-6
"""Routes whose predictions are this close, relatively, count as equal."""


class Route(NamedTuple):
    """Walk to `hold`, stay there, and leave so as to pass `end` in the last round."""

    hold: Array
    end: Array
    comparator: Array

    def timetable(self, game: Game, delay: float = 0.0) -> tuple[Array, Array]:
        """The points of both walks, and the round from which each is aimed at."""
        out, back = line(game.start, self.hold), line(self.hold, self.end)
        outward, homeward = (
            np.append(0, duration(game, link(game, way[:-1]), link(game, way[1:])).cumsum())
            for way in (out, back)
        )
        leave = max(game.rounds - homeward[-1] + delay, 0.0)
        since = np.append(outward[:-1].clip(max=leave), leave + homeward)
        return np.vstack([out[1:], back[1:], self.comparator]), since.round()

    def adversary(self, game: Game, delay: float = 0.0) -> Pursuit:
        """`delay` puts off the leaving by so many rounds."""
        return pursuit(game, *self.timetable(game, delay))

    def holding(self, game: Game) -> tuple[int, int]:
        """The rounds of the arrival and of the leaving."""
        arrival, leaving = self.timetable(game)[1][len(SHARES) - 2 :][:2]
        return int(arrival), int(leaving)


def variations(game: Game, route: Route, count: int) -> Iterator[Pursuit]:
    """Traps, and then the route with so many earlier and later times of leaving."""
    yield from traps(game)
    for delay in np.outer(np.unique(np.geomspace(1, game.rounds, count).round()), [1, -1]).flat:
        yield route.adversary(game, delay)


def line(first: Array, last: Array) -> Array:
    """Points from `first` to all but `last`, along the last axis but one."""
    return first[..., None, :] + SHARES[:, None] * (last - first)[..., None, :]


@np.errstate(divide="ignore")
def link(game: Game, x: Array) -> Array:
    return game.local.link(x).clip(-1e100, 1e100)


def duration(game: Game, before: Array, after: Array) -> Array:
    """The rounds that it takes to move the link, which a round changes by ηg, to first order.

    Where Σxᵢ is fixed, a shift that all coordinates share is free.
    """
    # NumPy is slow along a short last axis, so the coordinates go first.
    ends = (np.moveaxis(each, -1, 0) for each in np.broadcast_arrays(after, before))
    rule, change = game.domain.constraint, np.subtract(*ends, order="C")
    distance = np.ptp(change, axis=0) / 2 if rule and rule.equality else abs(change).max(axis=0)
    return distance / (game.eta * game.gradient_bound)


def traps(game: Game) -> Iterator[Pursuit]:
    """Where q′ vanishes on the floor, push every coordinate onto it, and then reward them."""
    floor = np.full(game.domain.dim, game.playable[0])
    if game.local.slope(game.local.q_inverse(floor), floor).any():
        return
    wait = min(
        np.ceil(1.1 * duration(game, link(game, game.start), link(game, floor))), game.rounds // 2
    )
    for comparator in extreme_points(game.domain, game.start):
        yield pursuit(game, np.array([floor, comparator]), np.array([0.0, wait]))


def step_inside(game: Game, x: Array) -> Array:
    """x moved towards the centre by a step, so that the steps around it are not projected."""
    z, reach = link(game, x), 1.05 * game.eta * game.gradient_bound
    towards = (link(game, game.domain.centre()) - z).clip(-reach, reach)
    return project(game.domain, game.local.inverse_link(z + towards))


@np.errstate(all="ignore")
def formula_points(game: Game, algorithm: str) -> tuple[Array, Array]:
    """A c and an x that come near the maximum in the small-step formula.

    For each of many extreme points c and multipliers, each coordinate takes the x of a grid with
    the largest κ, less the multiplier times its term in the constraint.
    """
    domain, geometry, rule = game.domain, game.local, game.domain.constraint or Constraint()
    c = extreme_points(domain, game.start, counts=32)
    levels, level_of = np.unique(c, return_inverse=True)

    def kappa(c: Array, x: Array) -> Array:
        u = geometry.q_inverse(x)
        bend = geometry.bend(u, x) * (algorithm == "ogd")
        return np.nan_to_num(geometry.slope(u, x) ** 2 + (c - x) * bend).clip(0, 1e100)

    grid = np.interp(GRID, [0, 1], game.playable)
    gains = kappa(levels[:, None], grid)
    prices = np.percentile(gains, 75) * np.outer(MULTIPLIERS, np.abs(grid) ** rule.p / rule.level)
    x = project(domain, grid[first_best(gains - prices[:, None], COARSE_GRAIN)[:, level_of]])
    held = game.eta * game.gradient_bound**2 / 2 * kappa(c, x.clip(*game.playable)).sum(axis=-1)
    totals = game.potential(c, game.start).clip(max=1e200) + game.rounds * held
    price, best = np.unravel_index(first_best(totals.ravel()), totals.shape)
    return c[best], x[price, best]


@np.errstate(invalid="ignore")
def routes(game: Game) -> list[Route]:
    """The best route for each comparator and each region to hold in, the most promising first.

    A route is predicted to force the potential that it uses up, and the excess of its held rounds.
    """
    domain, centre = game.domain, game.domain.centre()
    # A user's rule may have either formula.
    names = [name for name in PAPER_ALGORITHMS if name == game.name] or PAPER_ALGORITHMS
    tops, points = zip(*(formula_points(game, name) for name in names), strict=True)
    extremes = extreme_points(domain, game.start)
    comparators = np.unique(np.vstack([*tops, extremes]), axis=0)
    # The potential of an extreme point may be infinite; that of one beside it is not.
    aims = comparators + (centre - comparators) / (1e3 * game.rounds)
    furthest = extremes[first_best(np.abs(extremes[:, ::-1] - tops[0]).sum(axis=-1)), ::-1]
    regions = np.array([*points, furthest, (furthest + tops[0]) / 2, game.start])

    holds = line(np.broadcast_to(centre, regions.shape), regions)
    holds = np.hstack([holds, step_inside(game, holds)])
    holds[-1] = game.start
    signs = np.where(holds < 0, -1.0, 1.0)
    if domain.constraint and domain.constraint.equality:
        ties = np.resize([1e-9, -1e-9], domain.dim)
        signs = np.sign(holds - holds.mean(axis=-1, keepdims=True) + ties)
    swings = game.gradient_bound * np.array([signs, -signs])
    at_holds = link(game, holds)
    spare = game.rounds - duration(game, link(game, game.start), at_holds)

    steady = game if game.is_tabular else replace(game, algorithm="omd")
    after, found = steady.step(holds, swings), []
    for comparator, aim in zip(comparators, aims, strict=True):
        rates, ends = game.excess(aim, holds, swings, after).mean(axis=0), line(game.start, aim)
        used = game.potential(aim, game.start) - game.potential(aim, ends)
        at_ends = link(game, ends)
        for region, points in enumerate(holds):
            held = spare[region, :, None] - duration(game, at_holds[region, :, None], at_ends)
            predicted = used + held * rates[region, :, None]
            predicted = np.where(held >= 0, np.nan_to_num(predicted, nan=-np.inf), -np.inf)
            hold, end = divmod(first_best(predicted.ravel(), COARSE_GRAIN), len(ends))
            found.append((predicted[hold, end], Route(points[hold], ends[end], comparator)))
    ranked = sorted(found, key=lambda each: -float(f"{each[0]:.5g}"))
    return [*{np.array(route, np.float32).tobytes(): route for _, route in ranked}.values()]
