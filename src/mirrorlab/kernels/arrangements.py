"""Faster ways to hold a batch during the round loop. Each gives the same results, to the bit."""

from dataclasses import dataclass
from functools import cache

from mirrorlab.arguments import Array
from mirrorlab.kernels.batch import POINT, VECTORS, Batch, Run, aligned, packs, run_at
from mirrorlab.kernels.simd import (
    LANES,
    STACK,
    Pack,
    inside,
    interleaved,
    kernel,
    load,
    load_row,
    offset,
    set_state,
    store,
)

WIDE = 64
"""From this dimension on, padding and sums cost too little to interleave the runs."""


def arranged(batch: Batch, may_interleave: bool) -> Batch:
    """The same memory, with code of its own for its shape if that is faster."""
    fields, vectors = vars(batch), batch.vectors
    # Apart from its packs, a run costs about one more for its sums.
    if may_interleave and batch.dim < min(batch.runs * (batch.stride // LANES + 1), WIDE):
        return Interleaved(**fields, room=aligned(vectors * batch.dim * LANES))
    if batch.runs > 1:
        return small_batch(batch.stride)(**fields) if batch.stride <= 2 * LANES else batch
    if batch.stride > 3 * LANES or LANES + vectors * batch.stride > STACK:
        return batch
    return small_run(batch.stride, vectors * batch.stride)(**fields)


@cache
def small_batch(stride: int) -> type[Batch]:
    """A class of batches whose width is part of their code."""

    @dataclass(frozen=True, eq=False)
    class SmallBatch(Batch):
        unroll: bool = True
        """Asks the compiler to unroll loops, which would slow those of unknown length."""

        @kernel
        def width(self) -> tuple[int, int]:
            in_last_pack = ((self.dim - 1) & (LANES - 1)) + 1
            return stride - LANES + in_last_pack, stride

    return SmallBatch


@cache
def small_run(stride: int, numbers: int) -> type[Batch]:
    """A class of batches of one run, whose vectors hold so few `numbers` that they fit registers.

    A round then does not wait for what the last one wrote to memory.
    """

    class SmallRun(small_batch(stride)):  # type: ignore[misc]
        @kernel
        def count(self) -> int:
            return 1

        @kernel
        def take_up(self, home: Batch, stack: Array) -> None:
            set_state(self, offset(stack, LANES))
            self.copy(home.state, self.state)

        @kernel
        def put_back(self, home: Batch) -> None:
            self.copy(self.state, home.state)

        @kernel
        def copy(self, source: Array, destination: Array) -> None:
            destination[-1] = source[-1]  # The step size.
            for i in packs(numbers):
                store(destination, i, load(source, i))

    return SmallRun


@dataclass(frozen=True, eq=False)
class Interleaved(Batch):
    """Up to `LANES` runs as one, in which a pack holds the same coordinate of each.

    No lane is then padding, and a sum over the coordinates needs no shuffle. Spare lanes hold the
    last run, with a step size of 0.
    """

    room: Array

    @kernel
    def size(self) -> int:
        return 1

    @kernel
    def lanes_of(self, index: int) -> Pack:
        return inside(0, self.runs)

    @kernel
    def run(self, index: int) -> Run:
        eta = load_row(self.step_sizes(), 0, self.runs)
        return run_at(self.room, self.dim * LANES, interleaved(self.dim), eta, self.upcoming)

    @kernel
    def take_up(self, home: Batch, stack: Array) -> None:
        for vector in range(self.vectors):
            for lane in range(LANES):
                index = vector * self.runs + min(lane, self.runs - 1)
                row = offset(home.state, index * self.stride)
                for i in range(self.dim):
                    self.room[(vector * self.dim + i) * LANES + lane] = row[i]

    @kernel
    def put_back(self, home: Batch) -> None:
        for vector in range(self.vectors):
            if POINT < vector < VECTORS:  # Kernels that interleave keep nothing in these.
                continue
            for lane in range(self.runs):
                row = offset(home.state, (vector * self.runs + lane) * self.stride)
                for i in range(self.dim):
                    row[i] = self.room[(vector * self.dim + i) * LANES + lane]
