"""The entropy's projections onto a simplex, filled or not.

For both algorithms xᵢ = max(floor, s·yᵢ), with y the unprojected point and one scale s.
"""

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.domains.projections.clip import Clip, Step
from mirrorlab.domains.projections.depth import FACTOR, LEAST, levelled
from mirrorlab.kernels.batch import Run, packs
from mirrorlab.kernels.simd import (
    Pack,
    at_least,
    coordinates,
    each_largest,
    each_total,
    every,
    inside,
    interleaves,
    kernel,
    kernel_class,
    lanes,
    load,
    no_sum,
    spread,
    store,
)

MASS_RANGE = 1e6
"""Σy beyond this factor from 1 is brought back, long before it could overflow."""
SAFE_DIVISOR = 2.0**64
"""No u of at least `LEAST` underflows when it is divided by this."""


@kernel_class
class Rescale(Clip):
    """For the state z = 1 + log x. `ParameterRescale` overrides the first four kernels."""

    floor: float
    equality: bool
    defers: bool
    """Whether the state may keep its scale, as no later step depends on that."""

    @kernel
    def place(self, run: Run, i: int, z: Pack) -> Pack:
        """Take z for the unprojected state, and return the unprojected point y ≥ 0."""
        y = self.coordinates.point(z)
        store(run.state, i, z)
        store(run.point, i, y)
        return y

    @kernel
    def weight(self, run: Run, i: int) -> Pack:
        """That y again."""
        return load(run.point, i)

    @kernel
    def scaled(self, z: Pack, scale: Pack) -> Pack:
        """The state that plays `scale` times the point."""
        return z + np.log(scale)

    @kernel
    def lift(self, run: Run, is_extreme: Pack) -> None:
        """Put in `scratch` states of the same projection, of which the largest plays about 1."""
        peak = self.peak(run, run.state)
        for i in packs(run.dim):
            store(run.scratch, i, (load(run.state, i) - peak) + 1.0)

    @interleaves
    @kernel
    def enforce_bounds(self, run: Run, step: Step) -> None:
        masses = no_sum(run.dim)
        for i in packs(run.dim):
            z = np.where(inside(i, run.dim), step.unprojected(run, i), -np.inf)
            masses += self.place(run, i, z)
        store(run.scratch, 0, each_total(masses, run.dim))

    @interleaves
    @kernel
    def enforce_constraint(self, run: Run) -> None:
        mass = load(run.scratch, 0)
        is_extreme = (mass > MASS_RANGE) | (mass < (1.0 / MASS_RANGE if self.equality else 0.0))
        if not every(~is_extreme):
            mass = self.normalize(run, is_extreme)
        elif self.defers:
            for i in packs(run.dim):
                store(run.point, i, self.weight(run, i) * (1.0 / mass))
            return
        scale = spread(1.0)
        if self.equality or not every(~(mass > 1.0)):
            scale = 1.0 / (mass if self.equality else np.where(mass > 1.0, mass, 1.0))
        if self.floor > 0.0:
            scale = self.respect_floor(run, scale)
        stays = (scale == 1.0) | ~is_extreme if self.defers else scale == 1.0
        for i in packs(run.dim):
            store(run.point, i, at_least(self.weight(run, i) * scale, self.floor))
        if not every(stays):
            for i in packs(run.dim):
                z = load(run.state, i)
                store(run.state, i, np.where(stays, z, self.scaled(z, scale)))
        for i in packs(run.dim):
            store(run.state, i, at_least(load(run.state, i), self.low))

    @kernel
    def normalize(self, run: Run, is_extreme: Pack) -> Pack:
        """Make the largest weight 1 where `is_extreme`, and return the new Σy."""
        masses = no_sum(run.dim)
        self.lift(run, is_extreme)
        for i in packs(run.dim):
            z = np.where(is_extreme, load(run.scratch, i), load(run.state, i))
            masses += self.place(run, i, z)
        return spread(each_total(masses, run.dim))

    @kernel
    def peak(self, run: Run, values: Array) -> Pack:
        """The run's largest value."""
        peaks = spread(-np.inf)
        for i in packs(run.dim):
            peaks = np.maximum(peaks, load(values, i))
        return each_largest(peaks, run.dim)

    @kernel
    def respect_floor(self, run: Run, scale: Pack) -> Pack:
        """Lower s until Σ max(floor, s·yᵢ) ≤ 1. Each pass puts more coordinates on the floor."""
        was_free = spread(coordinates(run.dim))
        while True:
            counts, masses = no_sum(run.dim), no_sum(run.dim)
            for i in packs(run.dim):
                y = self.weight(run, i)
                is_free = y * scale > self.floor
                counts += np.where(is_free, 1.0, 0.0)
                masses += np.where(is_free, y, 0.0)
            free, mass = spread(each_total(counts, run.dim)), each_total(masses, run.dim)
            room = 1.0 - (coordinates(run.dim) - free) * self.floor
            is_done = (free == was_free) | (free == 0.0) | (scale * mass <= room)
            if every(is_done):
                return scale
            scale, was_free = np.where(is_done, scale, room / mass), free


