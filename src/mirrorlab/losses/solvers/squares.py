"""The least sum of squares on each kind of domain."""

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.domains.balls import L1Ball, L2Ball, PositiveBall
from mirrorlab.domains.base import Domain
from mirrorlab.losses.base import Optimum
from mirrorlab.losses.solvers.active_set import BoundedSquares, nearest_in_hull
from mirrorlab.losses.solvers.ball import squares_in_l2_ball
from mirrorlab.losses.solvers.certificate import certified, frank_wolfe_gap, require_squarable
from mirrorlab.losses.solvers.gram import is_wide
from mirrorlab.losses.solvers.interior_point import CentralPath, is_point

RELATIVE_GAP = 1e-10
ROUNDING = 1e-14
"""A gap may be these shares of the loss and of ‖z‖², plus the squared rounding of Bx."""


def half_square(residual: Array) -> float:
    return 0.5 * float(np.sum(residual**2))


def tolerance(matrix: Array, target: Array, x: Array) -> float:
    loss, rounding = half_square(matrix @ x - target), ROUNDING * np.abs(matrix) @ np.abs(x)
    return RELATIVE_GAP * loss + float(ROUNDING * target @ target + rounding @ rounding)


def least_squares(matrix: Array, target: Array, domain: Domain, start: Array | None) -> Optimum:
    """Minimize ½‖Bx − z‖² over the domain, from a point of it if one is known to be near."""
    require_squarable(matrix, target)
    # Without bounds there is no face to remember, and from 0 the step finds the shortest optimum.
    if start is None or domain.bounds[0] == -np.inf:
        start = domain.linear_minimizer(np.zeros(domain.dim))
    x, gap = squares_minimizer(matrix, target, domain, start)
    loss = half_square(residual := matrix @ x - target)
    gap = min(gap, loss, frank_wolfe_gap(domain, x, residual @ matrix))
    return certified(domain, Optimum(loss, x, gap), tolerance(matrix, target, x))


def squares_minimizer(
    matrix: Array, target: Array, domain: Domain, start: Array, aim: float = np.inf
) -> tuple[Array, float]:
    """The best point that the domain's method finds, and its gap, however large.

    An inexact method seeks the gap `aim`, if that is below the `tolerance`.
    """
    if isinstance(domain, L1Ball) or (isinstance(domain, PositiveBall) and domain.p == 1):
        return on_polytope(matrix, target, domain, start)
    if isinstance(domain, L2Ball):
        x, gap = squares_in_l2_ball(matrix, target, domain.radius)
        if gap <= tolerance(matrix, target, x):
            return x, gap
        # Columns of very different sizes defeat the SVD, but not the solver without bounds.
        free = BoundedSquares(matrix, target, -np.inf, np.inf).solve(start)
        return free if np.linalg.norm(free[0]) <= domain.radius else (x, gap)
    if isinstance(domain, PositiveBall) and not is_point(domain):
        return on_curved_ball(matrix, target, domain, start, aim)
    return BoundedSquares(matrix, target, *domain.bounds).solve(start)


def on_curved_ball(
    matrix: Array, target: Array, ball: PositiveBall, start: Array, aim: float
) -> tuple[Array, float]:
    """For any y, the gap is at most ½‖y − (z − Bx)‖² plus the Frank–Wolfe gap of −Bᵀy."""
    # The enclosing box's best point may do. With many columns it is dear, and after a start on the
    # sphere it is unlikely to.
    if not (is_wide(matrix) and (start**ball.p).sum() > 1 - 1e-6):
        start, gap = BoundedSquares(matrix, target, *ball.bounds).solve(start)
        if (start**ball.p).sum() <= 1:
            return start, gap
    aim = min(aim, tolerance(matrix, target, start))
    for x, y in CentralPath(matrix, target, ball, None).approach(aim):
        gap = half_square(matrix @ x - target + y) + frank_wolfe_gap(ball, x, -y @ matrix)
        if gap <= min(aim, tolerance(matrix, target, x)):
            break
    return x, gap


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
