"""Asks SymPy for closed forms. `ask_sympy` runs this as a process, and reads what it prints."""

import json
import operator
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import pairwise

import sympy
from sympy import Expr, Matrix, Symbol

from mirrorlab.arguments import Array
from mirrorlab.cli.check.closed_form import is_conserved, is_right, names
from mirrorlab.cli.check.report import one_or_all
from mirrorlab.formulas.expression import Expression
from mirrorlab.formulas.mapping import Mapping

Point = dict[Symbol, float]

EQUIVALENTS: dict[str, Callable[..., Expr]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "abs": sympy.Abs,
    "expm1": lambda a: sympy.exp(a) - 1,
    "log1p": lambda a: sympy.log(1 + a),
    "log2": lambda a: sympy.log(a, 2),
    "log10": lambda a: sympy.log(a, 10),
    "softplus": lambda a: sympy.log(1 + sympy.exp(a)),
    "sigmoid": lambda a: 1 / (1 + sympy.exp(-a)),
}


def tell(**found: object) -> None:
    """Add to the report at once, since the time may be up at any moment."""
    print(json.dumps(found), flush=True)


def convert(expression: Expression, symbols: dict[str, Symbol]) -> Expr:
    if isinstance(expression, str):
        return symbols[expression]
    if isinstance(expression, float):
        fraction = sympy.Rational(expression).limit_denominator(10**6)
        known = (c for c in (fraction, sympy.pi, sympy.E) if float(c) == expression)
        return next(known, sympy.Rational(repr(expression)))
    function = EQUIVALENTS.get(expression.name) or getattr(sympy, expression.name)
    return function(*(convert(operand, symbols) for operand in expression.operands))


def symbols_for(labels: list[str], points: Array) -> list[Symbol]:
    signs = [{"positive": True} if column.min() > 0 else {"real": True} for column in points.T]
    return [Symbol(name, **sign) for name, sign in zip(labels, signs, strict=True)]


def potential(gradient: Iterable[Expr], variables: list[Symbol], point: Point) -> Expr:
    """A function with this gradient that is real at the point."""
    found = sympy.Integer(0)
    for slope, variable in zip(gradient, variables, strict=True):
        found += sympy.integrate(sympy.simplify(slope - found.diff(variable)), variable)
    return found.replace(sympy.log, lambda a: sympy.log(-a if a.subs(point).is_negative else a))


def integration_variables(
    q: Matrix, us: list[Symbol], xs: list[Symbol], point: Point
) -> tuple[list[Symbol], Matrix, list[Expr], Point]:
    """Variables y to integrate in: x as formulas in them, equations for u, and their values.

    If x is made of one sinh or tanh for each coordinate, those are y. SymPy would invert them with
    logarithms that it cannot simplify. Otherwise y is x.
    """
    hidden = list(sympy.ordered(q.atoms(sympy.sinh, sympy.tanh)))
    ys = {function: sympy.Dummy(real=True) for function in hidden}
    if len(hidden) != len(us) or q.subs(ys).has(*us):
        return xs, Matrix(xs), list(q - Matrix(xs)), point
    equations = [function.args[0] - function.inverse()(y) for function, y in ys.items()]
    values = {y: function.subs(point) for function, y in ys.items()}
    return list(ys.values()), q.subs(ys), equations, point | values


def root(equations: Iterable[Expr], unknowns: list[Symbol], point: Point) -> dict[Symbol, Expr]:
    """The solution through the point, if it is short enough to integrate."""
    for found in sympy.solve(list(equations), unknowns, dict=True, check=False, simplify=False):
        short = all(f.count_ops() < 25 and not f.has(sympy.LambertW) for f in found.values())
        if short and all(abs(complex((found[v] - v).subs(point))) < 1e-8 for v in unknowns):
            return dict(found)
    raise ValueError("no short solution")


def mirror_map(mapping: Mapping, u: Array) -> None:
    """Find the link of an invertible map and then its regularizer, in x or else in u."""
    x = mapping.q(u)
    us, xs = symbols_for(names(mapping, "u"), u), symbols_for(names(mapping, "x"), x)
    point = dict(zip([*us, *xs], [*u[0], *x[0]], strict=True))
    symbols = dict(zip(mapping.variables, us, strict=True))
    q = Matrix([convert(expression, symbols) for expression in mapping.expressions])
    jacobian = q.jacobian(us)
    inverse = jacobian.adjugate() / jacobian.det(method="berkowitz")

    def in_x() -> Iterator[Expr]:
        ys, outer, equations, at = integration_variables(q, us, xs, point)
        metric, stretch = (inverse.T * inverse).subs(root(equations, us, at)), outer.jacobian(ys)
        back = {} if ys is xs else root(outer - Matrix(xs), ys, at)
        link = Matrix([potential(row, ys, at) for row in (metric * stretch).tolist()])
        yield link.subs(back)
        yield potential(stretch.T * link, ys, at).subs(back)

    def in_u() -> Iterator[Expr]:
        link = Matrix([potential(row, us, point) for row in inverse.T.tolist()])
        yield link
        yield potential(jacobian.T * link, us, point)

    for space, forms in ("x", in_x()), ("u", in_u()):
        with suppress(Exception):  # SymPy gives up with errors of many kinds.
            if is_right(mapping, u, space, link := list(map(str, next(forms)))):
                tell(closed_form_in=space, link=one_or_all(link))
                break
    else:
        return
    if is_right(mapping, u, space, link, regularizer := str(next(forms))):
        tell(regularizer=regularizer)


def first_integral(q: Expr, a: Symbol, b: Symbol) -> Expr:
    """∫A da − ∫db/B, which the gradient flow of q conserves if it has db/da = A(a)·B(b)."""
    factors = sympy.separatevars(sympy.simplify(q.diff(b) / q.diff(a)), [a, b], dict=True)
    found = sympy.integrate(factors["coeff"] * factors[a], a) - sympy.integrate(1 / factors[b], b)
    found = sympy.logcombine(found.as_content_primitive()[1], force=True)
    found = -found if found.could_extract_minus_sign() else found
    return found.args[0] if isinstance(found, sympy.log) else found


def flow_invariants(mapping: Mapping, u: Array, shorten: dict[str, list[Expression]]) -> None:
    """Write the expressions in `shorten` as short text, and find what gradient flow conserves."""
    symbols = dict(zip(mapping.variables, symbols_for(mapping.variables, u), strict=True))
    for key, group in shorten.items():
        forms = [convert(expression, symbols) for expression in group]
        forms = [form.replace(sympy.Pow, lambda a, b: sympy.factor(a) ** b) for form in forms]
        tell(**{key: [str(min(f, sympy.factor(f), key=sympy.count_ops)) for f in forms]})
    conserved: list[str] = []
    for q in (convert(expression, symbols) for expression in mapping.expressions):
        for a, b in pairwise(symbol for symbol in symbols.values() if q.has(symbol)):
            with suppress(Exception):
                text = str(first_integral(q, a, b))
                if text not in conserved and is_conserved(mapping, u, text):
                    conserved.append(text)
                    tell(conserved=conserved)


if __name__ == "__main__":
    globals()[sys.argv[1]](*pickle.load(sys.stdin.buffer))
