"""`mirrorlab verify`: compare a rebuild with the published figures."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from mirrorlab.pipeline.audit.chain import Chain
    from mirrorlab.pipeline.store.differences import Tables

SHOWN_CAUSES = 6
SHOWN_CELLS = 10


def verify(
    figures: Annotated[
        Path, typer.Argument(help="The rebuilt figures, or one of them by name, as in figure-1.")
    ] = Path("figures"),
    against: Annotated[
        Path | None,
        typer.Option(help="A folder of figures, or the one above it, in place of the published."),
    ] = None,
    rtol: Annotated[float, typer.Option(min=0, help="Relative tolerance.")] = 1e-6,
    atol: Annotated[float, typer.Option(min=0, help="Absolute tolerance.")] = 1e-9,
) -> None:
    """Compare a rebuild's plotted values and verdicts with the published ones.

    Exits 1 if any moved, or if the figures are stale or have not been built here.
    """
    from mirrorlab.pipeline.audit.chain import Chain, locate
    from mirrorlab.pipeline.store import originals
    from mirrorlab.pipeline.store.differences import Comparison, parsed

    is_whole = figures.resolve().name == "figures" or figures.name == "figures"
    chain = Chain.within(*locate(figures / "manifest.json" if is_whole else figures))
    name = chain.experiment
    if not (is_whole or name):
        raise ValueError(f"{figures} is neither a folder named figures nor one figure")
    _require_current(chain)

    if against is None:
        source, published = originals.published(chain.build.path)
    else:
        source = str(against)
        published = originals.tables_in(against / "figures") or originals.tables_in(against)
    if not published:
        raise ValueError(f"there are no figures to compare with in {source}")
    # A table that no job makes any more is a leftover, and must not agree with its old self.
    made = [chain.build.path / file for link in chain.links for file in link.outputs]
    old = parsed(published)
    new = parsed({file.name: file.read_bytes() for file in made if file.suffix == ".csv"})
    if name:
        old, new = _with_own_claims(name, chain.build.path, old, new)

    moved = Comparison(rtol, atol, SHOWN_CELLS if name else 1).differences(old, new)
    for text in moved:
        typer.echo(text)
    outcome = f"The values of {name} agree" if name else f"All {len(old)} tables agree"
    outcome = f"Differences: {len(moved)}" if moved else outcome
    typer.echo(f"{outcome} (rtol {rtol:g}, atol {atol:g}, against {source}).")
    raise typer.Exit(1 if moved else 0)


def _require_current(chain: "Chain") -> None:
    if causes := Counter(problem for link in chain.links for problem in link.problems):
        for cause, _ in causes.most_common(SHOWN_CAUSES):
            typer.echo(cause)
        if len(causes) > SHOWN_CAUSES:
            typer.echo(f"and {len(causes) - SHOWN_CAUSES} more")
        command = chain.build.command(*chain.links[0].outputs[:1] if chain.experiment else [])
        typer.echo(f"\nThe figures are stale or not built. First run: {command}")
        raise typer.Exit(1)


def _with_own_claims(name: str, folder: Path, old: "Tables", new: "Tables") -> tuple["Tables", ...]:
    """One figure's table and claims, then and now. Prints what the claims measured.

    The new claims are those of its check, since a build of one figure leaves the ledger as it was.
    """
    import pandas as pd

    from mirrorlab.pipeline.publish.ledger.rows import COLUMNS, stored_rows
    from mirrorlab.pipeline.store.differences import LEDGER, parsed

    rows = pd.DataFrame(stored_rows(folder / f"results/checks/{name}.nc"), columns=COLUMNS)
    new = new | parsed({LEDGER: rows.to_csv(index=False, float_format="%.10g").encode()})
    old = {file: table for file, table in old.items() if file in new}
    if "figure" in old.get(LEDGER, ()):
        old[LEDGER] = old[LEDGER][old[LEDGER].figure == f"{name}.png"]
        for row in old[LEDGER].merge(new[LEDGER], on="id", suffixes=("_old", "_new")).itertuples():
            typer.echo(f"{row.id}\n    old: {row.verdict_old}, {row.measured_old}")
            typer.echo(f"    new: {row.verdict_new}, {row.measured_new}")
    return old, new
