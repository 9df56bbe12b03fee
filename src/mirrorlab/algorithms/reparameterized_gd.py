"""Online gradient descent: Algorithm 2 of "Non-convex online learning via algorithmic equivalence".

    Input: initialization u₁ ∈ K′ = q⁻¹(K)
    for t = 1, …, T do
        Predict uₜ
        Observe ∇f̃ₜ(uₜ), where f̃ₜ(u) = fₜ(q(u))
        Update  vₜ₊₁ = uₜ − η∇f̃ₜ(uₜ)
                uₜ₊₁ = Π_K′(vₜ₊₁)

The state is u, and the point played is x = q(u).
"""

import numpy as np

from mirrorlab.algorithms.rule import Rule
from mirrorlab.domains.base import Domain
from mirrorlab.domains.projections.choose import projection
from mirrorlab.domains.projections.clip import Clip
from mirrorlab.geometry.base import Geometry
from mirrorlab.geometry.coordinates import ParameterCoordinates
from mirrorlab.kernels.simd import Pack, kernel

LEAST_PARAMETER = 1e-280


class ReparameterizedGD(Rule):
    """What "ogd" names."""

    @kernel
    def step(self, geometry: Geometry, u: Pack, x: Pack, g: Pack, eta: Pack) -> Pack:
        """vₜ₊₁ = uₜ − η∇f̃ₜ(uₜ), where ∇f̃ₜ(u) = ∇fₜ(x) ⊙ q′(u) by the chain rule."""
        return (above_denormals(u) if geometry.may_vanish() else u) - eta * g * geometry.slope(u, x)

    def projection(self, geometry: Geometry, domain: Domain) -> Clip:
        """uₜ₊₁ = argmin over u in K′ of ‖u − vₜ₊₁‖₂."""
        return projection(ParameterCoordinates, geometry, domain)


@kernel
def above_denormals(u: Pack) -> Pack:
    """u, unless it has decayed so far that it would soon be slow and never grow back."""
    return np.where((np.abs(u) < LEAST_PARAMETER) & ~(u == 0.0), LEAST_PARAMETER, u)
