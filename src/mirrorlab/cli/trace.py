"""`mirrorlab trace`: from a figure or a claim back to its loss sequences."""

from pathlib import Path
from typing import Annotated

import typer


def trace(
    target: Annotated[
        Path,
        typer.Argument(help="A file in figures/ or results/, a claim's id or a figure's name."),
    ],
) -> None:
    """Show what a figure or a claim was made from, and whether that still matches.

    Exits 1 if a file is missing, or if data, code or settings have changed since.
    """
    from mirrorlab.pipeline.audit.chain import Chain, locate
    from mirrorlab.pipeline.publish.ledger.rows import rows_by_id, verdict_lines
    from mirrorlab.suggestion import suggest

    plan, name = locate(target)
    if "/" not in name:
        claims = rows_by_id(plan.build.path, plan.experiments)
        if name in claims:
            typer.echo(verdict_lines([claims[name]])[0] + "\n")
            name = f"figures/{claims[name]['figure']}"
        elif name not in plan.experiments:
            known = {*claims, *plan.experiments}
            raise ValueError(f"there is no claim or figure {name!r}. {suggest(name, known)}")
    chain = Chain.within(plan, name)
    typer.echo(chain.describe())
    if broken := chain.broken():
        typer.echo(f"\nBroken links: {', '.join(broken)}\nRebuild with: {chain.build.command()}")
        raise typer.Exit(1)
    typer.echo("\nEvery link matches.")
