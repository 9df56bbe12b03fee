"""Labelled rows as the solvers of classification see them, and the bound that duality gives."""

from typing import NamedTuple

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain
from mirrorlab.losses.solvers.certificate import frank_wolfe_gap
from mirrorlab.losses.solvers.gram import chunks

AIM, TOLERANCE = 1e-9, 1e-7
"""The gap a round at which a solver stops; and the most that it accepts if it stalls, a round or as
a share of the loss."""
CANCELLED = 1e-10
"""A slope that is this share of its terms is 0 but for rounding."""
NEGLIGIBLE = 1e-12
"""A row that pulls less than this is left out of a lower bound."""


class LabelledRows(NamedTuple):
    """Rows aₜ with labels yₜ = ±1, each played some number of `times`."""

    features: Array
    labels: Array
    times: Array

    def margins(self, x: Array) -> Array:
        return self.labels * (self.features @ x)

    def slope(self, pulls: Array) -> Array:
        """−Σ timesₜ·pullₜ·yₜ·aₜ, which for pulls of −φ′ is the gradient of the loss."""
        return -((self.times * pulls * self.labels) @ self.features)

    def linear_gap(self, domain: Domain, x: Array, pulls: Array, aim: float) -> float:
        """The Frank–Wolfe gap of these pulls' slope, without the parts that are only rounding.

        On a wide or unbounded domain, those would hide the optimum.
        """
        slope, weights = self.slope(pulls), self.times * pulls
        if (gap := frank_wolfe_gap(domain, x, slope)) <= aim / 2:
            return gap
        noise = CANCELLED * sum(
            weights[r] @ np.abs(self.features[r]) for r in chunks(self.features)
        )
        return min(gap, frank_wolfe_gap(domain, x, slope * (np.abs(slope) > noise)))
