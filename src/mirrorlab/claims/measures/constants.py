"""The constants of Assumptions 2 and 3 for a geometry on a bounded domain, in the ℓ₂ norm.

Assumption 1 gives every derivative from q′ and q″: R″ = 1/q′², R‴ = −2q″/q′⁴, (q⁻¹)′ = 1/q′ and
(q⁻¹)″ = −q″/q′³. These are diagonal, so the norm of each is its largest entry.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from mirrorlab.domains.base import Domain
from mirrorlab.formulas.intervals import Interval
from mirrorlab.geometry.base import Geometry
from mirrorlab.specs.sequences import LossSpec
from mirrorlab.worst_regret.bounds import diameter
from mirrorlab.worst_regret.enclosure import Enclosure, enclosure
from mirrorlab.worst_regret.relaxation import comparators, relaxed


@dataclass(frozen=True)
class Constants:
    """Each is found when it is first asked for, and is ∞ where its assumption fails.

    Interval arithmetic encloses them, so μ errs downwards and the others upwards.
    """

    geometry: Enclosure
    domain: Domain

    @cached_property
    def derivatives(self) -> dict[str, float]:
        """The `parts` that are functions of q′ and q″ at one point."""
        supremum = self.geometry.supremum
        return {
            "R‴": supremum(lambda q: q.bend / q.slope**4 * 2.0),
            "(q⁻¹)′": supremum(lambda q: q.slope**-1),
            "(q⁻¹)″": supremum(lambda q: q.bend / q.slope**2 / q.slope),
        }

    @cached_property
    def parts(self) -> dict[str, float]:
        """The supremum on K of each quantity that Assumption 2 bounds by G."""
        x = self.geometry.cells.x
        c = comparators(self.domain)[:, None]
        slopes = np.maximum(x.high - c, c - x.low) * (self.geometry.cells.slope**-2).high
        links = (self.geometry.link(x) ** 2).high[None]
        return {
            "q′": self.steepest,
            "∇R": relaxed(self.domain, x, links).value ** 0.5,
            **self.derivatives,
            "∇D_R(x‖·)": relaxed(self.domain, x, slopes**2).value ** 0.5,
        }

    @cached_property
    def D(self) -> float:
        """The diameter, sup D_R(x‖y)."""
        return diameter(self.geometry, self.domain)

    @cached_property
    def radius(self) -> float:
        """D₁ = sup D_R(x‖x₁), from the centre x₁: the part of D that a run from there can meet."""
        centre = self.domain.centre()[:1]
        potentials = self.geometry.divergence(comparators(self.domain), centre).high
        return relaxed(self.domain, Interval.of(centre), np.zeros((1, 1)), potentials[None]).value

    @cached_property
    def steepest(self) -> float:
        """The largest q′."""
        return self.geometry.supremum(lambda q: q.slope)

    @property
    def mu(self) -> float:
        """The strong convexity, min R″. The paper takes it to be 1."""
        return self.steepest**-2 if self.steepest else np.inf

    @cached_property
    def bend(self) -> float:
        """The largest |q″|. A step changes q′ by up to η·G_F times this share of itself."""
        return self.geometry.supremum(lambda q: q.bend)

    @property
    def G(self) -> float:
        """The least constant that Assumption 2 allows."""
        return max(1.0, *self.parts.values())

    @property
    def lipschitz(self) -> float:
        """The Lipschitz constant of D_R(x‖·), the one part of G that Lemma 6 needs."""
        return self.parts["∇D_R(x‖·)"]

    @property
    def met(self) -> bool:
        """Whether the geometry and the domain meet Assumptions 2 and 3.

        K is bounded, so a bound on R″ = 1/q′² makes D and the other parts of G finite too.
        """
        return bool(np.isfinite([self.steepest, *self.derivatives.values()]).all())

    def step_scale(self, gradient: float) -> float:
        """The c for which η = c/√T minimizes OMD's bound D₁/η + ηG_F²T/(2μ); 1/G_F if that is ∞."""
        best = (2 * self.mu * self.radius) ** 0.5
        return (best if 0 < best < np.inf else 1.0) / gradient


@cache
def constants(geometry: Geometry, domain: Domain) -> Constants:
    """G with its parts, D, D₁ and μ.

    >>> from mirrorlab import Box, LogBarrier
    >>> round(constants(LogBarrier(), Box(1, 0.1, 1)).G)
    2000
    """
    low, high = domain.bounds
    if not np.isfinite([low, high]).all():
        raise ValueError(f"G and D need a bounded domain, and {domain} is not")
    return Constants(enclosure(geometry, low, high), domain)


def gradient_bound(families: Iterable[LossSpec], dim: int) -> float:
    """G_F of these families, each of whose gradients has its entries within ±scale."""
    return max(family.parameters.get("scale", 1.0) for family in families) * dim**0.5
