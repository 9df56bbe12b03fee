"""An algorithm set up for a geometry and a domain."""

from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from mirrorlab.algorithms.catalogue import rule_for
from mirrorlab.algorithms.plain_update import ParameterRun, PlainRun, PlainUpdate
from mirrorlab.algorithms.reparameterized_gd import ReparameterizedGD
from mirrorlab.algorithms.rule import Rule
from mirrorlab.algorithms.update import Frame, RuleStep, RuleUpdate
from mirrorlab.arguments import Array, array, middle_of
from mirrorlab.domains.base import Domain
from mirrorlab.domains.projections.clip import Clip, Step
from mirrorlab.domains.projections.depth import NoDepth, depths
from mirrorlab.domains.projections.unprojected import NoProjection
from mirrorlab.geometry.base import Geometry, Map
from mirrorlab.geometry.coordinates import ParameterCoordinates
from mirrorlab.geometry.numerical.tabulated import Tabulated
from mirrorlab.kernels.batch import GRADIENT, POINT, Batch
from mirrorlab.kernels.simd import is_kernel
from mirrorlab.learners.stepper import Stepper


class Setup:
    """A rule, or the name of one, on a geometry and a domain; an error if it cannot run there."""

    def __init__(self, algorithm: str | Rule, geometry: Map, domain: Domain) -> None:
        if not isinstance(geometry, Map):
            raise ValueError(f"geometry must be a geometry such as Entropy(), got {geometry!r}")
        if not isinstance(domain, Domain):
            raise ValueError(f"domain must be a domain such as Simplex(3), got {domain!r}")
        if geometry.dim not in (None, domain.dim):
            raise ValueError(f"domain must have the {geometry.dim} coordinates of q, got {domain}")
        self.name, self.rule = str(algorithm), rule_for(algorithm, geometry)
        self.geometry, self.domain = geometry, domain.within(geometry)
        self.memoryless, self.state_names = self.rule.memoryless, self.rule.state_names
        self.mapping = geometry.parameters() if isinstance(self.rule, ReparameterizedGD) else None
        """The map whose u the rule moves without a projection, unless u is one a coordinate."""
        self.seen, self.frame = self.mapping or geometry, cast(Frame | None, None)
        """The geometry that the rule is given, and how its state differs from the projection's."""
        self.projection: Clip
        if self.mapping:
            self.is_plain, self.projection = True, NoProjection.on(geometry, self.domain)
        elif isinstance(geometry, Geometry):
            self.is_plain = not (is_kernel(type(self.rule).step) and geometry.compiles)
            self.projection = self.rule.projection(geometry, self.domain)
            if not isinstance(self.projection, NoProjection):
                self.choose_geometry(geometry)
        else:
            raise ValueError(
                f'algorithm must be "ogd" or a ReparameterizedGD for {geometry}, which need not '
                f"have a mirror map; got {algorithm!r}"
            )

    def admit(self, name: str, x: Array) -> Array:
        """The points x, if the algorithm can start from them."""
        x = self.domain.admit(name, x)
        with np.errstate(divide="ignore"):
            reached = np.isfinite(self.projection.coordinates.geometry.q_inverse(x))
        if not reached.all():
            raise ValueError(
                f"{name} has the coordinate {x[~reached][0]:g}, outside {self.geometry}"
            )
        return x

    def start(self, x: ArrayLike | None = None) -> Array:
        """The first point: x if given, else the geometry's own, else the domain's centre."""
        if x is not None:
            start = self.admit("start", array("start", x, ndim=1))
            if isinstance(running := self.projection.coordinates.geometry, Tabulated):
                running.require_resolved(start)
            return start
        if (own := self.geometry.initial_point) is None:
            return self.admit("start", self.domain.centre())
        return self.admit("the start q(initial)", np.full(self.domain.dim, own))

    @cached_property
    def depth(self) -> NoDepth:
        shift = self.frame.shift if self.frame else 0.0
        return depths(self.projection, shift, self.rule.is_built_in)

    @np.errstate(divide="ignore")
    def begin(self, eta: Array, x: Array, u: Array | None = None) -> tuple[Batch, RuleUpdate]:
        """A run from x for each step size, and what steps them on their gradients.

        With a `mapping`, the u that plays x may be given, so that it is not sought again.
        """
        rule, state = self.rule, self.projection.coordinates.state(x)
        seen, frame, depth = self.seen, self.frame, self.depth.fresh()
        if not self.is_plain:
            batch = Batch.of(eta, state, x, rule.checked_state(seen, x))
            step = RuleStep.of(rule, seen, frame, len(batch.extra))
            return batch, RuleUpdate(step, self.projection, depth)
        batch, runs = Batch.of(eta, state, x), list[PlainRun]()
        for rows in batch.rows[: GRADIENT + 1, :, : batch.dim].swapaxes(0, 1):
            fields = rule, seen, frame, rows, rule.checked_state(seen, rows[POINT].copy())
            if self.mapping:
                own = seen.q_inverse(rows[POINT].copy()) if u is None else u.copy()
                runs.append(ParameterRun(*fields, own))
            else:
                runs.append(PlainRun(*fields))
        return batch, PlainUpdate(Step(), self.projection, depth, runs)

    def stepper(self, eta: Array, x: Array) -> Stepper:
        """`begin`, for a loop in Python."""
        return Stepper(*self.begin(eta, x), self.domain)

    def choose_geometry(self, geometry: Geometry) -> None:
        """Give the rule the geometry as the user wrote it, which may take NumPy."""
        coordinates = self.projection.coordinates
        if self.rule.is_built_in and not self.is_plain:
            self.seen = coordinates.geometry
            return
        x = np.array(middle_of(*self.domain.bounds))
        on_u = type(coordinates) is ParameterCoordinates
        with np.errstate(all="ignore"):
            seen = geometry.as_written(coordinates.geometry, x, on_u)
            if self.is_plain or not seen:
                self.is_plain, seen = True, geometry.in_numpy(seen, coordinates.geometry, on_u)
            self.seen, self.frame = seen, Frame.between(coordinates, seen, x)
