"""`mirrorlab check`: is gradient descent on this q a mirror descent, and which?"""

import json
import re
from typing import Annotated

import typer

CONTEXT = {"ignore_unknown_options": True}
"""Lets a formula start with a minus."""
STATUS = {True: 0, False: 1, None: 3}


def check(
    formulas: Annotated[
        list[str],
        typer.Argument(
            metavar="FORMULA...", help="q, as one formula a coordinate, in u, v, w, g or u1, u2, …"
        ),
    ],
    u_range: Annotated[
        tuple[float, float] | None,
        typer.Option(
            "--range",
            metavar="LOW HIGH",
            help="Of each variable. By default the branch with u = 1, or 0.1 to 0.9 for several.",
        ),
    ] = None,
    parameter: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A named parameter; repeatable.")
    ] = None,
    initial: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A variable and its start; repeatable."),
    ] = None,
    seconds: Annotated[
        float, typer.Option(min=0, max=3600, help="How long SymPy may look for closed forms.")
    ] = 5.0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Say whether gradient descent on x = q(u) is a mirror descent, and which.

    Exits with 0 for yes, 1 for no, 2 for bad input and 3 if the test cannot decide.
    """
    from mirrorlab.cli.check.findings import diagnose
    from mirrorlab.cli.check.report import as_text

    for stray in (text for text in formulas if text.startswith("--") and text[2:3].isalpha()):
        raise ValueError(f"no such option: {stray}")
    parameters, start = named("--parameter", parameter), named("--initial", initial)
    report = diagnose(formulas, u_range, parameters, start, seconds)
    typer.echo(json.dumps(report, allow_nan=False) if as_json else as_text(report))
    raise typer.Exit(STATUS[report["mirror_descent"]])


def named(option: str, given: list[str] | None) -> dict[str, str]:
    """The values of a repeated option, which may also list them with commas."""
    values: dict[str, str] = {}
    for pair in (pair for text in given or [] for pair in re.split(r",(?=[^,]*=)", text)):
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not equals or name in values:
            raise ValueError(f"{option} takes NAME=VALUE, once for each name; got {pair!r}")
        values[name] = value
    return values
