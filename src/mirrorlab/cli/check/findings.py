"""What `mirrorlab check` finds."""

import re

import numpy as np

from mirrorlab.arguments import Array, array, number
from mirrorlab.claims.measures.fits import exponent
from mirrorlab.cli.check.closed_form import ask_sympy
from mirrorlab.cli.check.commutation import (
    asymmetry,
    clearest_bracket,
    depends_on_start,
    one_step_gaps,
)
from mirrorlab.cli.check.cube import Cube
from mirrorlab.cli.check.implied import implied_regularizer
from mirrorlab.cli.check.report import Report
from mirrorlab.formulas.mapping import MOST_COORDINATES, Mapping
from mirrorlab.formulas.parser import Parameters, names_in
from mirrorlab.geometry.formula import Formula, interval, one_parameter
from mirrorlab.geometry.numerical.tabulated import OneSided, tabulate
from mirrorlab.geometry.overparameterized import Overparameterized

DEFAULT_CUBE = (0.1, 0.9)
SINGULAR = 1e-10
"""A Jacobian that is nowhere more regular than this has no inverse, like that of a softmax."""
ETAS = np.geomspace(1e-5, 1e-3, 7)
VARIABLE = re.compile(r"[uvwg]\d*")
MOST_VARIABLES = 3 * MOST_COORDINATES
ADVICE = (
    "Variables are u, v, w and g, which may be numbered. Give a constant as "
    "--parameter {name}=VALUE, and another variable as --initial {name}=VALUE"
)


@np.errstate(all="ignore")
def diagnose(
    formulas: list[str],
    u_range: tuple[float, float] | None,
    parameters: Parameters,
    initial: Parameters,
    seconds: float,
) -> Report:
    if u_range:
        u_range = interval("--range", array("--range", u_range, ndim=1).tolist())
    variables = variables_in(formulas, parameters, initial)
    mapping = Mapping(formulas, variables, parameters, ADVICE)
    report: Report = {"formulas": formulas, "variables": variables, "mirror_descent": True}
    if len(formulas) == 1 and variables == ["u"]:
        geometry = one_parameter(formulas[0], u_range, parameters)
        cube, is_invertible = Cube(mapping, *window(geometry, u_range)), True
        ends = [end.limit if np.isfinite(end.limit) else None for end in geometry.branch.ends]
        report |= {"range": list(u_range or ends), "values": values(geometry, cube)}
    else:
        cube = Cube(mapping, *(u_range or DEFAULT_CUBE))
        report["range"] = [cube.low, cube.high]
        if is_invertible := len(variables) == mapping.dim and cube.regularity().max() > SINGULAR:
            cube.require_invertible()
        if witness := clearest_bracket(cube):
            answer = False if is_invertible or witness["image"] else None
            witness = asymmetry(mapping, witness["u"]) if is_invertible else witness
            return report | {"mirror_descent": answer, "witness": witness}
        if (cube.jacobian.any(axis=0).sum(axis=0) > 1).any():  # Fields on separate u commute.
            cube.require_no_kink()

    fit = exponent(ETAS, one_step_gaps(cube, ETAS))
    order, uncertainty = fit if np.isfinite(fit).all() else (None, None)
    report |= {"exponent": order, "exponent_uncertainty": uncertainty, "depends_on_start": False}
    report |= {"closed_form_in": None, "link": None, "regularizer": None}
    if is_invertible:
        return report | ask_sympy(seconds, "mirror_map", mapping, cube.points())
    return report | from_start(cube, initial, seconds)


def variables_in(formulas: list[str], parameters: Parameters, initial: Parameters) -> list[str]:
    """u, v, w and g, which may be numbered, and whatever else is given a start."""
    used = {name for formula in formulas for name in names_in(formula)}
    for name in sorted(initial.keys() - used):
        raise ValueError(f"--initial names {name!r}, which does not appear in the formulas")
    found = {*initial, *filter(VARIABLE.fullmatch, used - parameters.keys())}
    if len(found) > MOST_VARIABLES:
        raise ValueError(f"the map has {len(found)} variables, and the limit is {MOST_VARIABLES}")
    return sorted(found, key=lambda name: (name.rstrip("0123456789"), len(name), name)) or ["u"]


def from_start(cube: Cube, initial: Parameters, seconds: float) -> Report:
    """The mirror descent of a map that is not square, or whose Jacobian is singular everywhere."""
    mapping, low, high = cube.mapping, cube.low, cube.high
    # Unequal in size too: u = ±v is a degenerate start of many maps.
    unequal = np.linspace(high, 0 if low < 0 < high else low, len(mapping.variables) + 2)[1:-1]
    start = {
        name: number(f"--initial {name}", initial.get(name, f"{default:.3g}"))
        for name, default in zip(mapping.variables, unequal, strict=True)
    }
    mapping.require_regular(point := np.array([*start.values()]))
    report = implied_regularizer(mapping, point, cube.points(), seconds)
    if mapping.dim == 1:
        line = Overparameterized(mapping.expressions[0], tuple(start.items()), mapping.formulas[0])
        report["values"] = values_on_line(line, (high - low) / 2)
    return report | {"depends_on_start": depends_on_start(cube), "initial": start}


def window(geometry: Formula, u_range: tuple[float, float] | None) -> tuple[float, float]:
    """Where to measure: the range that was given, or else the branch near its base point."""
    first, last = geometry.branch.ends
    if not u_range:
        base = round(geometry.branch.base_point, 3)
        return max(first.place, base - 2), min(last.place, base + 2)
    for end, wanted in zip((first, last), u_range, strict=True):
        if end.cause and abs(end.limit - wanted) > 1e-4 * (u_range[1] - u_range[0]):
            raise ValueError(f"{geometry}: at u = {end.limit:.6g}, inside its range, {end.cause}")
    return first.place, last.place


def values(geometry: Formula, cube: Cube) -> dict[str, list[float]]:
    """The link and the regularizer at five points, from Theorem 7's integral."""
    u = np.linspace(cube.low, cube.high, 7)[1:-1]
    return {"u": u.tolist()} | link_at(geometry, geometry.branch.function(u))


def values_on_line(geometry: Overparameterized, reach: float) -> dict[str, list[float]]:
    """The same at five points of the flow line, no farther along it from the start than `reach`."""
    first, last = geometry.side.span
    s = np.linspace(max(first, -reach), min(last, reach), 7)[1:-1]
    rows = zip(geometry.initial, geometry.line.parameters(s), strict=True)
    parameters = {name: row.tolist() for (name, _), row in rows}
    return parameters | link_at(geometry, geometry.line.point(s))


def link_at(geometry: OneSided, x: Array) -> dict[str, list[float]]:
    tables = tabulate(geometry, x.min(), x.max())
    columns = {"x": x, "link": tables.link(x), "regularizer": tables.regularizer(x)}
    return {name: column.tolist() for name, column in columns.items()}
