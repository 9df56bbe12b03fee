"""The working memory of several runs that advance side by side."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.kernels.simd import LANES, kernel, offset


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


def padded(rows: Array) -> Array:
    """A copy that starts on a cache line, with each row's last entry repeated to fill a pack."""
    *leading, dim = rows.shape
    shape = (*leading, -(-dim // LANES) * LANES)
    buffer = np.empty(np.prod(shape) + LANES)
    start = -buffer.ctypes.data // buffer.itemsize % LANES
    copy = buffer[start:][: len(buffer) - LANES].reshape(shape)
    copy[..., :dim], copy[..., dim:] = rows, rows[..., -1:]
    return copy


@dataclass(frozen=True, eq=False)
class Batch:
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

    @classmethod
    def of(cls, eta: Array, state: Array, point: Array) -> "Batch":
        """One run for each step size, from one start or from a start each."""
        runs, dim = len(eta), point.shape[-1]
        vectors = np.zeros((6, runs, dim))
        vectors[0], vectors[1] = state, point
        vectors = padded(vectors)
        return cls(runs, dim, vectors.shape[-1], np.array(eta), *vectors)

    @kernel
    def run(self, index: int) -> Run:
        first = index * self.stride
        return Run(
            self.dim,
            self.eta[index],
            offset(self.state, first),
            offset(self.point, first),
            offset(self.gradient, first),
            offset(self.memory, first),
            offset(self.target, first),
            offset(self.scratch, first),
        )
