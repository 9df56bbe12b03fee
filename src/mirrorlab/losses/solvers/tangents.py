"""The lower bound that tangent planes put on a convex function, smooth or not."""

from typing import NamedTuple

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain
from mirrorlab.losses.solvers.interior_point import CentralPath

ROUNDING = 1e-15
MISS = 0.1
"""A level may be missed by this share of the way down to it."""


class Tangent(NamedTuple):
    """A function's value and subgradient at x."""

    x: Array
    value: float
    gradient: Array

    def height(self, y: Array, error: float = ROUNDING) -> float:
        """The plane at y, lowered by a relative `error` in each term, which counts if y is far."""
        terms = self.gradient * (y - self.x)
        return self.value + float(terms.sum() - error * (abs(self.value) + np.abs(terms).sum()))

    def least(self, domain: Domain) -> float:
        """The plane's minimum over the domain, which is below the function's."""
        return self.height(domain.linear_minimizer(self.gradient))


def halve_gap(
    planes: list[Tangent], domain: Domain, best: Tangent, bound: float
) -> tuple[Array | None, float]:
    """A point at which all planes are halfway down from `best` to `bound`, and a new bound.

    Their excesses over that level are hinge losses. If those can be 0, the central path leads to
    the middle of where they are. If not, there is no point, and y mixes the planes into one that
    is above the level. Any mixture is below the function, however inexact y may be.
    """
    drop = (best.value - bound) / 2
    slopes = np.array([plane.gradient for plane in planes])
    heights = np.array([plane.height(best.x) for plane in planes])
    excesses = (heights - (best.value - drop) - slopes @ best.x) / drop
    limits = np.outer([0.0, 1.0], np.ones(len(planes)))
    for x, y in CentralPath(-slopes / drop, excesses, domain, limits).approach(MISS / 100):
        weights = y.clip(1e-300) / y.clip(1e-300).sum()
        bound = max(bound, Tangent(best.x, weights @ heights, weights @ slopes).least(domain))
        if best.value - bound < (1 + MISS) * drop:
            return None, bound
        if (excesses + slopes @ x / drop).max() < MISS:
            break
    return x, bound
