"""Geometries from a formula for q or for the link."""

from collections import abc
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from mirrorlab.arguments import Array, number
from mirrorlab.formulas.branch import Branch
from mirrorlab.formulas.calculus import derivative
from mirrorlab.formulas.expression import (
    Evaluator,
    Expression,
    apply,
    function_of,
    substitute,
    variables_of,
)
from mirrorlab.formulas.mapping import Mapping
from mirrorlab.formulas.parser import Parameters, parse
from mirrorlab.geometry.base import Geometry
from mirrorlab.geometry.numerical.polynomial import Polynomial
from mirrorlab.geometry.numerical.recognition import matching_built_in
from mirrorlab.geometry.numerical.side import Side
from mirrorlab.geometry.numerical.tabulated import OneSided
from mirrorlab.geometry.overparameterized import Overparameterized
from mirrorlab.geometry.shifted import Shifted

EVERYWHERE = (-np.inf, np.inf)
MOST_PARAMETERS = 8
branch_of = lru_cache(maxsize=64)(Branch)


@dataclass(frozen=True)
class Formula(OneSided):
    """q as an expression in u, or the link as one in x. A decreasing q is run as q(−u)."""

    expression: Expression
    variable: str
    within: tuple[float, float]
    description: str = field(compare=False)

    def __post_init__(self) -> None:
        try:
            ends = self.branch.ends
            if self.variable == "x" and self.branch.sign < 0:
                x = self.branch.base_point
                raise ValueError(f"it decreases at x = {x:.4g}, so its regularizer is not convex")
        except ValueError as error:
            raise ValueError(f"formula {self} gives no geometry: {error}") from None
        low, high = sorted(end.limit if self.variable == "x" else end.value for end in ends)
        vars(self).update(low=float(low), high=float(high))

    def __repr__(self) -> str:
        return self.description

    @property
    def branch(self) -> Branch:
        return branch_of(self.expression, self.variable, self.within)

    @property
    def rising(self) -> Expression:
        return substitute(
            self.expression, self.variable, apply("*", self.branch.sign, self.variable)
        )

    @cached_property
    def side(self) -> Side:
        t, sign, rising = self.variable, self.branch.sign, self.rising
        first, last = sorted(sign * end.place + 0.0 for end in self.branch.ends)
        functions = function_of(t, rising), function_of(t, derivative(rising, t))
        breakpoints = tuple(sign * place for place in self.branch.breakpoints)
        return Side(t == "x", *functions, (first, last), (self.low, self.high), breakpoints)

    def written_state(self, x: Array, on_u: bool) -> tuple[float, float] | None:
        if on_u == self.side.is_link:
            return None
        return self.branch.sign, (self.side.parameter if on_u else self.side.function)(x).item()

    def in_numpy(self, written: Geometry | None, running: Geometry, on_u: bool) -> Geometry:
        if self.side.is_link or not on_u:
            return written or running
        sign, q, slope = self.branch.sign, self.expression, derivative(self.expression, "u")
        parts = (written, 1.0) if written else (running, sign)
        return Evaluated(*parts, 0.0, 0.0, Evaluator([q], ["u"]), Evaluator([slope], ["u"]))

    def on(self, low: float, high: float) -> Geometry:
        """The built-in geometry that the formula equals on [low, high], or else its tables.

        In those, a polynomial q stands for its own table.
        """
        if low < self.low or high > self.high:
            end = self.branch.ends[:: int(self.branch.sign)][low >= self.low]
            cause = f": at {self.variable} = {end.limit:.6g} {end.cause}" if end.cause else ""
            raise ValueError(
                f"the domain has coordinates in [{low:g}, {high:g}], but geometry {self} "
                f"covers only x in [{self.low:g}, {self.high:g}]{cause}"
            )
        tables = self.tabulated(low, high)
        if built_in := matching_built_in(self.side, tables):
            return built_in
        q = not self.side.is_link and Polynomial.of(self.rising, self.side, tables.x_of_u.table)
        return replace(tables, x_of_u=q) if q else tables


