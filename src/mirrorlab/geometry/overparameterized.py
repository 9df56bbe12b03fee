"""The geometry of a map with several parameters for each coordinate, such as x = u·v."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.formulas.expression import Expression
from mirrorlab.formulas.flow_line import FlowLine, Start
from mirrorlab.geometry.base import Geometry, Map
from mirrorlab.geometry.numerical.recognition import matching_built_in
from mirrorlab.geometry.numerical.side import Side
from mirrorlab.geometry.numerical.tabulated import OneSided

flow_line_of = lru_cache(maxsize=64)(FlowLine)


@dataclass(frozen=True)
class Overparameterized(OneSided):
    """The regularizer that a start implies: 1/R″ = |∇q|² along the flow line through it.

    Gradient descent and `pullback` take all the parameters. The methods `q`, `slope` and `bend`
    describe x as a function of the line's arc length, and `low` and `high` are the ends of x on it.
    """

    expression: Expression
    initial: Start
    description: str = field(compare=False)

    def __post_init__(self) -> None:
        try:
            low, high = self.line.bounds
        except ValueError as error:
            raise ValueError(f"formula {self} gives no geometry: {error}") from None
        vars(self).update(low=low, high=high, initial_point=float(self.line.point(0.0)))

    def __repr__(self) -> str:
        return self.description

    @property
    def line(self) -> FlowLine:
        return flow_line_of(self.expression, self.initial)

    @property
    def side(self) -> Side:
        return Side(False, self.line.point, self.line.slope, self.line.span, self.line.bounds)

    def parameters(self) -> "Layers":
        return Layers(self)

    def pullback(self, u: Array, g: Array) -> Array:
        return self.parameters().pullback(np.asarray(u, dtype=float), g)

    def written_state(self, x: Array, on_u: bool) -> None:
        return None

    def require_followed(self, low: float, high: float) -> None:
        """Refuse a finite x beyond where an endless line was followed."""
        reached = self.line.point(self.line.span)
        for x, last, end in zip((low, high), reached, (self.low, self.high), strict=True):
            if np.isinf(end) and np.isfinite(x) and (x - last) * np.sign(end) > 0:
                raise ValueError(
                    f"the flow line of {self} could be followed only to x = {last:.4g}, "
                    f"and not to {x:g}"
                )

    def on(self, low: float, high: float) -> Geometry:
        self.require_followed(low, high)
        tables = self.tabulated(low, high)
        return matching_built_in(self.side, tables) or tables


class Layers(Map):
    """The map itself. Its u has a row for each name in `initial`, and a column a coordinate."""

    def __init__(self, geometry: Overparameterized) -> None:
        self.geometry, self.line = geometry, geometry.line
        self.rows = range(len(geometry.initial))

    def q(self, u: Array) -> Array:
        return self.line.q.listed(*map(u.__getitem__, self.rows))[0]

    def q_inverse(self, x: Array) -> Array:
        """The parameters on the flow line that play x."""
        geometry = self.geometry
        if (ends := x[(x <= geometry.low) | (x >= geometry.high)]).size:
            raise ValueError(
                f"gradient descent cannot start at x = {ends[0]:g}, where the flow line of "
                f"{geometry} ends"
            )
        geometry.require_followed(x.min(), x.max())
        values, places = np.unique(x, return_inverse=True)
        s = np.zeros(len(values))
        if (moved := values != geometry.initial_point).any():
            s[moved] = geometry.side.parameter(values[moved])
        return self.line.parameters(s).take(places, axis=1)

    def slope(self, u: Array, x: Array | None = None) -> Array:
        """∇q of each coordinate, in the shape of u."""
        return self.line.gradient(*u)

    def pullback(self, u: Array, g: Array) -> Array:
        slopes = self.line.gradient.listed(*map(u.__getitem__, self.rows))
        pulled = np.empty(u.shape)
        for row in self.rows:
            np.multiply(slopes[row], g, pulled[row])
        return pulled

    def named(self, u: Array) -> dict[str, Array]:
        return {name: row for (name, _), row in zip(self.geometry.initial, u, strict=True)}
