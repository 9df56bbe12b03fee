"""Geometries that run on tables. A formula is only data to their compiled code."""

from abc import abstractmethod
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from mirrorlab.arguments import Array, middle_of
from mirrorlab.geometry.base import Geometry
from mirrorlab.geometry.numerical.curve import Curve, R
from mirrorlab.geometry.numerical.grid import Grid
from mirrorlab.geometry.numerical.pieces import PAIRS, TooIntricateError, X
from mirrorlab.geometry.numerical.polynomial import Polynomial
from mirrorlab.geometry.numerical.side import Side
from mirrorlab.geometry.numerical.table import Table
from mirrorlab.geometry.shifted import Shifted, offset
from mirrorlab.kernels.simd import Pack, kernel
from mirrorlab.kernels.snapshot import is_users

REACHES = 1e30, 1e6, 1e3
"""How far an infinite interval is followed: less far if the function oscillates or is noisy."""
LEAST_ACCURACY = 1e-8
FORMULAS = "link", "inverse_link", "dual_slope", "q", "q_inverse", "slope", "bend", "pullback"


@dataclass(frozen=True, eq=False)
class Tabulated(Geometry):
    """A geometry for x in [low, high]. Past a finite bound it stays there; else x is infinite."""

    source: tuple[Geometry]
    """What the tables are of. In a tuple, it is no part of the compiled code."""
    low: float = field()
    high: float = field()
    accuracy: float = field()
    x_of_u: Grid | Polynomial
    x_of_z: Grid
    u_of_x: Table
    z_of_x: Table
    r_of_x: Table
    slow_q = slow_inverse_link = True

    def __repr__(self) -> str:
        return str(*self.source)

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
        return self.x_of_z.slope(z)

    @kernel
    def q(self, u: Pack) -> Pack:
        return self.x_of_u.value(u)

    def q_inverse(self, x: Array) -> Array:
        return self.u_of_x.value(x)

    @kernel
    def slope(self, u: Pack, x: Pack) -> Pack:
        return self.x_of_u.slope(u)

    @kernel
    def bend(self, u: Pack, x: Pack) -> Pack:
        return self.x_of_u.bend(u)

    def require_resolved(self, start: Array) -> None:
        """Refuse a start between a pole of the link and the last piece. It would leave too soon."""
        ends, found = np.array([self.low, self.high]), self.inverse_link(self.link(start))
        for pole in ends[np.isinf(self.link(ends)) & np.isfinite(ends)]:
            if (is_lost := np.abs(found - start) > 0.01 * np.abs(start - pole)).any():
                raise ValueError(
                    f"start has the coordinate {start[is_lost][0]}, which is nearer to {pole:g} "
                    f"than the tables of {self} reach"
                )


@lru_cache(maxsize=32)
@np.errstate(all="ignore")
def tabulate(geometry: "OneSided", low: float, high: float) -> Tabulated:
    """The geometry's tables for x in [low, high]."""
    side, margin = geometry.side, 1e-6 * (max(abs(low), abs(high)) or 1)
    if high - low < margin < np.inf:
        low, high = max(low - margin, geometry.low), min(high + margin, geometry.high)
    for reach in REACHES:
        try:
            curve = Curve(side, low, high, reach)
            break
        except ValueError as error:
            may_shorten = np.isinf(high - low) and reach != REACHES[-1]
            if not (may_shorten and isinstance(error, TooIntricateError)):
                raise refusal(geometry, low, high, str(error)) from None
    x_of_u, x_of_z, *others = (curve.table(*pair) for pair in (*PAIRS, (X, R)))
    grids = Grid.of(x_of_u), Grid.of(x_of_z)  # Only these two are looked up in every round.
    return Tabulated((geometry,), low, high, curve.accuracy(), *grids, *others)


def refusal(geometry: Geometry, low: float, high: float, cause: str) -> ValueError:
    return ValueError(f"geometry {geometry} cannot be used for x in [{low:g}, {high:g}]: {cause}")


