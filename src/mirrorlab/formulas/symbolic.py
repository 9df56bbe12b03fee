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


def proposals(
    expressions: list[Expression], names: dict[str, list[str]], u: Array, x: Array
) -> Iterator[tuple[str, str, list[Any]]]:
    """What was found, "link" or "regularizer", whether in "x" or in "u", and its formulas."""
    us, xs = symbols_for(names["u"], u), symbols_for(names["x"], x)
    point = dict(zip([*us, *xs], [*u[0], *x[0]], strict=True))
    symbols = {"u": us[0]} | {f"u{i + 1}": symbol for i, symbol in enumerate(us)}
    q = sympy.Matrix([convert(expression, symbols) for expression in expressions])
    jacobian = q.jacobian(us)
    inverse = sympy.simplify(jacobian.inv(method="ADJ"))

    def in_x() -> Iterator[tuple[str, str, list[Any]]]:
        for root in sympy.solve(list(q - sympy.Matrix(xs)), us, dict=True, check=False):
            if all(abs(complex((root[v] - v).subs(point))) < 1e-8 for v in us):
                metric = sympy.simplify((inverse.T * inverse).subs(root))
                link = [potential(row, xs, point) for row in metric.tolist()]
                yield "link", "x", link
                yield "regularizer", "x", [potential(link, xs, point)]
                return

    def in_u() -> Iterator[tuple[str, str, list[Any]]]:
        link = [potential(row, us, point) for row in inverse.T.tolist()]
        yield "link", "u", link
        yield "regularizer", "u", [potential(jacobian.T * sympy.Matrix(link), us, point)]

    # Solving for u is quick in one dimension, and may use up the time in several.
    for attempt in (in_x, in_u) if len(us) == 1 else (in_u, in_x):
        with suppress(Exception):  # SymPy gives up with errors of many kinds.
            yield from attempt()


if __name__ == "__main__":
    for what, space, formulas in proposals(*pickle.load(sys.stdin.buffer)):
        print(json.dumps([what, space, list(map(str, formulas))]), flush=True)
