"""A projected step for every run of a batch."""

from dataclasses import dataclass

from mirrorlab.domains.projections.clip import Clip
from mirrorlab.kernels.batch import Batch
from mirrorlab.kernels.simd import kernel


@dataclass(frozen=True)
class Update:
    projection: Clip
    batch: Batch

    @kernel
    def execute(self, _: int) -> None:
        for index in range(self.batch.size()):
            self.projection.move(self.batch.run(index))
        # Apart, so that the processor overlaps the runs instead of waiting on each one's sums.
        for index in range(self.batch.size()):
            self.projection.couple(self.batch.run(index))
