"""A domain as compiled code tests it."""

import numpy as np

from mirrorlab.domains.base import Constraint
from mirrorlab.kernels.batch import Run, packs
from mirrorlab.kernels.simd import (
    every,
    kernel,
    kernel_class,
    lanes,
    load,
    positive_power,
    spread,
    total,
)


@kernel_class
class Region:
    """Coordinates within [low, high] that meet any constraint to a relative `tolerance`."""

    low: float
    high: float
    is_constrained: bool
    constraint: Constraint
    tolerance: float

    @classmethod
    def of(cls, low: float, high: float, rule: Constraint | None, tolerance: float) -> "Region":
        return cls(low, high, rule is not None, rule or Constraint(), tolerance)

    @kernel
    def contains(self, run: Run) -> bool:
        sums = spread(0.0)
        for i in packs(run.dim):
            x, is_padding = load(run.point, i), lanes(i) >= run.dim
            if not every(((x >= self.low) & (x <= self.high)) | is_padding):
                return False
            if self.is_constrained:
                sums += np.where(is_padding, 0.0, positive_power(np.abs(x), self.constraint.p))
        if not self.is_constrained:
            return True
        excess = total(sums) / self.constraint.level - 1.0
        return (abs(excess) if self.constraint.equality else excess) <= self.tolerance
