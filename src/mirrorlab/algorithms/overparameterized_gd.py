"""Gradient descent on all the parameters of a map such as x = u·v, without a projection.

    Input: for each coordinate, initial parameters w₁ = (u₁, v₁, …)
    for t = 1, …, T do
        Predict xₜ = q(wₜ), coordinate by coordinate
        Observe g = ∇fₜ(xₜ)
        Update  wₜ₊₁ = wₜ − η·g·∇q(wₜ)

The state is x, and one vector for each parameter.
"""

from dataclasses import dataclass

from mirrorlab.algorithms.rule import Rule
from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain
from mirrorlab.domains.projections.unprojected import NoProjection
from mirrorlab.formulas.calculus import derivative
from mirrorlab.formulas.compiled import Compiled, compile_expressions
from mirrorlab.formulas.expression import apply
from mirrorlab.geometry.base import Geometry
from mirrorlab.geometry.overparameterized import Overparameterized
from mirrorlab.kernels.simd import Pack, kernel


@dataclass(frozen=True)
class OverparameterizedGD(Rule):
    """What "ogd" names for a geometry with `initial` parameters."""

    names: tuple[str, ...]
    q: Compiled
    descend: Compiled
    """(η·g, w) ↦ w − η·g·∇q(w)."""

    @classmethod
    def of(cls, geometry: Geometry) -> "OverparameterizedGD":
        assert isinstance(geometry, Overparameterized)
        q, names = geometry.expression, tuple(name for name, _ in geometry.initial)
        moved = [apply("-", w, apply("*", "η·g", derivative(q, w))) for w in names]
        descend = compile_expressions(moved, ["η·g", *names])
        return cls(names, compile_expressions([q], names), descend)

    @kernel
    def step(
        self, geometry: Geometry, z: Pack, x: Pack, g: Pack, eta: float, *w: Pack
    ) -> tuple[Pack, ...]:
        moved = self.descend.at((eta * g, *w))
        return self.q.at(moved) + moved

    def projection(self, geometry: Geometry, domain: Domain) -> NoProjection:
        return NoProjection.on(geometry, domain)

    def initial_state(self, geometry: Geometry, x: Array) -> tuple[Array, ...]:
        assert isinstance(geometry, Overparameterized)
        return tuple(geometry.parameters().q_inverse(x))

    @property
    def state_names(self) -> tuple[str, ...]:
        return self.names
