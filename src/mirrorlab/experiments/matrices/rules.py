"""Two learners of a density matrix W, which is symmetric, positive definite and of trace 1.

Each takes W₁ and the gradients G₁, …, G_T along the first axis, and returns W₂, …, W_(T+1).
Further leading axes hold separate runs.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import softmax

from mirrorlab.arguments import Array


def spectral(function: Callable[[Array], Array], matrices: Array) -> Array:
    """A function of symmetric matrices, applied to their eigenvalues."""
    values, vectors = np.linalg.eigh(matrices)
    return vectors * function(values)[..., None, :] @ vectors.mT


def matrix_eg(start: Array, gradients: Array, eta: float) -> Array:
    """Matrix exponentiated gradient: mirror descent with the von Neumann entropy.

    Its step is Yₜ₊₁ = exp(log Wₜ − ηGₜ) and Wₜ₊₁ = Yₜ₊₁ / tr Yₜ₊₁. Up to a multiple of the
    identity, log W thus only sums the gradients.
    """
    log_y = spectral(np.log, start) - eta * gradients.cumsum(axis=0)
    return spectral(partial(softmax, axis=-1), log_y)


def matrix_gd(start: Array, gradients: Array, eta: float) -> Array:
    """Algorithm 2 with q(U) = UUᵀ/4, on the Frobenius sphere ‖U‖ = 2, where tr q(U) = 1.

    From U₁ = 2·W₁^½, its step is Vₜ₊₁ = Uₜ − ηGₜUₜ/2 and Uₜ₊₁ = 2·Vₜ₊₁ / ‖Vₜ₊₁‖.
    """
    u, factors = 2 * spectral(np.sqrt, start), np.empty_like(gradients)
    for t, gradient in enumerate(gradients):
        v = u - eta * gradient @ u / 2
        factors[t] = u = v * (2 / np.sqrt((v * v).sum(axis=(-2, -1), keepdims=True)))
    return factors @ factors.mT / 4
