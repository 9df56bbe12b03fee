"""Losses with a row of data a round, played once or for many epochs."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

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


class Tally(NamedTuple):
    """The rows that were played since the last horizon, and how many times each."""

    rows: slice
    times: Array


def running_totals(tallies: Iterable[Tally], rows: int) -> Iterator[Array]:
    """After each tally, how many times each row has been played, up to the last that has."""
    played = np.zeros(rows)
    for tallied, times in tallies:
        played[tallied] += times
        yield played[: np.count_nonzero(played[: tallied.stop])]


class Stored(Oracle):
    """Losses whose rows are in memory."""

    @abstractmethod
    def minimize(self, domain: Domain, tallies: Iterable[Tally]) -> Iterator[Optimum]:
        """After each tally, the best point for all the rows tallied so far."""

    def best_fixed(self, domain: Domain, rounds: ArrayLike) -> BestFixed:
        spans = pairwise([0, *self.horizons(rounds)])
        return self.best_after(domain, (Tally(slice(a, b), np.ones(b - a)) for a, b in spans))

    def best_after(self, domain: Domain, tallies: Iterable[Tally]) -> BestFixed:
        self.for_domain(domain)
        return BestFixed(*map(np.array, zip(*self.minimize(domain, tallies), strict=True)))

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
        size = self.epoch.rounds
        plays = (t // size + (np.arange(size) < t % size) for t in [0, *self.horizons(rounds)])
        tallies = (Tally(slice(0, size), 1.0 * (now - before)) for before, now in pairwise(plays))
        return self.epoch.best_after(domain, tallies)

    def _summed(self, x: Array) -> tuple[Array, Array]:
        epochs, rest = divmod(self.rounds, self.epoch.rounds)
        value, gradient = self.epoch.summed(x)
        rest_value, rest_gradient = self.epoch.first(rest).summed(x) if rest else (0.0, 0.0)
        return epochs * value + rest_value, epochs * gradient + rest_gradient
