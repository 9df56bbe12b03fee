"""The Euclidean projection onto a domain."""

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain
from mirrorlab.domains.projections.choose import projection
from mirrorlab.domains.projections.clip import Clip, Step
from mirrorlab.geometry.coordinates import DualCoordinates
from mirrorlab.geometry.euclidean import Euclidean
from mirrorlab.kernels.batch import Batch
from mirrorlab.kernels.program import Program
from mirrorlab.kernels.simd import kernel, kernel_class


def project(domain: Domain, y: Array) -> Array:
    """argmin over x in K of ‖x − y‖₂, for each y along the last axis.

    >>> from mirrorlab import Simplex
    >>> project(Simplex(3), np.array([1.0, 0.5, -1.0]))
    array([0.75, 0.25, 0.  ])
    """
    if domain.constraint:
        rows = y.reshape(-1, domain.dim)
        batch = Batch.of(np.zeros(len(rows)), rows, rows)
        Program(EveryRun(euclidean(domain), batch))()
        y = batch.point[:, : domain.dim].reshape(y.shape)
    return y.clip(*domain.bounds)


def euclidean(domain: Domain) -> Clip:
    """`project` for compiled code. It is the Bregman projection of R = ½‖x‖²."""
    return projection(DualCoordinates, Euclidean(), domain)


@kernel_class
class EveryRun(Step):
    projection: Clip
    batch: Batch

    @kernel
    def execute(self, _: int) -> None:
        for index in range(self.batch.size()):
            self.projection.enforce_bounds(self.batch.run(index), self)
            self.projection.enforce_constraint(self.batch.run(index))