class ParameterRescale(Rescale):
    """For the state u = 2√x."""

    @kernel
    def place(self, run: Run, i: int, z: Pack) -> Pack:
        """Where a step passes u = 0, `point` keeps that negative u until the projection ends."""
        u = np.maximum(z, 0.0)
        y = self.coordinates.point(u)
        store(run.state, i, u)
        store(run.point, i, np.where(z < 0.0, z, y))
        return y

    @kernel
    def weight(self, run: Run, i: int) -> Pack:
        return np.maximum(load(run.point, i), 0.0)

    @kernel
    def scaled(self, z: Pack, scale: Pack) -> Pack:
        return z * np.sqrt(scale)

    @kernel
    def lift(self, run: Run, is_extreme: Pack) -> None:
        """Divide by the largest u of the least depth, which becomes the depth 0.

        With no positive u, the nearest point is the vertex of the first that is largest.
        """
        for i in packs(run.dim):
            store(run.target, i, load(run.state, i) + np.minimum(load(run.point, i), 0.0))
            is_positive = load(run.state, i) > 0.0
            store(run.scratch, i, np.where(is_positive, -load(run.depth, i), -np.inf))
        least_depth = -self.peak(run, run.scratch)
        for i in packs(run.dim):
            is_highest = load(run.scratch, i) == -least_depth
            store(run.scratch, i, np.where(is_highest, load(run.target, i), -np.inf))
        peak, first = self.peak(run, run.scratch), spread(np.inf)
        for i in packs(run.dim):
            first = np.minimum(first, np.where(load(run.target, i) == peak, lanes(i), np.inf))
        first = -each_largest(-first, run.dim)
        for i in packs(run.dim):
            u, depth = self.divided(load(run.state, i), load(run.depth, i) - least_depth, peak)
            vertex = np.where(lanes(i) == first, 2.0, 0.0)
            store(run.scratch, i, np.where(peak > 0.0, u, vertex))
            depth = np.where((peak > 0.0) & (spread(self.floor) == 0.0), depth, 0.0)
            store(run.depth, i, np.where(is_extreme, depth, load(run.depth, i)))

    @kernel
    def divided(self, u: Pack, depth: Pack, peak: Pack) -> tuple[Pack, Pack]:
        """2u/peak and its depth, in stages that cannot underflow."""
        while True:
            is_huge = (peak > SAFE_DIVISOR) & (peak < np.inf)
            if every(~is_huge):
                return levelled(2.0 * (u / peak), depth, LEAST, FACTOR)
            shrink = np.where(is_huge, 1.0 / SAFE_DIVISOR, 1.0)
            u, depth = levelled(u * shrink, depth, LEAST, FACTOR)
            peak *= shrink
