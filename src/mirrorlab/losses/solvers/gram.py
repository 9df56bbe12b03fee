"""Matrices of all pairs of columns, and when not to form them."""

from collections.abc import Iterator

import numpy as np

from mirrorlab.arguments import Array

FEW_COLUMNS = 100
"""Up to so many, a square matrix costs little, and it suits columns of very unlike sizes better."""
CHUNK = 2**17
"""How many entries are worked on at once."""


def is_wide(rows: Array) -> bool:
    """Whether a matrix of all pairs of columns would be far larger than the rows."""
    return rows.shape[1] > max(2 * len(rows), FEW_COLUMNS)


def chunks(rows: Array) -> Iterator[slice]:
    step = max(CHUNK // rows.shape[1], 256)
    return (slice(first, first + step) for first in range(0, len(rows), step))


def gram(rows: Array, weights: Array) -> Array:
    """Σ weightₜ·aₜ·aₜᵀ."""
    total, roots = np.zeros((rows.shape[1],) * 2), np.sqrt(weights)
    for part in chunks(rows):
        scaled = rows[part] * roots[part, None]
        total += scaled.T @ scaled
    return total


def ridge(diagonal: Array, share: float) -> Array:
    """What makes a Gram matrix definite where features are dependent or 0, at any scale of each."""
    return share * np.maximum(diagonal, diagonal.min(where=diagonal > 1e-250, initial=1.0))


def cholesky(square: Array, share: float) -> Array:
    """B with BᵀB a Gram matrix plus its ridge, without which rounding may make it indefinite."""
    definite = square + np.diag(ridge(square.diagonal(), share))
    return np.linalg.cholesky(definite, upper=True).astype(float)
