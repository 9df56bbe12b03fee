"""The report of `mirrorlab check`: the object that `--json` prints, and the same in words."""

from collections.abc import Iterable
from typing import TypedDict

import numpy as np


class Witness(TypedDict, total=False):
    """A point at which the test fails. Indices count from 1."""

    u: list[float]
    x: list[float]
    i: int
    j: int
    k: int
    derivatives: tuple[float, float]
    """∂Mᵢⱼ/∂xₖ and ∂Mᵢₖ/∂xⱼ, if J is invertible."""
    bracket: list[float]
    image: list[float] | None
    """Otherwise [∇qᵢ, ∇qⱼ], and J times it; None if that is 0 at every point."""


class Report(TypedDict, total=False):
    """docs/formulas.md explains the keys."""

    formulas: list[str]
    variables: list[str]
    mirror_descent: bool | None
    range: list[float | None]
    witness: Witness
    closed_form_in: str | None
    link: str | list[str] | None
    regularizer: str | None
    values: dict[str, list[float]]
    exponent: float | None
    exponent_uncertainty: float | None
    initial: dict[str, float]
    depends_on_start: bool
    conserved: list[str]
    inverse_hessian: list[str]
    beta: dict[str, float]
    beta_formula: list[str]


def one_or_all(formulas: list[str]) -> str | list[str]:
    return formulas[0] if len(formulas) == 1 else formulas


def vector(entries: str | Iterable[str | float]) -> str:
    """(a, b, …), or a alone."""
    entries = [entries] if isinstance(entries, str) else entries
    texts = [entry if isinstance(entry, str) else f"{entry:.6g}" for entry in entries]
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def parameters(report: Report) -> str:
    """u for u1, u2, …, and else the names."""
    names = report["variables"]
    return "u" if all(name.rstrip("0123456789") == "u" for name in names) else vector(names)


def as_text(report: Report) -> str:
    low, high = (
        sign * np.inf if end is None else end
        for sign, end in zip((-1, 1), report["range"], strict=True)
    )
    subject = f"gradient descent on x = {vector(report['formulas'])}"
    each = "each " * (len(report["variables"]) > 1)
    where = f"for {each}{'u' if parameters(report) == 'u' else 'variable'} from {low:g} to {high:g}"
    if report["mirror_descent"] is None:
        return f"Undecided: {subject} may or may not be a mirror descent, {where}.\n{why(report)}"
    if not report["mirror_descent"]:
        return f"No: {subject} is not a mirror descent, {where}.\n{why(report)}"
    return "\n".join([f"Yes: {subject} is a mirror descent, {where}.", *which(report)])


def why(report: Report) -> str:
    witness = report["witness"]
    place = f"at {parameters(report)} = {vector(witness['u'])}, x = {vector(witness['x'])}"
    i, j = witness["i"], witness["j"]
    if "derivatives" in witness:
        k, (first, second) = witness["k"], witness["derivatives"]
        return (
            f"M = (J Jᵀ)⁻¹ is not a Hessian {place}:\n"
            f"  ∂M[{i},{j}]/∂x{k} = {first:.10g}, but ∂M[{i},{k}]/∂x{j} = {second:.10g}"
        )
    if image := witness["image"]:
        return (
            f"The order of steps along ∇q{i} and ∇q{j} changes x, and under mirror descent it "
            f"would not.\n  J·[∇q{i}, ∇q{j}] = {vector(image)} {place}"
        )
    return (
        "The fields ∇qᵢ do not commute, which would be enough. But J sends their brackets to 0, "
        f"which is needed.\n  [∇q{i}, ∇q{j}] = {vector(witness['bracket'])} {place}"
    )


def which(report: Report) -> list[str]:
    """The lines that describe the mirror descent."""
    several = len(report["formulas"]) > 1
    gradient = "∇R" if several else "R′"
    at = "q(u)" if report["closed_form_in"] == "u" else "x"
    has_start, rows, lines = "initial" in report, {}, []
    if report["link"] or not has_start:
        link = report["link"] or ("∫ (J Jᵀ)⁻¹ dx" if several else "∫ du/q′(u)")
        unknown = f"∫ {gradient} dx, with no closed form found in time"
        rows["regularizer"] = f"R({at}) = {report['regularizer'] or unknown}"
        rows["link"] = f"{gradient}({at}) = {vector(link)}"
    if has_start:
        verb = "depends" if report["depends_on_start"] else "does not depend"
        lines.append(f"Its regularizer {verb} on the start.")
        rows |= from_start(report)
    rows["one-step exponent"] = "none: the two steps agree to rounding"
    if report["exponent"] is not None:
        uncertainty = max(report["exponent_uncertainty"] or 0, 0.001)
        rows["one-step exponent"] = f"{report['exponent']:.3f} ± {uncertainty:.3f}"
    lines += [f"  {name:<19}{text}" for name, text in rows.items()]
    if "values" in report and not report["regularizer"]:
        cells = [[f"{v:.8g}" for v in row] for row in zip(*report["values"].values(), strict=True)]
        lines.append("Values, up to the constants of integration:")
        lines += ["".join(f"{cell:>16}" for cell in row) for row in [report["values"], *cells]]
    return lines


def from_start(report: Report) -> dict[str, str]:
    """How the regularizer follows from the start."""
    rows, beta = {}, report["beta"]
    start = ", ".join(f"{name} = {value:g}" for name, value in report["initial"].items())
    if beta:
        if report["beta_formula"]:
            rows["at the start"] = f"{vector(beta)} = {vector(report['beta_formula'])}"
        start += f", so {vector(beta)} = {vector(beta.values())}"
    else:
        several = len(report["formulas"]) > 1
        inverse, gram = ("(∇²R(x))⁻¹", "J Jᵀ") if several else ("1/R″(x)", "|∇q|²")
        if report["inverse_hessian"]:
            gram = "diag" * several + vector(report["inverse_hessian"])
        rows["regularizer"] = f"{inverse} = {gram}, where the flow from the start reaches x"
    if report["conserved"]:
        rows["the flow conserves"] = ", ".join(report["conserved"])
    return rows | {"start": start}
