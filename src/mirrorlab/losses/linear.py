"""Linear losses."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mirrorlab.arguments import Array, array
from mirrorlab.domains.base import Domain
from mirrorlab.kernels.batch import Run
from mirrorlab.kernels.simd import LANES, kernel, load, load_row, offset, spread, store, total
from mirrorlab.losses.base import BestFixed, Oracle


def best_linear(domain: Domain, sums: Array) -> BestFixed:
    """The comparator of linear losses whose gradients add up to `sums`, along the last axis."""
    point = domain.linear_minimizer(sums)
    if not np.isfinite(point).all():
        raise ValueError(
            f"regret is undefined: these losses have no best fixed point on {domain}. "
            "Pass regret=False"
        )
    loss = (sums * point).sum(axis=-1)
    return BestFixed(loss, point, np.zeros_like(loss))


@dataclass(init=False, eq=False)
class LinearLosses(Oracle):
    """fₜ(x) = gₜ·x, with one row of `gradients` a round."""

    gradients: Array
    rounds: int
    dim: int

    def __init__(self, gradients: ArrayLike) -> None:
        self.gradients = array("gradients", gradients, ndim=2)
        self.rounds, self.dim = self.gradients.shape

    @kernel
    def observe(self, run: Run, t: int) -> float:
        row, products = offset(self.gradients, t * self.dim), spread(0.0)
        for i in range(0, self.dim, LANES):
            gradient = load_row(row, i, self.dim)
            store(run.gradient, i, gradient)
            products += gradient * load(run.point, i)
        return total(products)

    def best_fixed(self, domain: Domain, rounds: ArrayLike) -> BestFixed:
        ends = np.asarray(rounds)
        parts = np.add.reduceat(self.gradients[: ends[-1]], np.append(0, ends[:-1]))
        return best_linear(domain, parts.cumsum(axis=0))
