"""Exact derivatives and expansions of expressions, and bounds on their rounding errors."""

from collections.abc import Sequence
from functools import cache

from numpy.polynomial import Polynomial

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


def along_gradient(of: Expression, field: Expression, variables: Sequence[str]) -> Expression:
    """∇of·∇field: the rate at which `of` changes under the gradient flow of `field`."""
    total: Expression = 0.0
    for variable in variables:
        term = apply("*", derivative(of, variable), derivative(field, variable))
        total = apply("+", total, term)
    return total


def as_polynomial(expression: Expression, most: int) -> Polynomial | None:
    """An expression in one variable, if it and its parts are polynomials of degree ≤ `most`."""
    if not isinstance(expression, Operation):
        return Polynomial([0.0, 1.0] if isinstance(expression, str) else [expression])
    a, b = expression.operands[0], expression.operands[-1]
    match expression.name, as_polynomial(a, most), b:
        case "^", Polynomial() as base, float(power) if power in range(most + 1):
            result = base ** int(power)
        case "/", Polynomial() as dividend, float(divisor):
            result = dividend * (1 / divisor)
        case "+" | "-" | "*" as name, Polynomial() as left, _ if right := as_polynomial(b, most):
            result = {"+": left + right, "-": left - right, "*": left * right}[name]
        case _:
            return None
    return result if result.degree() <= most else None


@cache
def rounding_error(expression: Expression) -> Expression:
    """The running error bound of its evaluation: to first order, in units of the roundoff."""
    if not isinstance(expression, Operation):
        return 0.0
    operands = {f"#{k}": operand for k, operand in enumerate(expression.operands)}
    bound = apply("abs", expression)
    for name, operand in operands.items():
        partial = derivative(apply(expression.name, *operands), name)
        for placeholder, value in operands.items():
            partial = substitute(partial, placeholder, value)
        bound = apply("+", bound, apply("*", apply("abs", partial), rounding_error(operand)))
    return bound
