"""The round loop: observe a loss, record, update. It is compiled once for all algorithms."""

from dataclasses import dataclass, replace

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.kernels.batch import Batch
from mirrorlab.kernels.layout import Entry
from mirrorlab.kernels.simd import call, every, kernel, lanes, load, spread, store
from mirrorlab.losses.base import Oracle


@dataclass(frozen=True)
class Observe:
    """One round's gradient and loss for each run of a batch of at most `LANES`."""

    losses: Oracle
    batch: Batch
    values: Array

    @kernel
    def execute(self, t: int) -> None:
        values = spread(1.0)
        for index in range(self.batch.runs):
            value = self.losses.observe(self.batch.run(index), t)
            values = np.where(lanes(0) == index, value, values)
        store(self.values, 0, self.losses.finish(values))


@dataclass(frozen=True)
class Records:
    """What is kept of the runs at the rounds `marks`, which end with an ∞."""

    marks: Array
    count: int
    cumulative_loss: Array
    x: Array
    memory_dim: int
    memory: Array

    @classmethod
    def empty(cls, runs: int, rounds: np.ndarray, dim: int, with_memory: bool) -> "Records":
        count, memory_dim = len(rounds), dim if with_memory else 0
        loss, x, memory = (np.empty((runs, count, *tail)) for tail in ([], [dim], [memory_dim]))
        return cls(np.append(rounds, np.inf), count, loss, x, memory_dim, memory)

    def of_runs(self, part: slice) -> "Records":
        """A view of some of the runs."""
        loss, x, memory = self.cumulative_loss[part], self.x[part], self.memory[part]
        return replace(self, cumulative_loss=loss, x=x, memory=memory)

    @kernel
    def write(self, batch: Batch, cumulative: Array, mark: int) -> None:
        for index in range(batch.runs):
            run, row = batch.run(index), index * self.count + mark
            self.cumulative_loss[row] = cumulative[index]
            for i in range(batch.dim):
                self.x[row * batch.dim + i] = run.point[i]
            for i in range(self.memory_dim):
                self.memory[row * self.memory_dim + i] = run.memory[i]


@dataclass(frozen=True)
class Loop:
    """Plays a block of losses that follows `earlier` rounds."""

    batch: Batch
    observe: Entry
    update: Entry
    records: Records
    earlier: int
    values: Array
    cumulative: Array
    position: Array
    """The numbers of rounds played and of marks passed."""

    @kernel
    def execute(self, last: int) -> None:
        """Play up to round `last`, or stop before a round whose loss is not finite."""
        played, mark = int(self.position[0]), int(self.position[1])
        cumulative = load(self.cumulative, 0)
        while played < last:
            call(self.observe, played - self.earlier)
            cumulative += load(self.values, 0)
            store(self.cumulative, 0, cumulative)
            if not every(np.abs(cumulative) < np.inf):
                break
            played += 1
            if played == self.records.marks[mark]:
                self.records.write(self.batch, self.cumulative, mark)
                mark += 1
            call(self.update, played)
        self.position[0], self.position[1] = played, mark
