"""Least squares on a Euclidean ball, which is ridge regression at the right penalty."""

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.losses.solvers.gram import is_wide

MOST_STEPS = 100
LOST = 1e-15
"""A singular value below this share of the largest is rounding, as that of two equal rows is."""


def squares_in_l2_ball(matrix: Array, target: Array, radius: float) -> tuple[Array, float]:
    """The minimizer of ½‖Bx − z‖² over ‖x‖₂ ≤ radius, and its gap.

    It is x(λ) = (BᵀB + λ)⁻¹Bᵀz. As λ rises, 1/‖x(λ)‖ is concave and nearly linear, so Newton's
    method meets 1/radius from below. The gap is that of the Lagrangian at this λ.
    """
    left, values, right = np.linalg.svd(matrix, full_matrices=False)
    if is_wide(matrix):
        values[values < LOST * values[0]] = 0
    pulls, squares = values * (target @ left), values**2
    # No smaller penalty keeps every component within the radius, or lost directions at rest.
    penalty = max((np.abs(pulls) / radius - squares).max(), 1e-30 * squares[0], 1e-300)
    for _ in range(MOST_STEPS):
        parts = pulls / (squares + penalty)
        if (norm := float(np.linalg.norm(parts))) <= radius * (1 + 1e-15):
            break
        penalty += (norm / radius - 1) / ((parts / norm) ** 2 / (squares + penalty)).sum()
    x = parts @ right * (radius / max(norm, radius))
    slope = right @ ((matrix @ x - target) @ matrix + penalty * x)
    unused = max(radius**2 - float(x @ x), 0.0)
    return x, 0.5 * float((slope**2 / (squares + penalty)).sum() + penalty * unused)
