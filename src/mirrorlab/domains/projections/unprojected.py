"""What takes the place of a projection for an algorithm that has none."""

import numpy as np

from mirrorlab.domains.base import SLACK, Domain
from mirrorlab.domains.projections.clip import Clip, Step
from mirrorlab.domains.projections.region import Region
from mirrorlab.geometry.base import Map
from mirrorlab.geometry.coordinates import DualCoordinates
from mirrorlab.geometry.euclidean import Euclidean
from mirrorlab.kernels.batch import Batch, Run, packs
from mirrorlab.kernels.simd import kernel, kernel_class, store

TOLERANCE = 2 * SLACK
"""Wider than `Domain.admit`'s, which can therefore always say what is wrong."""


@kernel_class
class NoProjection(Clip):
    """The state is the point, and stays where the step put it. It may then be outside K."""

    region: Region

    @classmethod
    def on(cls, geometry: Map, domain: Domain) -> "NoProjection":
        low, high = domain.bounds
        geometry.require_range(low, high)
        below, above = (TOLERANCE * max(abs(end), SLACK**0.5) for end in (low, high))
        region = Region.of(low - below, high + above, domain.constraint, TOLERANCE)
        return cls(DualCoordinates(Euclidean()), -np.inf, np.inf, region)

    @kernel
    def enforce_bounds(self, run: Run, step: Step) -> None:
        for i in packs(run.dim):
            x = step.unprojected(run, i)
            store(run.state, i, x)
            store(run.point, i, x)

    @kernel
    def is_feasible(self, batch: Batch) -> bool:
        is_feasible = True
        for index in range(batch.size()):
            is_feasible &= self.region.contains(batch.run(index))
        return is_feasible
