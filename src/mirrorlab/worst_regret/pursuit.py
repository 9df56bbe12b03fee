"""The one adversary of the search. Each further class would be compiled for each learner."""

from dataclasses import dataclass

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.kernels.batch import Run, packs
from mirrorlab.kernels.simd import inside, kernel, kernel_class, load, load_row, offset, store
from mirrorlab.losses.adversaries import TIE
from mirrorlab.losses.adversary import Adversary
from mirrorlab.worst_regret.game import Game


@kernel
def last_not_above(rising: Array, count: int, value: float) -> int:
    """The index of the last of `count` rising numbers that is at most `value`, or 0."""
    first = 0
    while count > 1:
        half = count // 2
        first, count = first + half * (rising[first + half] <= value), count - half
    return first


@kernel_class
class Policy:
    """For the rounds from `since` to before `until`, a gradient by rounds left and state."""

    table: Array
    borders: Array
    """The least point that counts as each state."""
    rows: int = 0
    states: int = 0
    since: int = 0
    until: int = 0

    @kernel
    def entry(self, left: int, x: float) -> float:
        row = max(self.rows - left, 0)
        return self.table[row * self.states + last_not_above(self.borders, self.states, x)]


@dataclass(eq=False)
class Pursuit(Adversary):
    """gₜᵢ = `above` where xₜᵢ is above a moving pivot, and else −`below`, unless `policy` rules."""

    dim: int
    rounds: int
    above: float
    below: float
    pivots: Array
    since: Array
    """The round, from 0, in which each of the `count` pivots takes over."""
    count: int
    played: Array
    """Receives the gradients, one row a round."""
    policy: Policy

    @kernel
    def choose(self, run: Run, t: int) -> None:
        if self.policy.since <= t < self.policy.until:
            for i in range(self.dim):
                run.gradient[i] = self.policy.entry(self.rounds - t, run.point[i])
        else:
            pivot = offset(self.pivots, last_not_above(self.since, self.count, t) * self.dim)
            for i in packs(run.dim):
                is_above = load(run.point, i) >= load_row(pivot, i, self.dim)
                signed = np.where(is_above, self.above, -self.below)
                store(run.gradient, i, np.where(inside(i, run.dim), signed, 0.0))
        for i in range(self.dim):
            self.played[t * self.dim + i] = run.gradient[i]


NO_POLICY = Policy(np.zeros(0), np.zeros(0))


def pursuit(game: Game, pivots: Array, since: Array, policy: Policy = NO_POLICY) -> Pursuit:
    """Ties go +, −, +, … along the coordinates, as for `PivotAdversary`."""
    dim, size = game.domain.dim, game.gradient_bound
    pivots = pivots - np.resize([1, -1], dim) * np.maximum(TIE * np.abs(pivots), 1e-300)
    played = np.empty((game.rounds, dim))
    return Pursuit(dim, game.rounds, size, size, pivots, since, len(since), played, policy)
