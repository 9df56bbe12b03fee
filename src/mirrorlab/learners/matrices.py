"""The two algorithms on density matrices: W is symmetric, positive definite and of trace 1.

A batch holds each matrix as a row of n² numbers, so the loss tr(GW) is a linear loss.
"""

from collections.abc import Callable
from math import isqrt

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.kernels.batch import Batch
from mirrorlab.learners.driver import Update


def spectral(function: Callable[[Array], Array], matrices: Array) -> Array:
    """A function of symmetric matrices, applied to their eigenvalues."""
    values, vectors = np.linalg.eigh(matrices)
    return vectors * function(values)[..., None, :] @ vectors.mT


def softmax(values: Array) -> Array:
    weights = np.exp(values - values.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def matrix_update(algorithm: str, eta: Array, start: Array) -> tuple[Batch, Update]:
    """A run for each step size, from one matrix or from a matrix each.

    "omd" is matrix exponentiated gradient, W ← exp(log W − ηG), scaled to trace 1. "ogd" plays
    W = UUᵀ/4 and takes U ← U − ηGU/2 to the nearest point of the sphere ‖U‖ = 2.
    """
    rows = start.reshape(*start.shape[:-2], -1)
    batch = Batch.of(eta, rows, rows)
    side = isqrt(batch.dim)
    state, point, gradient = (
        part[:, : batch.dim].reshape(-1, side, side, copy=False)
        for part in (batch.state, batch.point, batch.gradient)
    )
    size = batch.eta[:, None, None]

    def mirror(_: int) -> None:
        state[:] -= size * gradient
        point[:] = spectral(softmax, state)

    def descend(_: int) -> None:
        state[:] -= size * gradient @ state / 2
        state[:] *= 2 / np.sqrt((state * state).sum(axis=(1, 2), keepdims=True))
        point[:] = state @ state.mT / 4

    state[:] = spectral(np.log, start) if algorithm == "omd" else 2 * spectral(np.sqrt, start)
    return batch, mirror if algorithm == "omd" else descend
