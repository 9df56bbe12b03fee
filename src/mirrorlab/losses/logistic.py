"""The logistic loss of a linear classifier."""

from collections.abc import Iterator

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain
from mirrorlab.kernels.batch import Run
from mirrorlab.kernels.simd import Pack, interleaves, kernel, offset, spread
from mirrorlab.losses.base import Optimum
from mirrorlab.losses.margin import MarginLosses
from mirrorlab.losses.solvers.newton import LogisticSolver
from mirrorlab.losses.solvers.separation import require_minimum
from mirrorlab.losses.stored import Rounds, dot, write_gradient


class LogisticLosses(MarginLosses):
    """fₜ(x) = log(1 + exp(−yₜ·aₜ·x)), for rows aₜ of `features` and `labels` of ±1 or 0/1."""

    @kernel
    def finish(self, values: Pack) -> Pack:
        small = np.exp(-np.abs(values))
        rounded = 1.0 + small  # What this rounds away is put back, as in log1p.
        return np.maximum(-values, 0.0) + (np.log(rounded) + (small - (rounded - 1.0)) / rounded)

    @np.errstate(over="ignore")
    def pull(self, margins: Array) -> Array:
        return 1 / (1 + np.exp(margins))

    @interleaves
    @kernel
    def observe(self, run: Run, t: int) -> Pack:
        row, label = offset(self.features, t * self.dim), self.labels[t]
        margin = label * dot(row, run)
        write_gradient(run, -label / (1.0 + np.exp(spread(margin))), row)
        return margin

    def minimize(self, domain: Domain, rounds: Rounds) -> Iterator[Optimum]:
        solver = LogisticSolver(domain, self.finish, self.pull)
        for examples in self.examples(rounds):
            yield (best := solver.solve(examples))
        # At earlier horizons the infimum serves: the first few rounds are always separable.
        require_minimum(examples, domain, best.point)
