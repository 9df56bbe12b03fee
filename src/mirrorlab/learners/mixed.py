"""Gradient descent on a q that mixes coordinates. Nothing is projected."""

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain
from mirrorlab.geometry.mixed import MixedMap
from mirrorlab.kernels.batch import Batch
from mirrorlab.learners.driver import Update


class LeftDomainError(ValueError):
    """An unprojected run stepped out of its domain."""


class MixedLearner:
    """Algorithm 2 without its projection: u ← u − η·J(u)ᵀg. It stands in for a `Learner`."""

    def __init__(self, algorithm: str, mapping: MixedMap, domain: Domain) -> None:
        if algorithm != "ogd":
            raise ValueError(
                f'algorithm must be "ogd" for {mapping}, which need not have a mirror map; '
                f"got {algorithm!r}"
            )
        if not isinstance(domain, Domain) or domain.dim != mapping.dim:
            raise ValueError(f"domain must have the {mapping.dim} coordinates of q, got {domain!r}")
        self.mapping, self.domain = mapping, domain

    def admit(self, name: str, x: Array) -> Array:
        """The points x, if they are in the domain."""
        return self.domain.admit(name, x)

    def update(self, eta: Array, x: Array) -> tuple[Batch, Update]:
        """A run from x for each step size, and the function that steps them on their gradients."""
        batch = Batch.of(eta, self.mapping.q_inverse(x, "start"), x)
        u, point, gradient = (a[:, : batch.dim] for a in (batch.state, batch.point, batch.gradient))
        size, (low, high) = batch.eta[:, None], self.domain.bounds

        @np.errstate(all="ignore")
        def step(t: int) -> None:
            u[:] -= size * (gradient[:, None] @ self.mapping.jacobian(u))[:, 0]
            point[:] = self.mapping.q(u)
            if self.domain.constraint or point.min() < low or point.max() > high:
                self.require_inside(point, batch.eta, t + 1)

        return batch, step

    def require_inside(self, points: Array, eta: Array, t: int) -> None:
        for point, size in zip(points, eta, strict=True):
            try:
                self.domain.admit("its point", point)
            except ValueError as error:
                raise LeftDomainError(
                    f"the run with eta = {size:g} left its domain at round {t}: {error}. A q that "
                    "mixes coordinates is not projected, so lower eta or widen the domain"
                ) from None
