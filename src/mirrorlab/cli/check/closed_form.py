"""Gives SymPy a limited time to find closed forms, and tests what it proposes by numbers."""

import json
import pickle
import subprocess
import sys
from contextlib import suppress

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.cli.check.report import Report
from mirrorlab.formulas.mapping import Mapping


def ask_sympy(seconds: float, task: str, *arguments: object) -> Report:
    """All that a task of `symbolic` reports in this time. Only a process can be stopped."""
    command = [sys.executable, "-P", "-m", "mirrorlab.cli.check.symbolic", task]
    request = pickle.dumps(arguments)
    try:
        lines = subprocess.run(command, input=request, capture_output=True, timeout=seconds).stdout
    except subprocess.TimeoutExpired as stopped:
        lines = stopped.stdout or b""
    report: Report = {}
    for line in lines.split(b"\n")[:-1]:
        report |= json.loads(line)
    return report


def numbered(name: str, count: int) -> list[str]:
    return [name] if count == 1 else [f"{name}{i + 1}" for i in range(count)]


def names(mapping: Mapping, space: str) -> list[str]:
    """The variables of closed forms in "u" or in "x"."""
    return mapping.variables if space == "u" and mapping.dim > 1 else numbered(space, mapping.dim)


def is_right(
    mapping: Mapping, u: Array, space: str, link: list[str], regularizer: str | None = None
) -> bool:
    """Whether the link's Jacobian is (JJᵀ)⁻¹, and R's gradient is the link, at every u."""

    def with_gradients_in_x(texts: list[str]) -> tuple[Array, Array]:
        form, points = Mapping(texts, names(mapping, space), {}), mapping.q(u)
        if space == "x":
            return form.q(points), form.jacobian(points)
        return form.q(u), form.jacobian(u) @ np.linalg.inv(mapping.jacobian(u))

    with suppress(ValueError):  # An integral left undone won't parse.
        (z, hessian), metric = with_gradients_in_x(link), mapping.metric(u)
        right = np.abs(hessian - metric) <= 1e-7 * np.abs(metric).max(axis=(1, 2), keepdims=True)
        if regularizer is not None:
            value, gradient = with_gradients_in_x([regularizer])
            close = np.allclose(gradient[:, 0], z, rtol=1e-7, atol=1e-7 * np.median(abs(z)))
            right &= close and np.isfinite(value).all()
        return bool(right.all() and np.isfinite(z).all())
    return False


def is_conserved(mapping: Mapping, u: Array, text: str) -> bool:
    """Whether the formula varies, but not along any ∇qᵢ."""
    terms = mapping.jacobian(u) * Mapping([text], mapping.variables, {}).jacobian(u)
    return bool(terms.any() and (abs(terms.sum(axis=2)) <= 1e-8 * abs(terms).sum(axis=2)).all())
