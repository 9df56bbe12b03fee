"""A comparator that the user names: a point, or one for each round.

Its loss comes from the same loop as a learner's, so it works for every loss family.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mirrorlab.algorithms.update import Update
from mirrorlab.arguments import Array, array
from mirrorlab.domains.base import Domain
from mirrorlab.kernels.batch import Batch, Run, packs
from mirrorlab.kernels.simd import (
    Pack,
    kernel,
    kernel_class,
    load,
    load_row,
    offset,
    spread,
    store,
    total,
)
from mirrorlab.kernels.structs import flatten
from mirrorlab.learners.errors import DivergenceError
from mirrorlab.learners.records import Records
from mirrorlab.learners.step_sizes import StepSizes
from mirrorlab.learners.sweep import Runs
from mirrorlab.losses.adversary import Adversary
from mirrorlab.losses.base import BestFixed, Losses, Oracle


@kernel_class
class Comparator(Update):
    """As an update, it moves one run along its points."""

    points: Array
    count: int
    dim: int

    @classmethod
    def of(cls, comparator: ArrayLike, domain: Domain, rounds: int) -> "Comparator":
        points = array("comparator", comparator, ndim=(1, 2))
        if points.ndim == 2 and len(points) != rounds:
            raise ValueError(
                f"comparator must be one point, or one row for each of the {rounds} rounds; "
                f"got {len(points)} rows"
            )
        points = np.atleast_2d(domain.admit("comparator", points))
        return cls(points, *points.shape)

    @kernel
    def pack(self, t: int, i: int) -> Pack:
        """Its pack at i in the round after t."""
        return load_row(offset(self.points, min(t, self.count - 1) * self.dim), i, self.dim)

    @kernel
    def execute(self, batch: Batch, t: int) -> None:
        run = batch.run(0)
        for i in packs(run.dim):
            store(run.point, i, self.pack(t, i))

    def cumulative_loss(self, runs: Runs, losses: Losses, rounds: np.ndarray) -> Array:
        """Its loss up to each of these rounds: one row, or against an adversary one a run."""
        if isinstance(losses, Adversary):
            losses = Charged(losses, self, losses.rounds, losses.dim)
        else:
            batch = Batch.of(np.zeros(1), self.points[0], self.points[0])
            runs = Runs(lambda _: (batch, self), StepSizes(batch.eta), runs.domain)
        records = Records.empty(len(runs.sizes.first), rounds, runs.domain, places=[])
        try:
            runs.play(losses, records)
        except DivergenceError as error:
            raise ValueError(f"comparator has no finite loss at round {error.round}") from None
        paid = records.cumulative_loss
        return paid if isinstance(losses, Charged) else paid[0]


def require_same_losses(runs: Runs, losses: Losses, best: BestFixed) -> None:
    """Refuse a solver that was derived for other losses than a user's kernels play."""
    origins = flatten(losses).layout.origins() if isinstance(losses, Oracle) else []
    if any(origin.has_users_kernel for origin in origins):
        point, last = Comparator(best.point[-1:].copy(), 1, losses.dim), np.array([losses.rounds])
        paid = point.cumulative_loss(runs, losses, last).item()
        if not np.isclose(paid, best.loss[-1], rtol=1e-6, atol=1e-9 * losses.rounds):
            raise ValueError(
                f"best_fixed of {type(losses).__name__} has the loss {best.loss[-1]:g}, "
                f"but its point pays {paid:g}. Override best_fixed too, or pass regret=False"
            )


@dataclass(eq=False)
class Charged(Oracle):
    """An adversary that answers the learner as ever, but whose loss is the comparator's."""

    adversary: Adversary
    comparator: Comparator
    rounds: int
    dim: int

    @kernel
    def observe(self, run: Run, t: int) -> float:
        self.adversary.observe(run, t)
        products = spread(0.0)
        for i in packs(run.dim):
            products += load(run.gradient, i) * self.comparator.pack(t, i)
        return total(products)

    def best_fixed(self, domain: Domain, rounds: ArrayLike) -> BestFixed:
        return self.adversary.best_fixed(domain, rounds)