class OneSided(Geometry):
    """A geometry of which one side is given. Its own methods use tables of its whole range."""

    @property
    @abstractmethod
    def side(self) -> Side: ...

    def __getstate__(self) -> dict[str, object]:
        """Without what is cached."""
        return {k: v for k, v in vars(self).items() if k not in ("side", "full_tables")}

    def tabulated(self, low: float, high: float) -> Tabulated:
        """The tables for [low, high], each with constants of integration that suit it."""
        self.require_range(low, high)
        tables = tabulate(self, float(low), float(high))
        if not tables.accuracy < LEAST_ACCURACY:
            raise refusal(self, low, high, f"rounding would move x by {tables.accuracy:.1g}")
        if not self.compiles:
            self.require_agreement(tables)
        return tables

    def on(self, low: float, high: float) -> Geometry:
        return self.tabulated(low, high)

    @property
    def compiles(self) -> bool:  # type: ignore[override]
        """A subclass's own formulas are in no table, so its steps run in NumPy."""
        return not any(is_users(getattr(self, name)) for name in FORMULAS)

    def require_agreement(self, tables: Tabulated) -> None:
        """Refuse a subclass whose points are not those of its tables, which project them."""
        middle = middle_of(tables.low, tables.high)
        reach = min(tables.high - middle, middle - tables.low, 1 + abs(middle))
        x = middle + reach * np.linspace(-0.9, 0.9, 9)
        for point, state in ("q", "q_inverse"), ("inverse_link", "link"):
            own = getattr(self, state)(x)
            moved = getattr(tables, point)(own - own[4] + getattr(tables, state)(x[4:5]))
            if not np.allclose([moved, getattr(self, point)(own)], x, 1e-6, 1e-6 * reach):
                cause = f"its {point} or {state} does not fit its link and dual_slope"
                raise refusal(self, tables.low, tables.high, cause)

    def as_written(self, running: Geometry, x: Array, on_u: bool) -> Geometry | None:
        if isinstance(running, Tabulated):  # Its tables end with the domain.
            try:
                if np.isnan(self.covered([running.low, running.high])).any():
                    return None
            except ValueError:
                return None
            running = self.full_tables
        state = float((running.q_inverse if on_u else running.link)(x))
        sign, own = self.written_state(x, on_u) or (1.0, state)
        if not (shift := offset(own, state)) and sign == 1:
            return running
        return Shifted(running, float(sign), shift * on_u, shift * (not on_u))

    def written_state(self, x: Array, on_u: bool) -> tuple[float, float] | None:
        """The sign of dx/du and that sign times u, or 1 and R′(x). None if any constant will do."""
        return 1.0, float((self.q_inverse if on_u else self.link)(x))

    def in_numpy(self, written: Geometry | None, running: Geometry, on_u: bool) -> Geometry:
        return (written or running) if self.compiles else self

    @cached_property
    def full_tables(self) -> Tabulated:
        return tabulate(self, self.low, self.high)

    @cached_property
    def accuracy(self) -> float:  # type: ignore[override]
        return self.full_tables.accuracy

    def covered(self, x: Pack) -> Array:
        """x, with NaN in place of any number that the tables do not reach."""
        table = self.full_tables.z_of_x
        x = np.asarray(x, dtype=float)
        return np.where((x >= table.low) & (x <= table.high) | np.isinf(x), x, np.nan)

    def regularizer(self, x: Array) -> Array:
        return self.full_tables.regularizer(self.covered(x))

    def link(self, x: Pack) -> Pack:
        return self.full_tables.link(self.covered(x))

    def inverse_link(self, z: Pack) -> Pack:
        return self.full_tables.inverse_link(np.asarray(z))

    def dual_slope(self, z: Pack, x: Pack) -> Pack:
        return self.full_tables.dual_slope(np.asarray(z), x)

    def q(self, u: Pack) -> Pack:
        return self.full_tables.q(np.asarray(u))

    def q_inverse(self, x: Array) -> Array:
        return self.full_tables.q_inverse(self.covered(x))

    def slope(self, u: Pack, x: Pack) -> Pack:
        return self.full_tables.slope(np.asarray(u), x)

    def bend(self, u: Pack, x: Pack) -> Pack:
        return self.full_tables.bend(np.asarray(u), x)
