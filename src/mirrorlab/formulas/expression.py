"""Expressions, and their values on arrays. Equal ones are one object, so none is computed twice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from mirrorlab.arguments import Array

FUNCTIONS: dict[str, tuple[Callable[..., Array], str]] = {
    "exp": (np.exp, "exp(a)"),
    "expm1": (np.expm1, "exp(a)"),
    "log": (np.log, "1/a"),
    "log1p": (np.log1p, "1/(1 + a)"),
    "log2": (np.log2, "1/(a*log(2))"),
    "log10": (np.log10, "1/(a*log(10))"),
    "softplus": (lambda a: np.logaddexp(0.0, a), "sigmoid(a)"),
    "sigmoid": (lambda a: scipy.special.expit(a), "sigmoid(a)*sigmoid(-a)"),
    "erf": (lambda a: scipy.special.erf(a), "2/sqrt(pi)*exp(-a^2)"),
    "sqrt": (np.sqrt, "0.5/sqrt(a)"),
    "cbrt": (np.cbrt, "1/(3*cbrt(a)^2)"),
    "abs": (np.abs, "sign(a)"),
    "sign": (np.sign, "0"),
    "sin": (np.sin, "cos(a)"),
    "cos": (np.cos, "-sin(a)"),
    "tan": (np.tan, "1/cos(a)^2"),
    "asin": (np.arcsin, "1/sqrt((1 - a)*(1 + a))"),
    "acos": (np.arccos, "-1/sqrt((1 - a)*(1 + a))"),
    "atan": (np.arctan, "1/(1 + a^2)"),
    "sinh": (np.sinh, "cosh(a)"),
    "cosh": (np.cosh, "sinh(a)"),
    "tanh": (np.tanh, "1/cosh(a)^2"),
    "asinh": (np.arcsinh, "1/sqrt(1 + a^2)"),
    "acosh": (np.arccosh, "1/sqrt((a - 1)*(a + 1))"),
    "atanh": (np.arctanh, "1/((1 - a)*(1 + a))"),
}
"""Every function that a formula may call, with its derivative. SciPy's load on first use."""

PIECEWISE: dict[str, Callable[..., Array]] = {
    "min": np.minimum,
    "max": np.maximum,
    "floor": np.floor,
    "ceil": np.ceil,
}
"""What a schedule may call as well, since it is never differentiated."""

OPERATIONS: dict[str, Callable[..., Array]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    **{name: function for name, (function, _) in FUNCTIONS.items()},
    **PIECEWISE,
}


@dataclass(frozen=True, eq=False)
class Operation:
    """An operator or a function, applied. Make one with `apply`."""

    name: str
    operands: tuple["Expression", ...]

    def __reduce__(self) -> tuple[Callable[..., "Expression"], tuple["Expression", ...]]:
        return apply, (self.name, *self.operands)


Expression = float | str | Operation
"""A number, a variable's name, or an operation."""


@cache
def apply(name: str, *operands: Expression) -> Expression:
    """The operation, with numbers worked out and with no idle 0 or 1."""
    if all(isinstance(operand, float) for operand in operands):
        with np.errstate(all="ignore"):
            return float(OPERATIONS[name](*operands))
    match name, *operands:
        case ("*", 0, _) | ("*", _, 0) | ("/", 0, _):
            return 0.0
        case ("+" | "-", same, 0) | ("+", 0, same) | ("*" | "/" | "^", same, 1) | ("*", 1, same):
            return same
        case "^", _, 0:
            return 1.0
    return Operation(name, operands)


@cache
def substitute(expression: Expression, variable: str, replacement: Expression) -> Expression:
    if not isinstance(expression, Operation):
        return replacement if expression == variable else expression
    operands = (substitute(operand, variable, replacement) for operand in expression.operands)
    return apply(expression.name, *operands)


def parts(*expressions: Expression) -> list[Expression]:
    """Every distinct subexpression, each after its operands."""
    found: dict[Expression, None] = {}

    def visit(part: Expression) -> None:
        if part not in found:
            for operand in part.operands if isinstance(part, Operation) else ():
                visit(operand)
            found[part] = None

    for expression in expressions:
        visit(expression)
    return list(found)


def variables_of(expression: Expression) -> list[str]:
    return [part for part in parts(expression) if isinstance(part, str)]


class Evaluator:
    """Computes expressions from arrays of their variables. Undefined values are NaN."""

    def __init__(self, expressions: Sequence[Expression], variables: Sequence[str]) -> None:
        self.arguments, found = (expressions, variables), parts(*expressions)
        operations = [part for part in found if isinstance(part, Operation)]
        self.numbers = [part for part in found if isinstance(part, float)]
        slots = {part: i for i, part in enumerate([*variables, *self.numbers, *operations])}
        self.steps = [
            (
                OPERATIONS[o.name],
                slots[o.operands[0]],
                slots[o.operands[1]] if o.operands[1:] else None,
            )
            for o in operations
        ]
        self.results = [slots[expression] for expression in expressions]

    def __reduce__(self) -> tuple[Any, ...]:
        return Evaluator, self.arguments

    def listed(self, *arrays: ArrayLike) -> list[Any]:
        """The expressions, with no copy made and NumPy's warnings left on."""
        values = [*arrays, *self.numbers]
        for function, first, second in self.steps:
            operand = values[first]
            values.append(
                function(operand) if second is None else function(operand, values[second])
            )
        return [values[slot] for slot in self.results]

    @np.errstate(all="ignore")
    def __call__(self, *arrays: ArrayLike) -> Array:
        """The expressions along a new first axis. The arrays have one shape."""
        results = np.empty((len(self.results), *np.shape(arrays[0])))
        for row, values in enumerate(self.listed(*arrays)):
            results[row] = values
        return results


def function_of(variable: str, expression: Expression) -> Callable[[ArrayLike], Array]:
    evaluator = Evaluator([expression], [variable])
    return lambda t: evaluator(t)[0]
