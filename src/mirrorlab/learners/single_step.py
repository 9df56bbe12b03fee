"""One step on one point, for callers who take many in a loop of their own.

Checking the arguments in NumPy and laying out a program cost far more than the step. So the program
is kept, and the checks are compiled. Whatever is not plainly valid is declined, and left to `step`.
"""

from collections.abc import Hashable
from contextvars import copy_context
from functools import lru_cache
from typing import TypeGuard

import numpy as np
from numpy.typing import ArrayLike

from mirrorlab.algorithms.rule import Rule
from mirrorlab.arguments import Array, array
from mirrorlab.domains.base import SLACK, Domain
from mirrorlab.domains.projections.region import Region
from mirrorlab.geometry.base import Map
from mirrorlab.kernels.batch import Batch, packs
from mirrorlab.kernels.program import Program
from mirrorlab.kernels.simd import every, kernel, kernel_class, load, spread, store
from mirrorlab.kernels.snapshot import Reader
from mirrorlab.kernels.structs import fingerprint, flatten
from mirrorlab.learners.errors import DivergenceError, refuse_round
from mirrorlab.learners.setup import Setup
from mirrorlab.learners.step_sizes import constant_sizes
from mirrorlab.learners.stepper import Stepper

MOST_COORDINATES = 10**4
"""Beyond this there is little to gain, and much memory to keep."""


def is_short_vector(value: object) -> TypeGuard[Array]:
    if type(value) is not np.ndarray:
        return False
    return value.ndim == 1 and value.dtype == float and len(value) <= MOST_COORDINATES


@kernel_class
class Admission:
    """Checks the arguments that were written to a batch of one run, and makes it a fresh one."""

    batch: Batch
    region: Region
    """The points that are admitted unchanged."""
    is_valid: Array

    @kernel
    def execute(self, _: int) -> None:
        run = self.batch.run(0)
        is_valid = 0.0 < run.eta < np.inf and self.region.contains(run)
        for i in packs(run.dim):
            is_valid &= every(np.abs(load(run.gradient, i)) < np.inf)
            store(run.depth, i, spread(0.0))
        self.is_valid[0] = is_valid


class SingleStep:
    """A batch of one run with a memoryless update, used again and again by one thread at a time."""

    def __init__(self, setup: Setup, stepper: Stepper) -> None:
        self.stepper, batch, coordinates = stepper, stepper.batch, setup.projection.coordinates
        ends = np.array(setup.domain.bounds)
        with np.errstate(all="ignore"):
            is_open = ~np.isfinite(ends + coordinates.geometry.q_inverse(ends))
            self.quietly = copy_context().run  # A kept context is cheaper than a new `errstate`.
        low, high = np.where(is_open, np.nextafter(ends, ends[::-1]), ends)
        region = Region.of(low, high, setup.domain.constraint, SLACK / 2)
        self.is_valid, self.eta, self.state_of = stepper.is_valid, batch.eta, coordinates.state
        self.admit = Program(Admission(batch, region, self.is_valid))
        self.sources = Reader()
        """The code that the update and its bounds were made from, which a notebook may patch."""
        for origin in flatten(stepper.update).layout.origins():
            self.sources.include(origin.reader)
        q_inverse = self.sources.attribute(type(coordinates.geometry), "q_inverse")
        self.sources.attribute(q_inverse, "__code__")
        self.state, self.point, self.gradient, self.next = (
            rows[0, : batch.dim]
            for rows in (batch.state, batch.point, batch.gradient, stepper.points)
        )

    def __call__(self, x: Array, gradient: Array, eta: float) -> Array | None:
        """The next point, or None if it declines."""
        if not (len(x) == len(gradient) == len(self.point) and self.sources.is_current()):
            return None
        self.point[:], self.gradient[:], self.eta[0] = x, gradient, eta
        self.admit()
        if not self.is_valid.item():
            return None
        self.state[:] = self.quietly(self.state_of, self.point)
        self.stepper.program(1)
        return self.next.copy() if self.is_valid.item() else None


@lru_cache(maxsize=32)
def idle_steps(*setting: Hashable) -> list[SingleStep]:
    """Those that no thread is using, for an algorithm, a geometry, a domain and their code."""
    return []


def step(
    algorithm: str | Rule,
    geometry: Map,
    domain: Domain,
    x: ArrayLike,
    gradient: ArrayLike,
    eta: ArrayLike,
) -> Array:
    """The point after x, for g = ∇f(x).

    "omd" gives the argmin over K of η·g·y + D_R(y‖x). "ogd" gives q of the point of q⁻¹(K) nearest
    to u − η·q′(u)⊙g. A rule with a state of its own takes the first step of a run from x. Rows of
    `x` and `gradient` and a list of step sizes make a step each.

    >>> from mirrorlab import Entropy, Simplex
    >>> step("omd", Entropy(), Simplex(2), [0.5, 0.5], [np.log(3), 0], eta=1).round(12)
    array([0.25, 0.75])
    """
    idle = None
    if is_short_vector(x) and is_short_vector(gradient) and isinstance(eta, (float, int)):
        try:
            code = fingerprint(algorithm), fingerprint(geometry)
            single = (idle := idle_steps(algorithm, geometry, domain, code)).pop()
        except (TypeError, IndexError):  # An argument cannot be hashed, or no step is idle.
            pass
        else:
            if (point := single(x, gradient, eta)) is not None:
                idle.append(single)
                return point
    setup = Setup(algorithm, geometry, domain)
    x = setup.admit("x", array("x", x, ndim=(1, 2)))
    gradient, eta = array("gradient", gradient, ndim=(1, 2)), constant_sizes(eta)
    counts = {*x.shape[:-1], *gradient.shape[:-1], *eta.shape}
    if gradient.shape[-1] != domain.dim or len(counts) > 1:
        raise ValueError(
            "gradient, x and eta do not fit: "
            f"their shapes are {gradient.shape}, {x.shape} and {eta.shape}"
        )
    stepper = setup.stepper(np.broadcast_to(eta, max(counts, default=1)), x)
    stepper.gradients[:] = gradient
    if not stepper.attempt():
        if not np.isfinite(stepper.batch.point[:, : domain.dim]).all():
            raise DivergenceError("the step diverged: it leaves the finite numbers. Lower eta")
        refuse_round(setup.domain, stepper.batch, 2)
    points = stepper.points.copy()
    if idle is not None and setup.memoryless and not setup.is_plain:
        idle.append(SingleStep(setup, stepper))
    return points if counts else points[0]
