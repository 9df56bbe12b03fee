"""Which projection serves a kind of coordinates, a geometry and a domain, or why none does."""

from collections.abc import Hashable
from functools import lru_cache

import numpy as np

from mirrorlab.domains.base import Domain
from mirrorlab.domains.projections.clip import Clip, TwoPassClip
from mirrorlab.domains.projections.curved import NEARLY_FLAT, CurvedSearch, LogarithmicSearch
from mirrorlab.domains.projections.flat import FlatSearch
from mirrorlab.domains.projections.radial import Radial
from mirrorlab.domains.projections.rescale import ParameterRescale, Rescale
from mirrorlab.geometry.base import Geometry
from mirrorlab.geometry.coordinates import Coordinates, DualCoordinates
from mirrorlab.geometry.entropy import Entropy
from mirrorlab.geometry.euclidean import Euclidean
from mirrorlab.kernels.snapshot import snapshot
from mirrorlab.kernels.structs import fingerprint

CONVEXITY_SAMPLES = 2000


def projection(
    kind: type[Coordinates], geometry: Geometry, domain: Domain, may_defer: bool = False
) -> Clip:
    """The exact projection: Bregman in dual coordinates, and Euclidean in the parameters.

    It `may_defer` rescaling the entropy's state if the steps commute with that.
    """
    code = snapshot(type(geometry)), getattr(geometry.q_inverse, "__code__", None)
    return chosen(kind, geometry, domain, may_defer, (code, fingerprint(geometry)))


@lru_cache(maxsize=256)
@np.errstate(divide="ignore", invalid="ignore")
def chosen(
    kind: type[Coordinates], geometry: Geometry, domain: Domain, may_defer: bool, code: Hashable
) -> Clip:
    """`code` is here for the cache: an edit to the geometry's formulas moves the bounds."""
    least, greatest = domain.bounds
    coordinates = kind(geometry.on(least, greatest))

    def state(x: float) -> float:
        return float(coordinates.state(np.float64(x)))

    low, high, rule = state(least), state(greatest), domain.constraint
    if rule is None or domain.dim == 1 or greatest - least < 1e-15 * greatest:
        return (TwoPassClip if coordinates.is_slow else Clip)(coordinates, low, high)
    is_entropy, is_dual = type(coordinates.geometry) is Entropy, kind is DualCoordinates
    if rule.p == 1 and is_entropy:
        defers = may_defer and rule.equality and least == 0
        rescale = Rescale if is_dual else ParameterRescale
        return rescale(coordinates, low, high, least, rule.equality, defers)
    if rule.p == 2 and least == -greatest and type(coordinates.geometry) is Euclidean:
        return Radial(coordinates, low, high)

    origin = state(0.0) if least < 0 else -np.inf
    x = np.linspace(least, greatest, CONVEXITY_SAMPLES)
    x = x[x != 0]
    normal = np.sign(x) * rule.terms(np.abs(x))[1] * coordinates.rates(coordinates.state(x), x)[1]
    rounding = 1e-10 * np.abs(normal).max()
    if np.ptp(np.abs(normal)) <= rounding:
        overshoot = state(rule.level / domain.dim) - high if rule.equality else -np.inf
        return FlatSearch(coordinates, low, high, rule, origin, overshoot)

    refusal = (
        f"OGD with geometry {geometry} is not supported on {domain}: K′ = q⁻¹(K) is not convex"
    )
    if rule.equality:
        raise ValueError(f"{refusal}, as Σq(uᵢ) = 1 is a curved surface. Use FilledSimplex")
    if (dents := np.diff(normal) < -rounding).any():
        raise ValueError(
            f"{refusal}, as |q(u)|^{rule.p:g} is concave at x = {x[dents.argmax()]:.3g}"
        )
    fields = coordinates, low, high, rule, origin, float(np.abs(normal).max())
    if is_entropy and least == 0 and rule.p < NEARLY_FLAT:
        return LogarithmicSearch(*fields, is_dual)
    return CurvedSearch(*fields)
