"""Reads a formula. Its text is never run as Python."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from mirrorlab.arguments import number
from mirrorlab.formulas.expression import FUNCTIONS, Expression, Operation, apply

LONGEST, DEEPEST = 500, 40
LARGEST_NUMBER, LARGEST_EXPONENT = 1e100, 1e3

CONSTANTS = {"pi": math.pi, "π": math.pi, "e": math.e, "E": math.e}
SYMBOLS = {"**": "^", "−": "-", "×": "*", "·": "*"}
SYNONYMS = {
    **{"ln": "log", "Abs": "abs", "expit": "sigmoid"},
    **{"power": "pow", "minimum": "min", "maximum": "max"},
    **{f"arc{name[1:]}": name for name in ("asin", "acos", "atan", "asinh", "acosh", "atanh")},
}
BINARY = ("pow", "min", "max")
PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 3}
NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
NAME = re.compile(r"[A-Za-z_α-ω][A-Za-z_α-ω0-9]*")
MODULES = r"(?:(?:np|numpy|jnp|jax|torch|nn|functional|F|math|scipy|special)\.)+"
"""Prefixes such as `np.` and `torch.nn.functional.`, which are skipped."""
TOKEN = re.compile(rf"(?:{MODULES}(?=[a-z]))?({NUMBER.pattern}|{NAME.pattern}|\*\*|\S)")

Parameters = Mapping[str, float | str]
"""The values of a formula's named constants. A command line gives them as text."""


def names_in(text: str) -> list[str]:
    """The names that a formula uses for numbers, and so not those of functions."""
    tokens = [*TOKEN.findall(text), ""]
    return [name for name, after in pairwise(tokens) if NAME.fullmatch(name) and after != "("]


class Parser:
    """Precedence climbing over one formula's tokens."""

    def __init__(
        self, text: str, names: Mapping[str, Expression], functions: Iterable[str], advice: str
    ) -> None:
        self.text, self.names, self.functions, self.advice = (
            text,
            names,
            [*functions, "pow"],
            advice,
        )
        found = [(SYMBOLS.get(m[1], m[1]), m.start()) for m in TOKEN.finditer(text)]
        self.tokens = [("", len(text)), *reversed(found)]
        self.depths: dict[Expression, int] = {}
        self.used: set[str] = set()

    def error(self, cause: str, place: int) -> ValueError:
        where = f"at character {place + 1}" if place < len(self.text) else "at its end"
        return ValueError(f"formula {self.text!r}, {where}: {cause}")

    def expect(self, wanted: str) -> None:
        token, place = self.tokens.pop()
        if token != wanted:
            advice = "; write products with *" if re.match(r"[\w(]", token) else ""
            if token.isdigit() and not token.isascii():
                advice = "; write powers with ^"
            cause = f"unexpected {token!r}{advice}" if token else f"{wanted!r} is missing"
            raise self.error(cause, place)

    def expression(self, least: int = 1, nesting: int = 0) -> Expression:
        """Read on while operators bind at least this tightly. Powers group from the right."""
        left = self.operand(nesting + 1)
        while PRECEDENCE.get(self.tokens[-1][0], 0) >= least:
            operator, place = self.tokens.pop()
            right = self.expression(PRECEDENCE[operator] + (operator != "^"), nesting + 1)
            left = self.build(place, operator, left, right)
        return left

    def operand(self, nesting: int) -> Expression:
        token, place = self.tokens.pop()
        if nesting > DEEPEST:
            raise self.error(f"it is nested more than {DEEPEST} deep", place)
        if token in ("+", "-"):
            return self.build(place, token, 0.0, self.expression(PRECEDENCE["^"], nesting))
        function = SYNONYMS.get(token, token)
        if function in self.functions:
            if self.tokens[-1][0] == "(":
                return self.call(function, place, nesting)
            if token not in self.names:
                raise self.error(f"{token} needs its argument in parentheses", place)
        if token == "(":
            inside = self.expression(nesting=nesting)
            self.expect(")")
            return inside
        if NUMBER.fullmatch(token):
            return self.build(place, "+", 0.0, float(token))
        if token in self.names or token in CONSTANTS:
            self.used.add(token)
            return {**CONSTANTS, **self.names}[token]
        if not NAME.fullmatch(token):
            raise self.error(f"unexpected {token!r}" if token else "a value is missing", place)
        if self.tokens[-1][0] == "(":
            known = ", ".join(self.functions)
            raise self.error(f"unknown function {token!r}. Known: {known}", place)
        cause = f"{token!r} is no variable or given parameter. Known: {', '.join(self.names)}"
        raise self.error(cause + (self.advice and ". " + self.advice.format(name=token)), place)

    def call(self, function: str, place: int, nesting: int) -> Expression:
        """A function's arguments in their parentheses."""
        self.expect("(")
        arguments = [self.expression(nesting=nesting + 1)]
        while self.tokens[-1][0] == ",":
            self.tokens.pop()
            arguments.append(self.expression(nesting=nesting + 1))
        if len(arguments) != 1 + (function in BINARY):
            wanted = "two arguments" if function in BINARY else "one argument"
            raise self.error(f"{function} takes {wanted}", place)
        self.expect(")")
        return self.build(place, "^" if function == "pow" else function, *arguments)

    def build(self, place: int, name: str, *operands: Expression) -> Expression:
        result, last = apply(name, *operands), operands[-1]
        if name == "/" and last == 0:
            raise self.error("division by zero", place)
        if isinstance(result, float) and not abs(result) <= LARGEST_NUMBER:
            cause = "is not a real number" if math.isnan(result) else "is too large"
            raise self.error(f"a constant {cause}", place)
        if isinstance(result, Operation):
            if name == "^" and isinstance(last, float) and abs(last) > LARGEST_EXPONENT:
                raise self.error(f"the exponent is too large: over {LARGEST_EXPONENT:g}", place)
            self.depths[result] = 1 + max(self.depths.get(part, 0) for part in result.operands)
            if self.depths[result] > DEEPEST:
                raise self.error(f"it is more than {DEEPEST} operations deep", place)
        return result


def parse(
    texts: Sequence[str],
    variables: Sequence[str],
    parameters: Parameters,
    functions: Iterable[str] = FUNCTIONS,
    advice: str = "",
) -> list[Expression]:
    """The formulas, with each parameter's value in its place. `advice` is for an unknown {name}.

    >>> parse(["-2^k"], ["u"], {"k": 2})
    [-4.0]
    """
    names: dict[str, Expression] = {variable: variable for variable in variables}
    for name, value in parameters.items():
        if name in names:
            raise ValueError(f"{name!r} is a variable, and cannot name a parameter")
        names[name] = number(f"parameter {name}", value)
    expressions, unused = [], set(parameters)
    for text in texts:
        if not isinstance(text, str):
            raise ValueError(f'a formula must be text such as "sinh(u)", got {text!r}')
        if len(text) > LONGEST:
            raise ValueError(f"formula is too long: {len(text)} characters, against {LONGEST}")
        parser = Parser(text, names, functions, advice)
        expressions.append(parser.expression())
        parser.expect("")
        unused -= parser.used
    if unused:
        raise ValueError(f"parameter {min(unused)!r} does not appear in {', '.join(texts)}")
    return expressions
