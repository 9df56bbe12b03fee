"""The round loop in Python, for runs whose loss or update cannot be compiled.

It plays the same `Batch` and fills the same `Records` as the compiled loop, so either half of a
round may still be a compiled program.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from time import monotonic

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.kernels.batch import Batch
from mirrorlab.kernels.program import Program
from mirrorlab.kernels.simd import kernel, largest, spread
from mirrorlab.learners.learner import DivergenceError
from mirrorlab.learners.loop import Records
from mirrorlab.losses.base import Losses, Oracle
from mirrorlab.losses.function import FunctionLosses

Update = Callable[[int], None]
"""Moves a batch's points against its gradients, after the round that it is told."""

SECONDS_PER_REPORT = 0.1


@dataclass(frozen=True)
class Evaluate:
    """One round of compiled losses, for a batch of any size."""

    losses: Oracle
    batch: Batch
    values: Array

    @kernel
    def execute(self, t: int) -> None:
        for index in range(self.batch.runs):
            value = self.losses.observe(self.batch.run(index), t)
            self.values[index] = largest(self.losses.finish(spread(value)))


def observations(losses: Losses, batch: Batch) -> Iterator[Array]:
    """Each round's loss at every run's point. The gradients are left in the batch."""
    values, dim = np.zeros(batch.runs), batch.dim
    if isinstance(losses, FunctionLosses):
        for t in range(1, losses.rounds + 1):
            for run in range(batch.runs):
                values[run], batch.gradient[run, :dim] = losses.at(batch.point[run, :dim], t)
            yield values
        return
    for block in losses.blocks():
        evaluate = Program(Evaluate(block, batch, values))
        for row in range(block.rounds):
            evaluate(row)
            yield values


def drive(
    batch: Batch,
    update: Update,
    losses: Losses,
    records: Records,
    progress: Callable[[int], object] | None = None,
) -> None:
    """Fill `records`: in each round observe the loss, record, and update."""
    x, cumulative = batch.point[:, : batch.dim], np.zeros(batch.runs)
    mark, reported = 0, monotonic()

    def require_finite(rows: Array, t: int) -> None:
        if not np.isfinite(rows).all():
            eta = batch.eta[np.argwhere(~np.isfinite(rows))[0, 0]]
            raise DivergenceError.at(t, eta)

    for t, values in enumerate(observations(losses, batch), start=1):
        cumulative += values
        require_finite(cumulative, t)
        if t == records.marks[mark]:
            records.cumulative_loss[:, mark], records.x[:, mark] = cumulative, x
            records.memory[:, mark] = batch.memory[:, : records.memory_dim]
            mark += 1
        if t < losses.rounds:
            update(t)
            require_finite(x, t + 1)
        if progress and (t == losses.rounds or monotonic() > reported + SECONDS_PER_REPORT):
            progress(t)
            reported = monotonic()