@dataclass(frozen=True)
class Evaluated(Shifted):
    """Takes q and q′ from the formula itself, which in NumPy is quicker than its tables."""

    function: Evaluator
    derivative: Evaluator

    def q(self, u: Array) -> Array:
        return self.function(u)[0]

    def slope(self, u: Array, x: Array) -> Array:
        return self.derivative(u)[0]

    def pullback(self, u: Array, g: Array) -> Array:
        return g * self.derivative.listed(u)[0]


def describe(name: str, formula: str, parameters: Parameters) -> str:
    values = [f"{key} = {float(value):g}" for key, value in sorted(parameters.items())]
    return ", ".join([f"{name} = {' '.join(formula.split())}", *values])


def interval(name: str, ends: abc.Sequence[float]) -> tuple[float, float]:
    """Two rising numbers, which may be infinite."""
    try:
        low, high = map(float, [] if isinstance(ends, str) else ends)
    except (TypeError, ValueError):
        low = high = np.nan
    if not low < high:
        raise ValueError(f"{name} must be two numbers, the lower first; got {ends!r}")
    return low, high


def from_reparameterization(
    formula: str,
    u_range: tuple[float, float] | None = None,
    initial: Parameters | None = None,
    **parameters: float | str,
) -> OneSided:
    """The geometry of x = q(u), with the link R′(q(u)) = ∫du/q′(u) of Theorem 7.

    Of several monotone branches it takes the one in `u_range`, by default the one with u = 1.
    With `initial`, such as {"u": 1, "v": 0.5} for "u*v", each coordinate has all those parameters.

    >>> float(from_reparameterization("sinh(u)").link(1.0).round(12))  # The link is arctan.
    0.785398163397
    """
    if initial is None:
        return one_parameter(formula, u_range, parameters)
    if u_range is not None:
        raise ValueError("give u_range or initial, not both: initial chooses the branch")
    if not isinstance(initial, abc.Mapping) or not 0 < len(initial) <= MOST_PARAMETERS:
        raise ValueError(
            f"initial must give 1 to {MOST_PARAMETERS} parameters their values, as "
            f'{{"u": 1, "v": 0.5}} does; got {initial!r}'
        )
    start = {name: number(f"initial {name}", initial[name]) for name in initial}
    mapping = Mapping([formula], list(start), parameters)
    for name in sorted(start.keys() - variables_of(mapping.expressions[0]), key=str):
        raise ValueError(f"initial names {name!r}, on which {formula} does not depend")
    mapping.require_regular(np.array([*start.values()]))
    place = ", ".join(f"{name} = {value:g}" for name, value in start.items())
    description = f"{describe('q', formula, parameters)}, from {place}"
    return Overparameterized(mapping.expressions[0], tuple(start.items()), description)


def one_parameter(
    formula: str, u_range: tuple[float, float] | None, parameters: Parameters
) -> Formula:
    advice = 'For several variables give initial, such as {{"u": 1, "v": 0.5}}'
    (expression,) = parse([formula], ["u"], parameters, advice=advice)
    within = EVERYWHERE if u_range is None else interval("u_range", u_range)
    branch = "" if u_range is None else f", u in [{within[0]:g}, {within[1]:g}]"
    return Formula(expression, "u", within, describe("q(u)", formula, parameters) + branch)


def from_link(formula: str, **parameters: float | str) -> Formula:
    """The geometry with this increasing link R′(x), and q⁻¹(x) = ∫√R″(x) dx.

    >>> float(from_link("log(x)").q(3.0).round(12))  # q is u²/4.
    2.25
    """
    (expression,) = parse([formula], ["x"], parameters)
    return Formula(expression, "x", EVERYWHERE, describe("R′(x)", formula, parameters))
