"""Geometries that run on tables. All share one compiled form, so a new one compiles nothing."""

from abc import abstractmethod
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.geometry.base import Geometry
from mirrorlab.geometry.numerical.curve import Curve, R
from mirrorlab.geometry.numerical.pieces import PAIRS, TooIntricateError, X
from mirrorlab.geometry.numerical.side import Side
from mirrorlab.geometry.numerical.table import Table
from mirrorlab.kernels.simd import Pack, kernel

REACH, SHORT_REACH = 1e30, 1e3
"""How far an infinite interval is followed; the second for a function that keeps oscillating."""
LEAST_ACCURACY = 1e-8


@dataclass(frozen=True, eq=False)
class Tabulated(Geometry):
    """A geometry for x in [low, high]. Past a finite bound it stays there; else x is infinite."""

    name: str
    x_of_u: Table
    x_of_z: Table
    u_of_x: Table
    z_of_x: Table
    r_of_x: Table
    low: float = field()
    high: float = field()
    accuracy: float = field()

    def __repr__(self) -> str:
        return self.name

    def regularizer(self, x: Array) -> Array:
        return self.r_of_x.value(x)

    @kernel
    def link(self, x: Pack) -> Pack:
        return self.z_of_x.value(x)

    @kernel
    def inverse_link(self, z: Pack) -> Pack:
        return self.x_of_z.value(z)

    @kernel
    def dual_slope(self, z: Pack, x: Pack) -> Pack:
        return self.x_of_z.derivatives(z)[0]

    @kernel
    def q(self, u: Pack) -> Pack:
        return self.x_of_u.value(u)

    def q_inverse(self, x: Array) -> Array:
        return self.u_of_x.value(x)

    @kernel
    def slope(self, u: Pack, x: Pack) -> Pack:
        return self.x_of_u.derivatives(u)[0]

    @kernel
    def bend(self, u: Pack, x: Pack) -> Pack:
        return self.x_of_u.derivatives(u)[1]


@lru_cache(maxsize=32)
@np.errstate(all="ignore")
def tabulate(geometry: "OneSided", low: float, high: float) -> Tabulated:
    """The geometry's tables for x in [low, high]."""
    side, margin = geometry.side, 1e-6 * (max(abs(low), abs(high)) or 1)
    if high - low < margin < np.inf:
        low, high = max(low - margin, geometry.low), min(high + margin, geometry.high)
    try:
        try:
            curve = Curve(side, low, high, REACH)
        except TooIntricateError:
            curve = Curve(side, low, high, SHORT_REACH)
        if not (accuracy := curve.accuracy()) < LEAST_ACCURACY:
            raise ValueError(f"rounding would leave errors of {accuracy:.1g} in x")
    except ValueError as error:
        interval = f"x in [{low:g}, {high:g}]"
        raise ValueError(f"geometry {geometry} cannot be used for {interval}: {error}") from None
    tables = [curve.table(*pair) for pair in (*PAIRS, (X, R))]
    return Tabulated(str(geometry), *tables, low=low, high=high, accuracy=accuracy)


class OneSided(Geometry):
    """A geometry of which one side is given. Its own methods use tables of its whole range."""

    @property
    @abstractmethod
    def side(self) -> Side: ...

    def tabulated(self, low: float, high: float) -> Tabulated:
        """The tables for [low, high], each with constants of integration that suit it."""
        super().on(low, high)
        return tabulate(self, float(low), float(high))

    def on(self, low: float, high: float) -> Geometry:
        return self.tabulated(low, high)

    @cached_property
    def whole(self) -> Tabulated:
        return self.tabulated(self.low, self.high)

    def regularizer(self, x: Array) -> Array:
        return self.whole.regularizer(x)

    def link(self, x: Pack) -> Pack:
        return self.whole.link(x)

    def inverse_link(self, z: Pack) -> Pack:
        return self.whole.inverse_link(z)

    def dual_slope(self, z: Pack, x: Pack) -> Pack:
        return self.whole.dual_slope(z, x)

    def q(self, u: Pack) -> Pack:
        return self.whole.q(u)

    def q_inverse(self, x: Array) -> Array:
        return self.whole.q_inverse(x)

    def slope(self, u: Pack, x: Pack) -> Pack:
        return self.whole.slope(u, x)

    def bend(self, u: Pack, x: Pack) -> Pack:
        return self.whole.bend(u, x)
