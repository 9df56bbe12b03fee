"""Linear predictors whose output is thresholded or clipped, as in Winnow and EGU regression.

The loss that is counted is not convex. The learner is handed the direction of its classical update
in place of a gradient.
"""

from copy import copy
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mirrorlab.arguments import Array, number, positive
from mirrorlab.domains.base import Domain
from mirrorlab.kernels.batch import Run
from mirrorlab.kernels.simd import Pack, interleaves, kernel, offset, spread
from mirrorlab.losses.base import BestFixed, Oracle
from mirrorlab.losses.squared import SquaredLosses
from mirrorlab.losses.stored import dot, write_gradient


@dataclass(init=False, eq=False)
class Predictor(Oracle):
    """One row aₜ of `features` and one yₜ of the `targets` a round."""

    features: Array
    targets: Array
    rounds: int
    dim: int

    def __init__(self, features: ArrayLike, targets: ArrayLike) -> None:
        checked = SquaredLosses(features, targets)
        self.features, self.targets = checked.features, checked.targets
        self.rounds, self.dim = checked.rounds, checked.dim

    def shapes(self) -> dict[str, tuple[int, ...]]:
        return {"features": (self.rounds, self.dim), "targets": (self.rounds,)}

    def _first(self, rounds: int) -> "Predictor":
        shorter = copy(self)
        shorter.features, shorter.targets = self.features[:rounds], self.targets[:rounds]
        shorter.rounds = rounds
        return shorter

    def best_fixed(self, domain: Domain, rounds: ArrayLike) -> BestFixed:
        raise ValueError(
            f"{type(self).__name__} is not convex, so its best fixed point is not computed. "
            "Pass comparator= or regret=False"
        )


@dataclass(init=False, eq=False)
class MistakeLosses(Predictor):
    """fₜ(x) = 1 if the label yₜ = ±1 is not the one predicted, which is +1 for aₜ·x ≥ `threshold`.

    The direction is −yₜ·aₜ after a mistake and 0 otherwise. With the entropy, OMD is Winnow.
    """

    threshold: float

    def __init__(self, features: ArrayLike, targets: ArrayLike, threshold: float) -> None:
        super().__init__(features, targets)
        self.threshold = number("threshold", threshold)
        if (stray := self.targets[np.abs(self.targets) != 1]).size:
            raise ValueError(f"targets must be −1 or 1, got {stray[0]:g}")

    @interleaves
    @kernel
    def observe(self, run: Run, t: int) -> Pack:
        row, label = offset(self.features, t * self.dim), self.targets[t]
        is_positive = 1.0 if label > 0.0 else 0.0
        mistake = np.where(spread(dot(row, run)) >= self.threshold, 1.0 - is_positive, is_positive)
        write_gradient(run, -label * mistake, row)
        return mistake


@dataclass(init=False, eq=False)
class ClippedSquaredLosses(Predictor):
    """fₜ(x) = (ŷ − yₜ)² with ŷ = min(aₜ·x, `ceiling`). Unlike `SquaredLosses` it has no factor ½.

    The direction is 2(ŷ − yₜ)·aₜ, also where the prediction is clipped.
    """

    ceiling: float

    def __init__(self, features: ArrayLike, targets: ArrayLike, ceiling: float) -> None:
        super().__init__(features, targets)
        self.ceiling = positive("ceiling", ceiling)
        if (largest := self.targets.max()) > self.ceiling:
            raise ValueError(
                f"targets must not exceed the ceiling {self.ceiling:g}, got {largest:g}"
            )

    @interleaves
    @kernel
    def observe(self, run: Run, t: int) -> Pack:
        row = offset(self.features, t * self.dim)
        output = spread(dot(row, run))
        error = np.minimum(output, self.ceiling) - self.targets[t]
        write_gradient(run, 2.0 * error, row)
        return error * error
