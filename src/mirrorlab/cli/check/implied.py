"""The regularizer that a start implies for a map with commuting fields, and what is conserved.

The link z is the time of the flow u′ = ∇q, so x′ = |∇q|². For u·v, u² − v² and their like
x″ = a²x. Then β² = (x′/a)² − x² is conserved, and z = asinh(x/β)/a: the hypentropy's link.
"""

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.cli.check.closed_form import ask_sympy, numbered
from mirrorlab.cli.check.report import Report, one_or_all
from mirrorlab.formulas.calculus import along_gradient
from mirrorlab.formulas.expression import Evaluator, Expression, apply, variables_of
from mirrorlab.formulas.mapping import Mapping

ROUNDING = 1e-10


def hypentropy(q: Expression, mapping: Mapping, u: Array) -> tuple[float, Expression] | None:
    """a and β², if the flow of ∇q has x″ = a²x and β² ≥ 0 at every u."""
    speed = along_gradient(q, q, mapping.variables)
    flow = Evaluator([q, speed, along_gradient(speed, q, mapping.variables)], mapping.variables)
    x, first, second = flow(*u.T)
    rate = float(f"{np.sqrt(np.median(second / x)):.12g}")
    fits = np.abs(second - rate**2 * x) <= ROUNDING * rate * first
    if not (rate > 0 and fits.all() and (first >= (1 - ROUNDING) * rate * np.abs(x)).all()):
        return None
    return rate, apply("-", apply("^", apply("/", speed, rate), 2.0), apply("^", q, 2.0))


def in_closed_form(x: float, beta: float, rate: float, names: tuple[str, str]) -> tuple[str, str]:
    """One coordinate's link and regularizer. At β = 0 they are the entropy's, on the side of x."""
    point, b = names
    divisor = f"/{rate:.12g}" * (rate != 1)
    if beta:
        link = f"asinh({point}/{b})"
        regularizer = f"{point}*{link} - sqrt({point}**2 + {b}**2)"
    else:
        link = f"log({point})" if x > 0 else f"-log(-{point})"
        regularizer = (
            f"{point}*log({point}) - {point}" if x > 0 else f"{point} - {point}*log(-{point})"
        )
    return link + divisor, f"({regularizer}){divisor}" if divisor else regularizer


def implied_regularizer(mapping: Mapping, start: Array, u: Array, seconds: float) -> Report:
    """What can be said in closed form, as checked at the points u."""
    used = [name for q in mapping.expressions for name in variables_of(q)]
    separate = mapping.expressions if len(used) == len(set(used)) else []
    shorten = {"inverse_hessian": [along_gradient(q, q, mapping.variables) for q in separate]}
    forms, beta = [], {}
    fits = list(filter(None, (hypentropy(q, mapping, u) for q in separate)))
    if len(fits) == mapping.dim:
        shorten["beta_formula"] = [apply("sqrt", square) for _, square in fits]
        labels = zip(numbered("x", mapping.dim), numbered("β", mapping.dim), strict=True)
        for x, (rate, square), names in zip(mapping.q(start), fits, labels, strict=True):
            value = float(Evaluator([square], mapping.variables)(*start)[0])
            beta[names[1]] = value**0.5 if value > 1e-14 * x * x else 0.0
            forms.append(in_closed_form(x, beta[names[1]], rate, names))
    report: Report = {"beta": beta, "beta_formula": [], "inverse_hessian": [], "conserved": []}
    if forms:
        links, regularizers = map(list, zip(*forms, strict=True))
        report |= {"link": one_or_all(links), "regularizer": " + ".join(regularizers)}
        report["closed_form_in"] = "x"
    return report | ask_sympy(seconds, "flow_invariants", mapping, u, shorten)
