"""Faster ways to hold a batch during the round loop. Each gives the same results, to the bit."""

from typing import Any

from mirrorlab.arguments import Array
from mirrorlab.kernels.batch import DEPTH, POINT, STATE, Batch, Run, aligned, packs, run_at
from mirrorlab.kernels.simd import (
    LANES,
    STACK,
    Pack,
    inside,
    interleaved,
    kernel,
    kernel_class,
    load,
    load_row,
    offset,
    set_state,
    store,
)
from mirrorlab.kernels.structs import Static

WIDE = 512
"""From this dimension on, padding and sums cost too little for any arrangement to help."""
LONG, VERY_LONG = 2**21, 2**23
"""With so many coordinates × rounds in all, runs get code for their number of packs, and then for
their very dimension. Each takes about 0.1 s to compile, once on a machine."""


def arranged(batch: Batch, work: int, may_interleave: bool) -> Batch:
    """The same memory, with code of its own for its shape if `work` may repay that."""
    runs, dim, stride, vectors = batch.runs, batch.dim, batch.stride, batch.vectors
    is_commonest = runs == 1 and stride == LANES
    if dim >= WIDE or (work < LONG and not is_commonest):
        return batch
    fields = vars(batch)
    if runs == 1 and stride <= 3 * LANES and LANES + vectors * stride <= STACK:
        return OnStack(**fields | statics(runs=runs, stride=stride, vectors=vectors))
    if work >= VERY_LONG:
        fields = fields | statics(dim=dim, stride=stride)
    # Apart from its packs, a run costs about one more for its sums.
    if may_interleave and dim < runs * (stride // LANES + 1):
        return Interleaved(**fields, room=aligned(vectors * dim * LANES))
    if stride <= 2 * LANES:
        fields = fields | statics(stride=stride)
    return Batch(**fields)


def statics(**values: int) -> dict[str, Any]:
    return {name: Static(value) for name, value in values.items()}


class OnStack(Batch):
    """One run, whose vectors are so short that they fit registers.

    A round then does not wait for what the last one wrote to memory.
    """

    @kernel
    def take_up(self, stack: Array) -> None:
        set_state(self, offset(stack, LANES))
        self.copy(self.row(STATE, 0), self.state)

    @kernel
    def put_back(self) -> None:
        self.copy(self.state, self.row(STATE, 0))

    @kernel
    def copy(self, source: Array, destination: Array) -> None:
        destination[-1] = source[-1]  # The step size.
        for i in packs(self.vectors * self.stride):
            store(destination, i, load(source, i))


@kernel_class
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
    def take_up(self, stack: Array) -> None:
        for vector in range(self.vectors):
            for lane in range(LANES):
                row = self.row(vector, min(lane, self.runs - 1))
                for i in range(self.dim):
                    self.room[(vector * self.dim + i) * LANES + lane] = row[i]

    @kernel
    def put_back(self) -> None:
        for vector in range(self.vectors):
            if POINT < vector < DEPTH:  # Kernels that interleave keep nothing in these.
                continue
            for lane in range(self.runs):
                row = self.row(vector, lane)
                for i in range(self.dim):
                    row[i] = self.room[(vector * self.dim + i) * LANES + lane]
