"""The hinge loss of a linear classifier."""

from collections.abc import Iterator

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain
from mirrorlab.kernels.batch import Run
from mirrorlab.kernels.simd import Pack, every, interleaves, kernel, offset, spread
from mirrorlab.losses.base import Optimum
from mirrorlab.losses.margin import MarginLosses
from mirrorlab.losses.solvers.support import least_hinge
from mirrorlab.losses.stored import Rounds, dot, write_gradient


class HingeLosses(MarginLosses):
    """fₜ(x) = max(0, 1 − yₜ·aₜ·x), for rows aₜ of `features` and `labels` of ±1 or 0/1.

    At a margin of exactly 1 the subgradient is 0.
    """

    @kernel
    def finish(self, values: Pack) -> Pack:
        return np.maximum(1.0 - values, 0.0)

    def pull(self, margins: Array) -> Array:
        return np.where(margins < 1, 1.0, 0.0)

    @interleaves
    @kernel
    def observe(self, run: Run, t: int) -> Pack:
        row, label = offset(self.features, t * self.dim), self.labels[t]
        margin = label * dot(row, run)
        is_active = spread(margin) < 1.0
        # A branch lets the processor guess, and begin the step before it knows the margin.
        if every(is_active):
            write_gradient(run, -label, row)
        elif every(~is_active):
            write_gradient(run, 0.0, row)
        else:
            write_gradient(run, np.where(is_active, -label, 0.0), row)
        return margin

    def minimize(self, domain: Domain, rounds: Rounds) -> Iterator[Optimum]:
        guess, earlier = domain.linear_minimizer(np.zeros(self.dim)), 0.0
        for examples in self.examples(rounds):
            yield (best := least_hinge(examples, domain, guess, earlier))
            guess, earlier = best.point, examples.times.sum()
