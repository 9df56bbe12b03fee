"""The round loop: observe a loss, record, update."""

from dataclasses import field
from functools import partial
from typing import Any

import numpy as np

from mirrorlab.algorithms.update import Update
from mirrorlab.arguments import Array
from mirrorlab.kernels.batch import Batch
from mirrorlab.kernels.simd import LANES, every, kernel, kernel_class, load, on_stack, spread, store
from mirrorlab.learners.records import Records
from mirrorlab.learners.step_sizes import StepSizes

PENDING_RANGE = 1e50


@kernel_class
class Loop:
    """Up to `LANES` runs that take each round together. A copy of it plays each block of losses."""

    batch: Batch
    update: Update
    sizes: StepSizes
    records: Records
    losses: Any = None
    """The `Oracle` of a block, which follows `earlier` rounds."""
    earlier: int = 0
    cumulative: Array = field(default_factory=partial(np.zeros, LANES))
    settled: Array = field(default_factory=partial(np.zeros, LANES))
    pending: Array = field(default_factory=partial(np.ones, LANES))
    """The cumulative loss is `settled`, plus the finish of `pending` if the losses multiply."""
    position: Array = field(default_factory=partial(np.zeros, 2))
    """The numbers of rounds played and of marks passed."""

    @property
    def played(self) -> int:
        return int(self.position[0])

    @kernel
    def execute(self, last: int) -> None:
        """Play up to round `last`, or stop before a round whose point or loss is not valid."""
        batch = self.batch
        batch.take_up(on_stack())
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
                batch.put_back()
                self.records.write(batch, self.cumulative, mark)
                mark += 1
                next_record = int(self.records.marks[mark])
            self.sizes.apply(batch.step_sizes(), batch.runs, played)
            self.update.execute(batch, played)
        batch.put_back()
        store(self.settled, 0, settled)
        store(self.pending, 0, pending)
        self.position[0], self.position[1] = played, mark
