"""Exact derivatives of expressions."""

from functools import cache

from mirrorlab.formulas.expression import FUNCTIONS, Expression, Operation, apply, substitute
from mirrorlab.formulas.parser import parse


@cache
def derivative(expression: Expression, variable: str) -> Expression:
    if not isinstance(expression, Operation):
        return float(expression == variable)
    name, a, b = expression.name, expression.operands[0], expression.operands[-1]
    da, db = derivative(a, variable), derivative(b, variable)
    match name:
        case "+" | "-":
            return apply(name, da, db)
        case "*":
            return apply("+", apply("*", da, b), apply("*", a, db))
        case "/":
            return apply("/", apply("-", da, apply("*", expression, db)), b)
        case "^":
            by_base = apply("*", b, apply("^", a, apply("-", b, 1.0)))
            by_exponent = apply("*", expression, apply("log", a))
            return apply("+", apply("*", by_base, da), apply("*", by_exponent, db) if db else 0.0)
    (outer,) = parse([FUNCTIONS[name][1]], ["a"], {})
    return apply("*", substitute(outer, "a", a), da)
