"""The working memory of several runs that advance side by side."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.kernels.simd import LANES, Pack, kernel, kernel_class, lanes, numbers, offset

STATE, POINT, GRADIENT, MEMORY, TARGET, SCRATCH, DEPTH, VECTORS = range(8)
"""The places of a run's vectors, and their number before any of the rule's."""


class Run(NamedTuple):
    """One run's share of a batch. Its vectors are padded to whole packs.

    In the padding, `point` is finite and `gradient` must be 0. For interleaved runs, `eta` is a
    pack, and `dim` is not a number: see `simd.interleaves`.
    """

    dim: int
    eta: float
    state: Array
    """∇R(x) for OMD, and u for OGD."""
    point: Array
    gradient: Array
    memory: Array
    """The losses' own, from round to round. It starts at 0."""
    target: Array
    """The state after the gradient step and before the projection."""
    scratch: Array
    depth: Array
    """For OGD, the part of each u that floats cannot hold: see `projections.depth`."""
    extra: Array
    """The first of the vectors that the rule keeps. Each next one is `spacing` further on."""
    spacing: int
    upcoming: Array
    """Where `announce` leaves the address of the next row."""


@kernel
def run_at(first: Array, spacing: int, dim: int, eta: float, upcoming: Array) -> Run:
    return Run(
        dim,
        eta,
        first,
        offset(first, POINT * spacing),
        offset(first, GRADIENT * spacing),
        offset(first, MEMORY * spacing),
        offset(first, TARGET * spacing),
        offset(first, SCRATCH * spacing),
        offset(first, DEPTH * spacing),
        offset(first, VECTORS * spacing),
        spacing,
        upcoming,
    )


def aligned(size: int, first: int = 0) -> Array:
    """Zeros, of which the one at `first` starts a cache line."""
    buffer = np.zeros(size + LANES)
    return buffer[(-buffer.ctypes.data // buffer.itemsize - first) % LANES :][:size]


def padded(rows: Array) -> Array:
    """A copy that starts on a cache line, with each row's last entry repeated to fill a pack."""
    *leading, dim = rows.shape
    shape = (*leading, -(-dim // LANES) * LANES)
    copy = aligned(prod(shape)).reshape(shape)
    copy[..., :dim], copy[..., dim:] = rows, rows[..., -1:]
    return copy


@kernel
def packs(dim: int) -> range:
    """`range(0, dim, LANES)`, written so that the compiler finds its length in a small batch."""
    return range(0, (numbers(dim) + LANES - 1) & -LANES, LANES)


@kernel_class
class Batch:
    """The step sizes, and then the vectors of `Run` with one row a run.

    They lie end to end in `block`, in that order. A step reaches them all from `state`, so the
    compiler knows that they do not overlap.
    """

    runs: int
    dim: int
    stride: int
    vectors: int
    state: Array
    upcoming: Array
    block: Array

    @staticmethod
    def of(eta: Array, state: Array, point: Array, extra: Sequence[Array | float] = ()) -> "Batch":
        """One run for each step size, from one start or from a start each."""
        runs, dim = len(eta), point.shape[-1]
        stride = -(-dim // LANES) * LANES
        block = aligned(runs + (VECTORS + len(extra)) * runs * stride, first=runs)
        block[:runs], vectors = eta, block[runs:].reshape(-1, runs, stride)
        for index, values in [(STATE, state), (POINT, point), *enumerate(extra, start=VECTORS)]:
            vectors[index, :, :dim] = values
        vectors[..., dim:] = vectors[..., dim - 1 : dim]
        upcoming = aligned(LANES)
        upcoming.view(np.uintp)[0] = block.ctypes.data  # Quick to fetch, if no row is announced.
        return Batch(runs, dim, stride, len(vectors), vectors[STATE], upcoming, block)

    @property
    def eta(self) -> Array:
        return self.block[: self.runs]

    @property
    def rows(self) -> Array:
        """All the vectors, by place, run and coordinate."""
        return self.block[self.runs :].reshape(self.vectors, self.runs, self.stride)

    @property
    def point(self) -> Array:
        return self.rows[POINT]

    @property
    def gradient(self) -> Array:
        return self.rows[GRADIENT]

    @property
    def extra(self) -> Array:
        return self.rows[VECTORS:]

    @kernel
    def row(self, place: int, index: int) -> Array:
        """`rows[place, index]`."""
        return offset(self.block, self.runs + (place * self.runs + index) * self.stride)

    @kernel
    def take_up(self, stack: Array) -> None:
        """Begin a loop. An arrangement copies `block` to where it works."""

    @kernel
    def put_back(self) -> None:
        """Bring `block` up to date."""

    @kernel
    def size(self) -> int:
        """How many indices `run` takes."""
        return self.runs

    @kernel
    def lanes_of(self, index: int) -> Pack:
        """In a pack with a lane for each run, those that `run(index)` stands for."""
        return lanes(0) == index

    @kernel
    def step_sizes(self) -> Array:
        """`eta`."""
        return offset(self.state, -self.runs)

    @kernel
    def run(self, index: int) -> Run:
        # `self.dim`, written so that a constant stride tells the compiler the number of packs.
        dim = self.stride - LANES + ((self.dim - 1) & (LANES - 1)) + 1
        first, eta = offset(self.state, index * self.stride), self.step_sizes()[index]
        return run_at(first, self.runs * self.stride, dim, eta, self.upcoming)
