"""What `mirrorlab compare` saves."""

import io
from pathlib import Path

import xarray as xr

from mirrorlab.cli.compare.printing import FORMAT
from mirrorlab.pipeline.store.files import atomic
from mirrorlab.tables.loss_table import LossTable
from mirrorlab.tables.spec import TableSpec


def check_outputs(file: Path, figure: Path | None, dataset: Path | None) -> None:
    """Refuse, before any work, a path that cannot be written or that would destroy the table."""
    wanted = [("--figure", figure, [".png", ".pdf"]), ("--dataset", dataset, [".nc"])]
    for option, path, suffixes in wanted:
        if path is None:
            continue
        if path.exists() and file.exists() and path.samefile(file):
            raise ValueError(f"{option} {path} would overwrite the table. Choose another name")
        if path.suffix.lower() not in suffixes or path.is_dir():
            raise ValueError(
                f"{option} must be a file ending in {' or '.join(suffixes)}, got {path}"
            )


def save(
    spec: TableSpec, table: LossTable, runs: xr.Dataset, figure: Path | None, dataset: Path | None
) -> None:
    labels = [str(label) for label in table.labels[runs["round"].values - 1]]
    runs = runs.assign_coords(coordinate=table.columns, label=("round", labels))
    runs = runs.assign_attrs(
        format=FORMAT, file=Path(spec.source).name, table=spec.model_dump_json()
    )
    if dataset:
        # HDF5 crashes if the disk fills while it writes, so it writes to memory.
        runs.to_netcdf(content := io.BytesIO(), engine="h5netcdf")
        with atomic(dataset) as partial:
            partial.write_bytes(content.getbuffer())
    if figure:
        from mirrorlab.pipeline.publish import canvas
        from mirrorlab.plots.table_runs import draw

        with canvas.paper_style():
            canvas.save(draw(runs), figure)
