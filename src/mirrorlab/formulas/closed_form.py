"""A map's link and regularizer in closed form, if SymPy finds them in time and they prove right."""

import json
import pickle
import subprocess
import sys
from contextlib import suppress
from threading import Timer
from typing import NamedTuple

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.formulas.calculus import derivative
from mirrorlab.formulas.expression import Evaluator
from mirrorlab.formulas.mapping import Mapping
from mirrorlab.formulas.parser import parse


class ClosedForm(NamedTuple):
    """Formulas in "x" or in "u": one for each coordinate of the link, and one for R."""

    space: str
    link: list[str]
    regularizer: str | None = None


def names(dim: int) -> dict[str, list[str]]:
    return {v: [v] if dim == 1 else [f"{v}{i + 1}" for i in range(dim)] for v in "ux"}


def evaluate(mapping: Mapping, space: str, texts: list[str], u: Array) -> tuple[Array, Array]:
    """The formulas at each u, and their gradients in x."""
    variables = names(mapping.dim)[space]
    formulas, points = parse(texts, variables, {}), mapping.q(u) if space == "x" else u
    slopes = [derivative(formula, v) for formula in formulas for v in variables]
    gradients = Evaluator(slopes, variables)(*points.T).T.reshape(len(u), len(texts), -1)
    if space == "u":
        gradients = gradients @ np.linalg.inv(mapping.jacobian(u))
    return Evaluator(formulas, variables)(*points.T).T, gradients


def is_right(mapping: Mapping, form: ClosedForm, u: Array) -> bool:
    """Whether the link's Jacobian is (JJᵀ)⁻¹, and R's gradient is the link, at every u."""
    with suppress(ValueError), np.errstate(all="ignore"):  # An integral left undone won't parse.
        link, hessian = evaluate(mapping, form.space, form.link, u)
        metric = mapping.metric(u)
        right = np.abs(hessian - metric) <= 1e-7 * np.abs(metric).max(axis=(1, 2), keepdims=True)
        if form.regularizer is not None:
            value, gradient = evaluate(mapping, form.space, [form.regularizer], u)
            close = np.allclose(gradient[:, 0], link, rtol=1e-7, atol=1e-7 * np.median(abs(link)))
            right &= close and np.isfinite(value).all()
        return bool(right.all() and np.isfinite(link).all())
    return False


def closed_form(mapping: Mapping, u: Array, seconds: float) -> ClosedForm | None:
    """The best verified form: in x rather than in u, and with R rather than without."""
    command = [sys.executable, "-P", "-m", "mirrorlab.formulas.symbolic"]
    request = pickle.dumps((mapping.expressions, names(mapping.dim), u, mapping.q(u)))
    links: dict[str, list[str]] = {}
    found, pipe = [], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as solver:
        assert solver.stdin and solver.stdout
        timer = Timer(seconds, solver.kill)
        timer.start()
        try:
            with suppress(BrokenPipeError), solver.stdin:
                solver.stdin.write(request)
            for line in solver.stdout:
                what, space, formulas = json.loads(line)
                link = links.setdefault(space, formulas)
                form = ClosedForm(space, link, None if what == "link" else formulas[0])
                if is_right(mapping, form, u):
                    found.append(form)
                    if space == "x" and form.regularizer:
                        break
        finally:
            timer.cancel()
            solver.kill()
    return max(found, key=lambda form: (form.space == "x", bool(form.regularizer)), default=None)
