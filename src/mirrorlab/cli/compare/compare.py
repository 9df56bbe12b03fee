"""`mirrorlab compare`: both algorithms on a user's table."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

HORIZONS = 40
"""The rounds at which a saved figure or dataset has the regret."""
LONG_CELLS, LONG_BYTES = 10**6, 4 * 10**6
"""From this size of a table or of its file on, progress is shown."""

_columns = partial(typer.Option, metavar="A,B,C")
_reading = partial(typer.Option, rich_help_panel="If the table is ambiguous")


def compare(
    file: Annotated[
        Path,
        typer.Argument(help="A table: text or LIBSVM, packed or not, .xlsx, .npy, or - for stdin."),
    ],
    kind: Annotated[
        str,
        typer.Option(
            help="One of: prices, relatives, returns, losses, regression, classification."
        ),
    ],
    columns: Annotated[
        list[str] | None, _columns(help="Names or positions. By default, all with data.")
    ] = None,
    exclude: Annotated[list[str] | None, _columns(help="Columns to leave out.")] = None,
    include: Annotated[list[str] | None, _columns(help="Columns to play as well.")] = None,
    categories: Annotated[
        list[str] | None, _columns(help="Features whose values are categories, be they numbers.")
    ] = None,
    target: Annotated[str | None, typer.Option(help="The column to predict.")] = None,
    intercept: Annotated[
        bool, typer.Option("--intercept", help="Add a feature that is always 1.")
    ] = False,
    loss: Annotated[
        str | None, typer.Option(help="Of a classification: logistic, the default, or hinge.")
    ] = None,
    geometry: Annotated[
        str | None,
        typer.Option(
            help="Such as euclidean, 'tempered(tau=0.5)' or a formula in u. By default entropy, "
            "and for a classification hypentropy."
        ),
    ] = None,
    initial: Annotated[
        str | None, typer.Option(metavar="u=1,v=0.5", help="Where a map such as 'u*v' starts.")
    ] = None,
    domain: Annotated[
        str | None,
        typer.Option(
            help="Such as 'filled_simplex(floor=0.01)' or 'l2_ball(2)'. By default, one that suits "
            "the kind and the geometry."
        ),
    ] = None,
    eta: Annotated[
        str | None,
        typer.Option(
            help="The step size, or a formula such as '0.5/sqrt(t)'. By default, set from the "
            "table's scale."
        ),
    ] = None,
    algorithm: Annotated[
        list[str] | None, typer.Option(help="Another to run: ftrl, or your own as MODULE:CLASS.")
    ] = None,
    comparator: Annotated[
        str | None,
        typer.Option(
            metavar="X1,X2,…",
            help="Measure regret against this point, or a file with one for each round.",
        ),
    ] = None,
    start: Annotated[
        str | None, typer.Option(metavar="X1,X2,…", help="By default, the domain's centre.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    figure: Annotated[Path | None, typer.Option(help="Save a figure: .png or .pdf.")] = None,
    dataset: Annotated[Path | None, typer.Option(help="Save the runs as NetCDF: .nc.")] = None,
    header: Annotated[bool | None, _reading(help="Whether a row names the columns.")] = None,
    decimal: Annotated[str | None, _reading(help="The decimal mark: point or comma.")] = None,
    order: Annotated[
        str | None, _reading(help="The rows' order: oldest-first or newest-first.")
    ] = None,
    sheet: Annotated[str | None, _reading(help="The sheet of a workbook.")] = None,
    percent: Annotated[
        bool, _reading("--percent", help="Returns are in percent, with no % sign.")
    ] = False,
    skip_incomplete: Annotated[
        bool, _reading("--skip-incomplete", help="Leave out rows with a missing value.")
    ] = False,
    trust_kind: Annotated[
        bool, _reading("--trust-kind", help="Play numbers that look like another kind.")
    ] = False,
) -> None:
    """Run mirror descent (OMD) and reparameterized gradient descent (OGD) on your table."""
    given = dict(locals())
    from mirrorlab.arguments import array
    from mirrorlab.cli.compare import printing, saving
    from mirrorlab.formulas.schedule import Schedule
    from mirrorlab.pipeline.config.validation import validate
    from mirrorlab.specs import learners as specs
    from mirrorlab.specs.problems import DomainSpec, GeometrySpec
    from mirrorlab.tables import TableSpec, read_table
    from mirrorlab.tables.defaults import default_domain, default_geometry
    from mirrorlab.tables.loss_table import is_classifier
    from mirrorlab.tables.play import comparison
    from mirrorlab.tables.scaling import Scaling

    spec = validate(TableSpec, {name: given[name] for name in TableSpec.model_fields})
    saving.check_outputs(file, figure, dataset)
    if initial and not geometry:
        raise ValueError("--initial goes with a --geometry such as 'u*v'")
    named = {"reparameterization": geometry, "initial": initial} if initial else geometry
    geometry_spec = None if geometry is None else validate(GeometrySpec, named, "--geometry")
    domain_spec = None if domain is None else validate(DomainSpec, domain, "--domain")
    size = None if eta is None else specs.step_size(eta)
    further = specs.further_algorithms(algorithm or [])
    others = {specs.algorithm_name(text): specs.build_algorithm(text) for text in further}
    rival = None if comparator is None else specs.build_comparator(specs.point_or_file(comparator))

    with _stage("Reading the table", is_long=file.is_file() and file.stat().st_size >= LONG_BYTES):
        table = read_table(spec)
    losses, scaling = table.losses, None
    first = None if start is None else array("start", start.split(","), ndim=1)
    if domain is None and is_classifier(losses):
        scaling = Scaling(losses.features, intercept)
        losses = type(losses)(scaling.features(losses.features), losses.labels, copy=False)
        first, rival = (x if x is None else scaling.from_file(x) for x in (first, rival))
    its_geometry = geometry_spec.build() if geometry_spec else default_geometry(losses)
    its_domain = (
        domain_spec.build(losses.dim) if domain_spec else default_domain(losses, its_geometry)
    )
    try:
        runs = comparison(
            losses,
            its_geometry,
            its_domain,
            Schedule(size, losses.rounds) if isinstance(size, str) else size,
            first,
            others=others,
            comparator=rival,
            horizons=HORIZONS if figure or dataset else 1,
            stage=partial(_stage, is_long=losses.rounds * losses.dim >= LONG_CELLS),
        )
    except ValueError as error:
        if "regret=False" not in str(error):
            raise
        # There is no best fixed point, and the library's advice is about its own arguments.
        cause = str(error).rpartition(". ")[0] or str(error)
        raise ValueError(f"{cause}. Give a bounded --domain or a --comparator") from None
    if scaling:
        runs = scaling.in_file_units(runs)

    summary = printing.summarize(spec, table, runs, its_domain.within(its_geometry), eta is None)
    saving.save(spec, table, runs, figure, dataset)
    text = printing.as_text(summary, table)
    print(json.dumps(summary, allow_nan=False) if as_json else text)


@contextmanager
def _stage(
    text: str, rounds: int | None = None, *, is_long: bool
) -> Iterator[Callable[[int], object]]:
    """Show long work on stderr: as a bar in a terminal, and as a line elsewhere."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    if is_long and not console.is_terminal:
        console.print(f"{text}…")
    with Progress(
        console=console, transient=True, disable=not (is_long and console.is_terminal)
    ) as bar:
        task = bar.add_task(text, total=rounds)
        yield lambda done: bar.update(task, completed=done)
