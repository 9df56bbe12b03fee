"""The working memory of several runs that advance side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import prod
from typing import NamedTuple

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.kernels.simd import LANES, STACK, kernel, load, offset, set_state, store

VECTORS = 6
"""Those of a run, from `state` to `scratch`."""


class Run(NamedTuple):
    """One run's share of a batch. Its vectors are padded to whole packs.

    In the padding, `point` is finite and `gradient` must be 0.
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
    extra: Array
    """The first of the vectors that the rule keeps. Each next one is `spacing` further on."""
    spacing: int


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
    return range(0, (dim + LANES - 1) & -LANES, LANES)


@dataclass(frozen=True, eq=False)
class Batch:
    """The fields of `Run`, with one row a run.

    They lie end to end, in this order. Compiled code reaches them all from `state`, and so knows
    that they do not overlap.
    """

    runs: int
    dim: int
    stride: int
    eta: Array
    state: Array
    point: Array
    gradient: Array
    memory: Array
    target: Array
    scratch: Array
    extra: Array

    @staticmethod
    def of(eta: Array, state: Array, point: Array, extra: Sequence[Array | float] = ()) -> "Batch":
        """One run for each step size, from one start or from a start each."""
        runs, dim = len(eta), point.shape[-1]
        stride = -(-dim // LANES) * LANES
        block = aligned(runs + (VECTORS + len(extra)) * runs * stride, first=runs)
        block[:runs], vectors = eta, block[runs:].reshape(-1, runs, stride)
        for index, values in [(0, state), (1, point), *enumerate(extra, start=VECTORS)]:
            vectors[index, :, :dim] = values
        vectors[..., dim:] = vectors[..., dim - 1 : dim]
        return Batch(runs, dim, stride, block[:runs], *[*vectors[:VECTORS], vectors[VECTORS:]])

    def specialized(self) -> "Batch":
        """The same memory and results, with faster code of its own if a run has few packs."""
        if self.runs > 1:
            return small_batch(self.stride)(**vars(self)) if self.stride <= 2 * LANES else self
        vectors = VECTORS + len(self.extra)
        if self.stride > 3 * LANES or LANES + vectors * self.stride > STACK:
            return self
        return small_run(self.stride, vectors * self.stride)(**vars(self))

    @kernel
    def move_to(self, vectors: Array) -> None:
        """Go on at `vectors` if that is faster, where the step sizes have room before them."""

    @kernel
    def width(self) -> tuple[int, int]:
        return self.dim, self.stride

    @kernel
    def size(self) -> int:
        return self.runs

    @kernel
    def step_sizes(self) -> Array:
        """`eta`."""
        return offset(self.state, -self.size())

    @kernel
    def run(self, index: int) -> Run:
        runs, (dim, stride) = self.size(), self.width()
        first, spacing = offset(self.state, index * stride), runs * stride
        return Run(
            dim,
            self.step_sizes()[index],
            first,
            offset(first, spacing),
            offset(first, 2 * spacing),
            offset(first, 3 * spacing),
            offset(first, 4 * spacing),
            offset(first, 5 * spacing),
            offset(first, 6 * spacing),
            spacing,
        )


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
        def size(self) -> int:
            return 1

        @kernel
        def move_to(self, vectors: Array) -> None:
            vectors[-1] = self.step_sizes()[0]
            for i in packs(numbers):
                store(vectors, i, load(self.state, i))
            set_state(self, vectors)

    return SmallRun
