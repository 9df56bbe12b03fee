"""The portfolio with the greatest growth, as a mix of a few extreme points of the domain."""

from typing import NamedTuple

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.domains.balls import PositiveBall, one_hot
from mirrorlab.domains.base import Domain
from mirrorlab.losses.base import Optimum
from mirrorlab.losses.solvers.active_set import nearest_in_hull
from mirrorlab.losses.solvers.certificate import certified, frank_wolfe_gap
from mirrorlab.losses.solvers.gram import cholesky

AIM, TOLERANCE = 1e-11, 1e-9
"""The gap per round at which the solver stops, and the most it accepts if it runs out of steps."""
MOST_STEPS = 1000


class Market(NamedTuple):
    """A row of relatives a round, and whether the share 1 − Σxᵢ is held as cash."""

    relatives: Array
    cash: bool

    def growth(self, x: Array) -> Array:
        """Each round's rₜ·x plus any cash, for each x along the last axis."""
        growth = x @ self.relatives.T
        if self.cash:
            growth += 1 - x.sum(axis=-1, keepdims=True)
        return growth

    def slope(self, weights: Array) -> Array:
        """The gradient of Σ weightsₜ·growthₜ."""
        slope = weights @ self.relatives
        return slope - weights.sum(axis=-1, keepdims=True) if self.cash else slope


class GrowthSolver:
    """Fully corrective Frank–Wolfe: add extreme points, and weigh them all by a Newton step.

    Only a matrix of the size of the mix is formed, so the dimension may be large. The mix is kept
    from one call to the next. Its `atoms` are measured from the floor, which thus stays exact,
    and each has a row of `growths`.
    """

    def __init__(self, domain: Domain, vertex: Array) -> None:
        self.domain, self.floor = domain, domain.bounds[0]
        self.atoms, self.weights = vertex[None] - self.floor, np.ones(1)

    def solve(self, market: Market, times: Array) -> Optimum:
        """Minimize −Σ timesₜ·log growthₜ(x), for whole numbers of times."""
        rounds, self.growths = times.sum(), market.growth(self.floor + self.atoms)
        for _ in range(self.domain.dim + 1):  # First, no round may take all the wealth.
            if not (is_ruin := self.weights @ self.growths <= 0).any():
                break
            self.mix_in(market, -market.slope(is_ruin.astype(float)), 1 / (len(self.atoms) + 1))
        for steps_left in reversed(range(MOST_STEPS)):
            x, growth = self.floor + self.weights @ self.atoms, self.weights @ self.growths
            gradient = -market.slope(times / growth)
            gap = frank_wolfe_gap(self.domain, x, gradient)
            if not (AIM * rounds < gap < np.inf and steps_left):
                break
            if gap > 4 * rounds:
                # Some round nearly ruins x, and a Newton step would only double its growth.
                self.mix_in(market, gradient, 0.5 / rounds)
                continue
            self.add(market, self.entering(x, gradient))
            try:
                goal = self.newton_goal(times, growth)
            except np.linalg.LinAlgError:  # Rounding has swamped the growths. The gap says so.
                break
            length = step_length(goal @ self.growths / growth - 1, times)
            weights = (1 - length) * self.weights + length * goal
            held = weights > 0
            self.atoms, self.growths = self.atoms[held], self.growths[held]
            self.weights = weights[held]
        found = Optimum(-float(times @ np.log(growth)), x, gap)
        return certified(self.domain, found, TOLERANCE * rounds)

    def add(self, market: Market, vertices: Array) -> None:
        self.atoms = np.vstack([self.atoms, vertices - self.floor])
        self.growths = np.vstack([self.growths, market.growth(vertices)])
        self.weights = np.append(self.weights, np.zeros(len(vertices)))

    def mix_in(self, market: Market, gradient: Array, share: float) -> None:
        """Give a share of the mix to the extreme point that is best for this gradient."""
        self.add(market, self.domain.linear_minimizer(gradient)[None])
        self.weights = np.append((1 - share) * self.weights[:-1], share)

    def entering(self, x: Array, gradient: Array) -> Array:
        """The best extreme point; on a simplex, the best few of the vertices that x lacks."""
        if not (isinstance(self.domain, PositiveBall) and self.domain.p == 1):
            return self.domain.linear_minimizer(gradient)[None]
        level = gradient @ (x - self.floor) / self.domain.spare
        better = np.flatnonzero((gradient < level) & (x == self.floor))
        best = better[gradient[better].argsort(kind="stable")[: 4 + len(self.atoms)]]
        vertices = self.floor + self.domain.spare * one_hot(best, len(x))
        if level > 0 and not self.domain.constraint.equality and self.atoms.any(axis=1).all():
            return np.vstack([vertices, np.full(len(x), self.floor)])  # Cash would do better.
        return vertices

    def newton_goal(self, times: Array, growth: Array) -> Array:
        """The mix y that minimizes the second-order loss ½ Σ timesₜ·(growthₜ(y)/growthₜ − 2)²."""
        errors = self.growths - 2 * growth
        errors *= np.sqrt(times) / growth
        root = cholesky(errors @ errors.T, 1e-15 * (30 + len(errors)))
        return nearest_in_hull(root, self.weights)[0]


def step_length(change: Array, times: Array) -> float:
    """How much of a Newton step to take, given the relative change in each round's growth.

    The loss is sure to fall if no growth changes by more than 40%. A longer step must show it.
    """
    length, most, slope = 1.0, np.abs(change).max(), times @ change
    while length * most > 0.4:
        if (
            length * change.min() > -0.99
            and times @ np.log1p(length * change) > length * slope / 10
        ):
            break
        length /= 2
    return length
