"""Applies a rule to every run of a batch, in compiled code."""

import numpy as np

from mirrorlab.algorithms.rule import Rule
from mirrorlab.arguments import Array
from mirrorlab.domains.projections.clip import Clip, Step
from mirrorlab.domains.projections.depth import NoDepth
from mirrorlab.geometry import shifted
from mirrorlab.geometry.base import Geometry, Map
from mirrorlab.geometry.coordinates import Coordinates, DualCoordinates
from mirrorlab.kernels.batch import Batch, Run
from mirrorlab.kernels.simd import (
    Pack,
    can_interleave,
    fetch_announced,
    inside,
    kernel,
    kernel_class,
    load,
    offset,
    spread,
    store,
)
from mirrorlab.kernels.structs import flatten


@kernel_class
class Update:
    """The half of a round that follows the loss. This one leaves the runs as they are."""

    def can_interleave(self) -> bool:
        return False

    @kernel
    def execute(self, batch: Batch, t: int) -> None:
        """Step the batch on the gradients of round t."""

    @kernel
    def is_feasible(self, batch: Batch) -> bool:
        """Whether every run's point is in the domain."""
        return True


@kernel_class
class RuleUpdate(Update):
    """A rule's step, and then its projection."""

    step: Step
    projection: Clip
    depth: NoDepth

    def can_interleave(self) -> bool:
        """A user's formula that takes words from `simd` may count on lanes being coordinates."""
        origins = flatten(self.step).layout.origins()
        if any(origin.reader.reads_simd and origin.has_users_kernel for origin in origins):
            return False
        return can_interleave(self.projection.enforce_bounds, self.projection.enforce_constraint)

    @kernel
    def execute(self, batch: Batch, t: int) -> None:
        for index in range(batch.size()):
            self.projection.enforce_bounds(batch.run(index), self.step)
        # Apart, so that the processor overlaps the runs instead of waiting on each one's sums.
        for index in range(batch.size()):
            self.projection.enforce_constraint(batch.run(index))
        self.depth.follow(batch, t)

    @kernel
    def is_feasible(self, batch: Batch) -> bool:
        return self.projection.is_feasible(batch)


@kernel_class
class Frame:
    """The state as a rule sees it is sign·(z + shift), for the projection's z."""

    sign: float
    shift: float

    @classmethod
    def between(cls, running: Coordinates, seen: Geometry, x: Array) -> "Frame | None":
        """From the states of one point x, or None if they are the same."""
        state = type(running)(seen).state(x)
        sign = 1.0 if isinstance(running, DualCoordinates) or seen.slope(state, x) >= 0 else -1.0
        shift = shifted.offset(sign * float(state), float(running.state(x)))
        return cls(sign, shift) if shift or sign < 0 else None

    @kernel
    def outer(self, z: Pack) -> Pack:
        return self.sign * (z + self.shift)

    @kernel
    def inner(self, seen: Pack) -> Pack:
        return self.sign * seen - self.shift


@kernel_class
class RuleCall:
    rule: Rule
    geometry: Map

    @kernel
    def moved(self, run: Run, i: int, z: Pack, kept: tuple[Pack, ...]) -> tuple[Pack, ...]:
        """The next values of z and of what is `kept`, which are packs at i."""
        x, g = load(run.point, i), load(run.gradient, i)
        returned = self.rule.step(self.geometry, z, x, g, spread(run.eta), *kept)
        return (returned,) if len(kept) == 0 else returned


@kernel_class
class Remembering:
    """Hands a call one more of the run's vectors. A tuple's length is part of its type."""

    call: "Call"

    @kernel
    def moved(self, run: Run, i: int, z: Pack, kept: tuple[Pack, ...]) -> tuple[Pack, ...]:
        vector = offset(run.extra, len(kept) * run.spacing)
        returned = self.call.moved(run, i, z, (*kept, load(vector, i)))
        store(vector, i, returned[-1])
        return returned[:-1]


@kernel_class
class Framed:
    call: "Call"
    frame: Frame

    @kernel
    def moved(self, run: Run, i: int, z: Pack, kept: tuple[Pack, ...]) -> tuple[Pack, ...]:
        (seen,) = self.call.moved(run, i, self.frame.outer(z), kept)
        return (self.frame.inner(seen),)


Call = RuleCall | Remembering | Framed


@kernel_class
class RuleStep(Step):
    call: Call

    @classmethod
    def of(cls, rule: Rule, geometry: Map, frame: Frame | None, vectors: int) -> "RuleStep":
        """The step of a rule that keeps so many vectors."""
        call: Call = RuleCall(rule, geometry)
        for _ in range(vectors):
            call = Remembering(call)
        return cls(Framed(call, frame) if frame else call)

    @kernel
    def unprojected(self, run: Run, i: int) -> Pack:
        fetch_announced(run.upcoming, i, run.dim)
        z = load(run.state, i)
        (moved,) = self.call.moved(run, i, z, ())
        # The padding's gradient is 0, by which a rule may divide.
        return np.where(inside(i, run.dim), moved, z)
