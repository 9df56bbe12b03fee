"""The round loop: observe a loss, record, update."""

from dataclasses import dataclass, replace

import numpy as np

from mirrorlab.algorithms.update import Update
from mirrorlab.arguments import Array
from mirrorlab.kernels.batch import Batch, packs
from mirrorlab.kernels.simd import (
    every,
    kernel,
    load,
    offset,
    on_stack,
    spread,
    store,
    store_row,
)
from mirrorlab.learners.step_sizes import StepSizes
from mirrorlab.losses.base import Oracle

PENDING_RANGE = 1e50


@dataclass(frozen=True)
class Records:
    """What is kept of the runs at the rounds `marks`, which end with a 0."""

    marks: Array
    count: int
    cumulative_loss: Array
    x: Array
    memory_dim: int
    memory: Array
    extras: int
    extra: Array
    """The first `extras` of the rule's own vectors."""

    @classmethod
    def empty(
        cls, runs: int, rounds: np.ndarray, dim: int, with_memory: bool, extras: int = 0
    ) -> "Records":
        count, memory_dim = len(rounds), dim if with_memory else 0
        tails = (), (dim,), (memory_dim,), (extras, dim)
        loss, x, memory, extra = (np.empty((runs, count, *tail)) for tail in tails)
        return cls(np.append(rounds, 0.0), count, loss, x, memory_dim, memory, extras, extra)

    def of_runs(self, part: slice) -> "Records":
        """A view of some of the runs."""
        loss, x, memory = self.cumulative_loss[part], self.x[part], self.memory[part]
        return replace(self, cumulative_loss=loss, x=x, memory=memory, extra=self.extra[part])

    @kernel
    def write(self, batch: Batch, cumulative: Array, mark: int) -> None:
        for index in range(batch.size()):
            run, row = batch.run(index), index * self.count + mark
            self.cumulative_loss[row] = cumulative[index]
            write_row(self.x, row, run.point, run.dim)
            if self.memory_dim:
                write_row(self.memory, row, run.memory, run.dim)
            for k in range(self.extras):
                vector = offset(run.extra, k * run.spacing)
                write_row(self.extra, row * self.extras + k, vector, run.dim)


@kernel
def write_row(rows: Array, row: int, vector: Array, dim: int) -> None:
    for i in packs(dim):
        store_row(offset(rows, row * dim), i, dim, load(vector, i))


@dataclass(frozen=True)
class Loop:
    """Plays a block of losses that follows `earlier` rounds."""

    batch: Batch
    arranged: Batch
    """The batch as the loop holds it."""
    losses: Oracle
    update: Update
    sizes: StepSizes
    records: Records
    earlier: int
    cumulative: Array
    settled: Array
    pending: Array
    """The cumulative loss is `settled`, plus the finish of `pending` if the losses multiply."""
    position: Array
    """The numbers of rounds played and of marks passed."""

    @kernel
    def execute(self, last: int) -> None:
        """Play up to round `last`, or stop before a round whose point or loss is not valid."""
        batch = self.arranged
        batch.take_up(self.batch, on_stack())
        played, mark = int(self.position[0]), int(self.position[1])
        settled, pending = load(self.settled, 0), load(self.pending, 0)
        next_record = int(self.records.marks[mark])
        while played < last and self.update.is_feasible(batch):
            values = spread(1.0)
            for index in range(batch.size()):
                value = self.losses.observe(batch.run(index), played - self.earlier)
                values = np.where(batch.lanes_of(index), value, values)
            if self.losses.multiplies():
                pending *= values
                moderate = (pending > 1.0 / PENDING_RANGE) & (pending < PENDING_RANGE)
                if not every(moderate):
                    settled += np.where(moderate, 0.0, self.losses.finish(pending))
                    pending = np.where(moderate, pending, 1.0)
            else:
                settled += self.losses.finish(values)
            if not every(np.abs(settled) < np.inf):
                break
            played += 1
            if played == next_record:
                rest = self.losses.finish(pending) if self.losses.multiplies() else spread(0.0)
                store(self.cumulative, 0, settled + rest)
                batch.put_back(self.batch)
                self.records.write(self.batch, self.cumulative, mark)
                mark += 1
                next_record = int(self.records.marks[mark])
            self.sizes.apply(batch.step_sizes(), batch.count(), played)
            self.update.execute(batch, played)
        batch.put_back(self.batch)
        store(self.settled, 0, settled)
        store(self.pending, 0, pending)
        self.position[0], self.position[1] = played, mark
