"""The least sum of squares on each kind of domain."""

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.domains.balls import L1Ball, PositiveBall
from mirrorlab.domains.base import Domain
from mirrorlab.losses.base import Optimum
from mirrorlab.losses.solvers.active_set import BoundedSquares, nearest_in_hull
from mirrorlab.losses.solvers.barrier import squares_on_ball
from mirrorlab.losses.solvers.certificate import UncertifiedError, certified, frank_wolfe_gap

LARGEST = 1e140
RELATIVE_GAP = 1e-10
ROUNDING = 1e-14
"""A gap may be these shares of the loss and of ‖z‖², plus the squared rounding of Bx."""


def least_squares(matrix: Array, target: Array, domain: Domain, start: Array | None) -> Optimum:
    """Minimize ½‖Bx − z‖² over the domain, from a point of it if one is known to be near."""

    def loss(x: Array) -> float:
        return 0.5 * float(np.sum((matrix @ x - target) ** 2))

    def tolerance(x: Array) -> float:
        rounding = ROUNDING * np.abs(matrix) @ np.abs(x)
        return RELATIVE_GAP * loss(x) + float(ROUNDING * target @ target + rounding @ rounding)

    if not max(np.abs(matrix).max(), np.abs(target).max()) < LARGEST:
        raise UncertifiedError(
            f"the data reach beyond {LARGEST:g}, too large to square. Rescale them"
        )
    # Without bounds there is no face to remember, and from 0 the step finds the shortest optimum.
    if start is None or domain.bounds[0] == -np.inf:
        start = domain.linear_minimizer(np.zeros(domain.dim))
    if isinstance(domain, L1Ball) or (isinstance(domain, PositiveBall) and domain.p == 1):
        x, gap = on_polytope(matrix, target, domain, start)
    else:
        x, gap = BoundedSquares(matrix, target, *domain.bounds).solve(start)
        if isinstance(domain, PositiveBall) and (x**domain.p).sum() > 1:
            x, gap = squares_on_ball(matrix, target, domain, start, tolerance)
    gap = min(gap, loss(x), frank_wolfe_gap(domain, x, (matrix @ x - target) @ matrix))
    return certified(domain, Optimum(loss(x), x, gap), tolerance(x))


def on_polytope(
    matrix: Array, target: Array, domain: L1Ball | PositiveBall, start: Array
) -> tuple[Array, float]:
    """The domain is the hull of points base + edge·eᵢ, and of the base unless Σxᵢ is fixed."""
    if isinstance(domain, L1Ball):
        base, edges = 0.0, np.array([domain.radius, -domain.radius])
    elif domain.spare > 0:
        base, edges = domain.floor, np.array([domain.spare])
    else:
        return start, 0.0
    at_base = base * matrix.sum(axis=1, keepdims=True) - target[:, None]
    residuals = [at_base + edge * matrix for edge in edges]
    weights = np.maximum((start - base) / edges[:, None], 0).ravel()
    if not domain.constraint.equality:
        residuals, weights = [*residuals, at_base], np.append(weights, 1 - weights.sum())
    weights, gap = nearest_in_hull(np.hstack(residuals), weights)
    return base + edges @ weights[: len(edges) * domain.dim].reshape(len(edges), -1), gap
