"""Linear losses."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mirrorlab.arguments import Array, array
from mirrorlab.domains.base import Domain
from mirrorlab.kernels.batch import Run, aligned, packs
from mirrorlab.kernels.program import Program
from mirrorlab.kernels.simd import (
    LANES,
    Pack,
    announce,
    each_total,
    interleaves,
    kernel,
    kernel_class,
    load,
    load_row,
    no_sum,
    offset,
    store,
    store_row,
)
from mirrorlab.losses.base import BestFixed, Optimum
from mirrorlab.losses.stored import Rounds, Stored

WIDE, CACHED = 128, 2**17
"""NumPy sums each column quickly if they are fewer than `WIDE`, and all numbers stay `CACHED`."""
BLOCK = 16
"""So many rows are added in registers."""


@kernel_class
class RunningSums:
    """Writes the sum of the rows before each of the rising `ends`."""

    rows: Array
    dim: int
    ends: Array
    sums: Array
    so_far: Array

    @kernel
    def execute(self, count: int) -> None:
        dim, t = self.dim, 0
        for index in range(count):
            while t < self.ends[index]:
                stop = min(t + BLOCK, int(self.ends[index]))
                for i in packs(dim):
                    pack = no_sum(dim)
                    for row in range(t, stop):
                        pack += load_row(offset(self.rows, row * dim), i, dim)
                    store(self.so_far, i, load(self.so_far, i) + pack)
                t = stop
            for i in packs(dim):
                store_row(offset(self.sums, index * dim), i, dim, load(self.so_far, i))


def best_linear(domain: Domain, sums: Array) -> BestFixed:
    """The comparator of linear losses whose gradients add up to `sums`, along the last axis."""
    point = domain.linear_minimizer(sums)
    if not np.isfinite(point).all():
        raise ValueError(
            f"regret is undefined: these losses have no best fixed point on {domain}. "
            "Pass comparator= or regret=False"
        )
    loss = (sums * point).sum(axis=-1)
    return BestFixed(loss, point, np.zeros_like(loss))


def linear_loss(gradient: Array, x: Array) -> tuple[Array, Array]:
    """g·x and its gradient, for each x along the last axis."""
    return x @ gradient, np.zeros_like(x) + gradient


@dataclass(init=False, eq=False)
class LinearLosses(Stored):
    """fₜ(x) = gₜ·x, with one row of `gradients` a round."""

    gradients: Array
    rounds: int
    dim: int

    def __init__(self, gradients: ArrayLike, *, copy: bool = True) -> None:
        self.gradients = array("gradients", gradients, ndim=2, copy=copy)
        self.rounds, self.dim = self.gradients.shape

    def shapes(self) -> dict[str, tuple[int, ...]]:
        return {"gradients": (self.rounds, self.dim)}

    @interleaves
    @kernel
    def observe(self, run: Run, t: int) -> Pack:
        row, products = offset(self.gradients, t * self.dim), no_sum(run.dim)
        announce(run.upcoming, row, run.dim)
        for i in packs(run.dim):
            gradient = load_row(row, i, run.dim)
            store(run.gradient, i, gradient)
            products += gradient * load(run.point, i)
        return each_total(products, run.dim)

    def sums(self, ends: np.ndarray) -> Array:
        """g₁ + … + gₜ for each t of the rising `ends`."""
        rows = self.gradients[: ends[-1]]
        if self.dim < WIDE and rows.size <= CACHED:
            return np.add.reduceat(rows, np.append(0, ends[:-1])).cumsum(axis=0)
        sums, so_far = np.empty((len(ends), self.dim)), aligned(self.dim + LANES)
        Program(RunningSums(rows, self.dim, ends.astype(float), sums, so_far))(len(ends))
        return sums

    def best_fixed(self, domain: Domain, rounds: ArrayLike) -> BestFixed:
        self.for_domain(domain)
        return best_linear(domain, self.sums(self.horizons(rounds)))

    def minimize(self, domain: Domain, rounds: Rounds) -> Iterator[Optimum]:
        parts = [times @ self.gradients[rows] for rows, times in self.tallies(rounds)]
        return map(Optimum, *best_linear(domain, np.cumsum(parts, axis=0)))

    def _summed(self, x: Array) -> tuple[Array, Array]:
        return linear_loss(self.gradients.sum(axis=0), x)
