"""`mirrorlab check`: is gradient descent on this q a mirror descent, and which?"""

import json
from typing import Annotated

import typer

CONTEXT = {"ignore_unknown_options": True}
"""Lets a formula start with a minus."""


def check(
    formulas: Annotated[
        list[str],
        typer.Argument(
            metavar="FORMULA...", help="q as one formula in u, or one a coordinate in u1, u2, …"
        ),
    ],
    u_range: Annotated[
        tuple[float, float] | None,
        typer.Option(
            "--range",
            metavar="LOW HIGH",
            help="Of each u. By default the branch with u = 1, or 0.1 to 0.9 for several formulas.",
        ),
    ] = None,
    parameter: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A named parameter; repeatable.")
    ] = None,
    seconds: Annotated[
        float, typer.Option(min=0, max=3600, help="How long SymPy may look for closed forms.")
    ] = 5.0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Say whether gradient descent on x = q(u) is a mirror descent, and which.

    Exits with 0 for yes, 1 for no and 2 for bad input.
    """
    from mirrorlab.cli.check_report import describe, diagnose

    for stray in (text for text in formulas if text.startswith("--") and text[2:3].isalpha()):
        raise ValueError(f"no such option: {stray}")
    parameters: dict[str, str] = {}
    for given in parameter or []:
        name, equals, value = (part.strip() for part in given.partition("="))
        if not equals or name in parameters:
            raise ValueError(f"--parameter takes NAME=VALUE, once for each name; got {given!r}")
        if name in ("formula", "u_range"):
            raise ValueError(f"{name!r} cannot name a parameter")
        parameters[name] = value
    report = diagnose(formulas, u_range, parameters, seconds)
    typer.echo(json.dumps(report, allow_nan=False) if as_json else describe(report))
    raise typer.Exit(0 if report["mirror_descent"] else 1)
