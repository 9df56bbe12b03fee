"""The search where the constraint is flat in the state's metric: every state shifts by λ."""

import numpy as np

from mirrorlab.domains.projections.search import Search
from mirrorlab.kernels.batch import Run, packs
from mirrorlab.kernels.simd import Pack, clamp, kernel, kernel_class, load, store


@kernel_class
class FlatSearch(Search):
    """For p = 1, with OMD or with an affine q."""

    least_overshoot: float
    """Under an equality some coordinate reaches the mean; this is its distance from the bound."""

    @kernel
    def first_multiplier(self, run: Run, overshoot: float) -> float:
        """Take a huge common shift out of v exactly, so that λ stays small."""
        allowed = max(min(overshoot, 0.0), self.least_overshoot)
        if allowed != overshoot:
            for i in packs(run.dim):
                v = load(run.target, i)
                beyond = (self.beyond(v) - overshoot) + allowed
                negative = np.minimum(self.low - beyond, self.origin)
                positive = np.maximum(self.high + beyond, self.origin)
                store(run.target, i, np.where(v < self.origin, negative, positive))
        return 0.0

    @kernel
    def solve(self, run: Run, i: int, multiplier: float, change: float) -> tuple[Pack, Pack]:
        v = load(run.target, i)
        sign, low, high = self.limits(v)
        free = v - sign * multiplier
        z = clamp(free, low, high)
        x = self.coordinates.point(z)
        store(run.state, i, z)
        store(run.point, i, x)
        held = sign * (free - z) < 0.0
        return sign * x, np.where(held, 0.0, self.coordinates.rates(z, x)[0])
