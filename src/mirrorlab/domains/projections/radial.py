"""The Euclidean projection onto a Euclidean ball: x = y·min(1, radius/‖y‖₂)."""

import numpy as np

from mirrorlab.domains.projections.clip import Clip, Step
from mirrorlab.kernels.batch import Run, packs
from mirrorlab.kernels.simd import (
    Pack,
    each_total,
    every,
    inside,
    interleaves,
    kernel,
    kernel_class,
    load,
    no_sum,
    spread,
    store,
)

SHRINK = 2.0**-540
"""Brings any finite vector to where its squares do not overflow."""


@kernel_class
class Radial(Clip):
    """The state is the point, and `high` is the radius."""

    @interleaves
    @kernel
    def enforce_bounds(self, run: Run, step: Step) -> None:
        squares = no_sum(run.dim)
        for i in packs(run.dim):
            y = np.where(inside(i, run.dim), step.unprojected(run, i), 0.0)
            store(run.state, i, y)
            store(run.point, i, y)
            squares += y * y
        store(run.scratch, 0, each_total(squares, run.dim))

    @interleaves
    @kernel
    def enforce_constraint(self, run: Run) -> None:
        squares = load(run.scratch, 0)
        is_outside, overflows = squares > self.high * self.high, squares == np.inf
        if not every(~is_outside):
            if not every(~overflows):
                squares = self.scale(run, np.where(overflows, SHRINK, 1.0))
            self.scale(run, np.where(is_outside, self.high / np.sqrt(squares), 1.0))

    @kernel
    def scale(self, run: Run, factor: Pack) -> Pack:
        """Multiply the point by `factor`, and return its new ‖x‖²."""
        squares = no_sum(run.dim)
        for i in packs(run.dim):
            x = load(run.state, i) * factor
            store(run.state, i, x)
            store(run.point, i, x)
            squares += x * x
        return spread(each_total(squares, run.dim))
