"""Losses with a row of data a round, played once or for many epochs."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mirrorlab.arguments import Array, whole
from mirrorlab.domains.base import Domain
from mirrorlab.kernels.batch import Run, packs
from mirrorlab.kernels.simd import Pack, announce, each_total, kernel, load, load_row, no_sum, store
from mirrorlab.losses.base import BestFixed, Losses, Optimum, Oracle


@kernel
def dot(row: Array, run: Run) -> Pack:
    """row·x, at the run's point."""
    announce(run.upcoming, row, run.dim)
    products = no_sum(run.dim)
    for i in packs(run.dim):
        products += load_row(row, i, run.dim) * load(run.point, i)
    return each_total(products, run.dim)


@kernel
def write_gradient(run: Run, factor: Pack, row: Array) -> None:
    """Make factor·row the run's gradient."""
    for i in packs(run.dim):
        store(run.gradient, i, factor * load_row(row, i, run.dim))


Rounds = NDArray[np.int64]


def plays(rows: int, t: int) -> Array:
    """How many times each of so many rows has been played after t rounds."""
    times = np.full(rows, float(t // rows))
    times[: t % rows] += 1
    return times


class Stored(Oracle):
    """Losses whose rows are in memory."""

    @abstractmethod
    def minimize(self, domain: Domain, rounds: Rounds) -> Iterator[Optimum]:
        """The best point at each rising horizon. Past the last row, the rows begin again."""

    def tallies(self, rounds: Rounds) -> Iterator[tuple[slice, Array]]:
        """At each horizon, the rows that were played since the last, and how many times each."""
        size = self.rounds
        for before, now in pairwise([0, *rounds]):
            if now <= size:
                yield slice(before, now), np.ones(now - before)
            else:
                yield slice(0, size), plays(size, now) - plays(size, before)

    def best_fixed(self, domain: Domain, rounds: ArrayLike) -> BestFixed:
        return self.best_after(domain, self.horizons(rounds))

    def best_after(self, domain: Domain, rounds: Rounds) -> BestFixed:
        optima = cast(Stored, self.for_domain(domain)).minimize(domain, rounds)
        return BestFixed(*map(np.array, zip(*optima, strict=True)))

    def repeated(self, times: int) -> Losses:
        """These rows in order, for `times` epochs. Nothing is copied."""
        return Repeated(self, whole("times", times) * self.rounds, self.dim)


@dataclass(eq=False)
class Repeated(Oracle):
    """Cycles through the rows of `epoch`."""

    epoch: Stored
    rounds: int
    dim: int

    def for_domain(self, domain: Domain) -> Losses:
        super().for_domain(domain)
        return replace(self, epoch=cast(Stored, self.epoch.for_domain(domain)))

    def can_interleave(self) -> bool:
        return self.epoch.can_interleave()

    @kernel
    def observe(self, run: Run, t: int) -> Pack:
        return self.epoch.observe(run, t % self.epoch.rounds)

    @kernel
    def finish(self, values: Pack) -> Pack:
        return self.epoch.finish(values)

    @kernel
    def multiplies(self) -> bool:
        return self.epoch.multiplies()

    def best_fixed(self, domain: Domain, rounds: ArrayLike) -> BestFixed:
        return self.epoch.best_after(domain, self.horizons(rounds))

    def _summed(self, x: Array) -> tuple[Array, Array]:
        epochs, rest = divmod(self.rounds, self.epoch.rounds)
        value, gradient = self.epoch.summed(x)
        rest_value, rest_gradient = self.epoch.first(rest).summed(x) if rest else (0.0, 0.0)
        return epochs * value + rest_value, epochs * gradient + rest_gradient
