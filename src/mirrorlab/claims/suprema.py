"""Suprema over a bounded domain of functions that act coordinate by coordinate.

Each is the largest value that a search finds, so it errs on the low side. It is ∞ if the function
is infinite or undefined somewhere.
"""

from collections.abc import Callable

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain

GRID, ZOOMS = 129, 5
STARTS, MIXED, MOST_STEPS = 64, 4, 100
STRIDES = np.append(0.0, 0.25 ** np.arange(10))
"""The shares of the way to an extreme point that a step of the ascent may go."""


def peak(function: Callable[..., Array], low: float, high: float, arguments: int = 1) -> float:
    """The supremum with each argument in [low, high], on a grid that zooms in on its best cell."""
    axes = [np.linspace(low, high, GRID)] * arguments
    for _ in range(ZOOMS):
        with np.errstate(all="ignore"):
            values = function(*np.meshgrid(*axes, indexing="ij"))
        if not np.isfinite(values).all():
            return np.inf
        best = np.unravel_index(values.argmax(), values.shape)
        axes = [
            np.linspace(axis[max(i - 1, 0)], axis[min(i + 1, GRID - 1)], GRID)
            for axis, i in zip(axes, best, strict=True)
        ]
    return float(values.max())


def largest_sum(term: Callable[[Array, Array], Array], domain: Domain) -> float:
    """The supremum of Σ term(xᵢ, yᵢ) over x and y in the domain."""
    on_box = domain.dim * peak(term, *domain.bounds, arguments=2)
    if domain.constraint is None or domain.dim == 1 or np.isinf(on_box):
        return on_box
    with np.errstate(divide="ignore"):
        return ascend(term, domain)


def ascend(term: Callable[[Array, Array], Array], domain: Domain) -> float:
    """Frank–Wolfe ascent, in x and y by turns, from seeded mixtures of extreme points."""
    low, high = domain.bounds
    random = np.random.default_rng(0)
    # The common shift reaches the extreme points whose coordinates all lean one way.
    shape = (2, STARTS, MIXED)
    pulls = random.normal(size=(*shape, domain.dim)) + 3 * random.normal(size=(*shape, 1))
    weights = random.dirichlet([0.3] * MIXED, size=(2, STARTS))[..., None]
    pair = list((weights * domain.linear_minimizer(pulls)).sum(axis=-2))
    reached = np.full(STARTS, -np.inf)

    def moving(side: int, to: Array) -> Array:
        to = np.clip(to, low, high)
        return term(*np.broadcast_arrays(*((pair[0], to) if side else (to, pair[1]))))

    for _ in range(MOST_STEPS):
        for side in (0, 1):
            point, nudge = pair[side], 1e-7 * (high - low)
            above, below = np.minimum(point + nudge, high), np.maximum(point - nudge, low)
            slopes = (moving(side, above) - moving(side, below)) / (above - below + 1e-300)
            tried = point + STRIDES[:, None, None] * (domain.linear_minimizer(-slopes) - point)
            values = moving(side, tried).sum(axis=-1)
            pair[side] = tried[values.argmax(axis=0), np.arange(STARTS)]
        before, reached = reached, values.max(axis=0)
        if (reached - before).max() <= 1e-12 * reached.max():
            break
    return float(reached.max())
