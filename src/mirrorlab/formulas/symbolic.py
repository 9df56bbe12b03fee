"""Asks SymPy for a map's link and regularizer. `closed_form` runs this as a process of its own."""

import json
import operator
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import sympy

from mirrorlab.arguments import Array
from mirrorlab.formulas.expression import Expression

EQUIVALENTS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "abs": sympy.Abs,
    "expm1": lambda a: sympy.exp(a) - 1,
    "log1p": lambda a: sympy.log(1 + a),
}


def convert(expression: Expression, symbols: dict[str, Any]) -> Any:
    if isinstance(expression, str):
        return symbols[expression]
    if isinstance(expression, float):
        fraction = sympy.Rational(expression).limit_denominator(10**6)
        known = (c for c in (fraction, sympy.pi, sympy.E) if float(c) == expression)
        return next(known, sympy.Rational(repr(expression)))
    function = EQUIVALENTS.get(expression.name) or getattr(sympy, expression.name)
    return function(*(convert(operand, symbols) for operand in expression.operands))


def symbols_for(names: list[str], points: Array) -> list[Any]:
    signs = [{"positive": True} if column.min() > 0 else {"real": True} for column in points.T]
    return [sympy.Symbol(name, **sign) for name, sign in zip(names, signs, strict=True)]


def potential(gradient: Any, variables: list[Any], point: dict[Any, float]) -> Any:
    """A function with this gradient that is real at the point."""
    found = sympy.Integer(0)
    for slope, variable in zip(gradient, variables, strict=True):
        found += sympy.integrate(sympy.simplify(slope - found.diff(variable)), variable)
    return found.replace(sympy.log, lambda a: sympy.log(-a if a.subs(point).is_negative else a))


def chart(q: Any, us: list[Any], xs: list[Any], point: dict[Any, float]) -> tuple[Any, ...]:
    """Variables y to integrate in: x as formulas in them, equations for u, and their values.

    If x is made of one sinh or tanh for each coordinate, those are y. SymPy would invert them with
    logarithms that it cannot simplify. Otherwise y is x.
    """
    hidden = list(sympy.ordered(q.atoms(sympy.sinh, sympy.tanh)))
    ys = {function: sympy.Dummy(real=True) for function in hidden}
    if len(hidden) != len(us) or q.subs(ys).has(*us):
        return xs, sympy.Matrix(xs), list(q - sympy.Matrix(xs)), point
    equations = [function.args[0] - function.inverse()(y) for function, y in ys.items()]
    values = {y: function.subs(point) for function, y in ys.items()}
    return list(ys.values()), q.subs(ys), equations, point | values


def root(equations: Any, unknowns: list[Any], point: dict[Any, float]) -> dict[Any, Any]:
    """The solution through the point, if it is short enough to integrate."""
    for found in sympy.solve(list(equations), unknowns, dict=True, check=False, simplify=False):
        short = all(f.count_ops() < 25 and not f.has(sympy.LambertW) for f in found.values())
        if short and all(abs(complex((found[v] - v).subs(point))) < 1e-8 for v in unknowns):
            return dict(found)
    raise ValueError("no short solution")


def proposals(
    expressions: list[Expression], names: dict[str, list[str]], u: Array, x: Array
) -> Iterator[tuple[str, str, list[Any]]]:
    """What was found, "link" or "regularizer", whether in "x" or in "u", and its formulas."""
    us, xs = symbols_for(names["u"], u), symbols_for(names["x"], x)
    point = dict(zip([*us, *xs], [*u[0], *x[0]], strict=True))
    symbols = {"u": us[0]} | {f"u{i + 1}": symbol for i, symbol in enumerate(us)}
    q = sympy.Matrix([convert(expression, symbols) for expression in expressions])
    jacobian = q.jacobian(us)
    inverse = jacobian.adjugate() / jacobian.det(method="berkowitz")

    def in_x() -> Iterator[tuple[str, str, list[Any]]]:
        ys, outer, equations, at = chart(q, us, xs, point)
        metric, stretch = (inverse.T * inverse).subs(root(equations, us, at)), outer.jacobian(ys)
        back = {} if ys is xs else root(outer - sympy.Matrix(xs), ys, at)
        link = sympy.Matrix([potential(row, ys, at) for row in (metric * stretch).tolist()])
        yield "link", "x", list(link.subs(back))
        yield "regularizer", "x", [potential(stretch.T * link, ys, at).subs(back)]

    def in_u() -> Iterator[tuple[str, str, list[Any]]]:
        link = [potential(row, us, point) for row in inverse.T.tolist()]
        yield "link", "u", link
        yield "regularizer", "u", [potential(jacobian.T * sympy.Matrix(link), us, point)]

    for attempt in (in_x, in_u):
        with suppress(Exception):  # SymPy gives up with errors of many kinds.
            yield from attempt()


if __name__ == "__main__":
    for what, space, formulas in proposals(*pickle.load(sys.stdin.buffer)):
        print(json.dumps([what, space, list(map(str, formulas))]), flush=True)
