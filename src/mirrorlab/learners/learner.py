"""An algorithm set up for a geometry and a domain, and its single step."""

import numpy as np
from numpy.typing import ArrayLike

from mirrorlab.arguments import Array, array
from mirrorlab.domains.base import Domain
from mirrorlab.domains.projections.choose import projection
from mirrorlab.domains.projections.update import Update
from mirrorlab.geometry.base import Geometry
from mirrorlab.geometry.charts import CHARTS
from mirrorlab.kernels.batch import Batch
from mirrorlab.kernels.program import Program


class DivergenceError(ValueError):
    """A point or a loss is no longer a finite number."""

    @classmethod
    def at(cls, t: int, eta: float) -> "DivergenceError":
        return cls(
            f"the run with eta = {eta:g} diverged at round {t}: its point or its loss is not finite"
        )


class Learner:
    """Algorithm 1, "omd", or Algorithm 2, "ogd"."""

    def __init__(self, algorithm: str, geometry: Geometry, domain: Domain) -> None:
        if not isinstance(algorithm, str) or algorithm not in CHARTS:
            raise ValueError(f'algorithm must be "omd" or "ogd", got {algorithm!r}')
        if not isinstance(geometry, Geometry):
            raise ValueError(f"geometry must be a geometry such as Entropy(), got {geometry!r}")
        if not isinstance(domain, Domain):
            raise ValueError(f"domain must be a domain such as Simplex(3), got {domain!r}")
        self.geometry, self.domain = geometry, domain.within(geometry)
        self.projection = projection(algorithm, geometry, self.domain)

    def admit(self, name: str, x: Array) -> Array:
        """The points x, if the algorithm can start from them."""
        x = self.domain.admit(name, x)
        with np.errstate(divide="ignore"):
            reached = np.isfinite(self.projection.chart.geometry.q_inverse(x))
        if not reached.all():
            raise ValueError(
                f"{name} has the coordinate {x[~reached][0]:g}, outside {self.geometry}"
            )
        return x

    def update(self, eta: Array, x: Array) -> tuple[Batch, Program]:
        """A run from x for each step size, and the program that steps them on their gradients."""
        with np.errstate(divide="ignore"):
            batch = Batch.of(eta, self.projection.chart.state(x), x)
        return batch, Program(Update(self.projection, batch))


def step_sizes(eta: ArrayLike) -> Array:
    """One positive step size, or a list of them."""
    checked = array("eta", eta, ndim=(0, 1))
    if checked.min() <= 0:
        raise ValueError(f"eta must be positive, got {checked.min():g}")
    return checked


def step(
    algorithm: str,
    geometry: Geometry,
    domain: Domain,
    x: ArrayLike,
    gradient: ArrayLike,
    eta: ArrayLike,
) -> Array:
    """The point after x, for g = ∇f(x).

    "omd" gives the argmin over K of η·g·y + D_R(y‖x). "ogd" gives q of the point of q⁻¹(K) nearest
    to u − η·q′(u)⊙g. Rows of `x` and `gradient` and a list of step sizes make a step each.

    >>> from mirrorlab import Entropy, Simplex
    >>> step("omd", Entropy(), Simplex(2), [0.5, 0.5], [np.log(3), 0], eta=1).round(12)
    array([0.25, 0.75])
    """
    learner = Learner(algorithm, geometry, domain)
    x = learner.admit("x", array("x", x, ndim=(1, 2)))
    gradient, eta = array("gradient", gradient, ndim=(1, 2)), step_sizes(eta)
    counts = {*x.shape[:-1], *gradient.shape[:-1], *eta.shape}
    if gradient.shape[-1] != domain.dim or len(counts) > 1:
        raise ValueError(
            "gradient, x and eta do not fit: "
            f"their shapes are {gradient.shape}, {x.shape} and {eta.shape}"
        )
    batch, update = learner.update(np.broadcast_to(eta, max(counts, default=1)), x)
    batch.gradient[:, : domain.dim] = gradient
    update()
    points = np.clip(batch.point[:, : domain.dim], *learner.domain.bounds)
    if not np.isfinite(points).all():
        raise DivergenceError("the step diverged: it leaves the finite numbers. Lower eta")
    return points if counts else points[0]
