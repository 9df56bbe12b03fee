"""Open a build's stored results by name."""

import os
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import xarray as xr

from mirrorlab.claims.experiment import Bundle, Experiment
from mirrorlab.pipeline.config import kinds
from mirrorlab.pipeline.config.build import Build
from mirrorlab.pipeline.config.plan import BuildPlan
from mirrorlab.pipeline.publish.ledger.rows import COLUMNS, stored_rows
from mirrorlab.pipeline.store import storage
from mirrorlab.pipeline.store.files import sha256_of
from mirrorlab.pipeline.store.frames import plotted_values, tidy_frames
from mirrorlab.pipeline.store.provenance import Record, read_record, require_intact

STAGES = ("losses", "runs", "checks")


class Results:
    """The results of one build: `losses/NAME`, `runs/NAME/ALGORITHM` and `checks/NAME`.

    `folder` is a build's `results/`, or the folder above it. The default is the one that the
    variable `MIRRORLAB_RESULTS` names, or else the nearest from the working directory upward.
    """

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        given = Path(folder or os.environ.get("MIRRORLAB_RESULTS") or _nearest()).expanduser()
        given = given.absolute()
        is_store = given.name == "results" and not (given / "results").is_dir()
        self.folder = given if is_store else given / "results"
        self.figures = self.folder.with_name("figures")

    def names(self) -> list[str]:
        """What has been built."""
        paths = (path for stage in STAGES for path in sorted(self.folder.glob(f"{stage}/**/*.nc")))
        return [path.relative_to(self.folder).as_posix().removesuffix(".nc") for path in paths]

    def open(self, name: str) -> dict[str, xr.Dataset]:
        """A result's datasets, by name. `results[name]` is the same."""
        return storage.read(self._path(name))

    __getitem__ = open

    def frames(self, name: str) -> dict[str, pd.DataFrame]:
        """A result's datasets as tidy frames, with a row for each point and no padding."""
        return tidy_frames(self.open(name))

    def experiment(self, name: str) -> Experiment:
        """The experiment behind a figure, with the settings that it was built with."""
        parameters = self.provenance(_check(name))["parameters"]
        return kinds.class_of(parameters["kind"]).model_validate(parameters["settings"])

    def plotted(self, name: str, check: Bundle | None = None) -> pd.DataFrame:
        """The table of a figure's CSV at full precision, from its stored check or from this one."""
        kind = kinds.class_of(self.provenance(_check(name))["parameters"]["kind"])
        return plotted_values(kinds.plot_of(kind), check or self.open(_check(name)))

    def provenance(self, name: str) -> Record:
        """A result's settings, and the hashes of the data, inputs and code that made it."""
        return storage.read_note(self._path(name), "provenance")

    def claims(self, name: str | None = None) -> pd.DataFrame:
        """The ledger's rows, by id: all of them, or those of one experiment."""
        if name is not None:
            checks = [_check(name)]
        elif ledger := read_record(self.folder.parent, "ledger"):
            checks = list(ledger["inputs"])
        else:
            command = Build.at(self.folder.parent).command()
            raise ValueError(f"the ledger of {self.folder} has not been built. Run: {command}")
        paths = map(self._path, checks)
        rows = [row for path in paths for row in stored_rows(path)]
        return pd.DataFrame(rows, columns=list(COLUMNS)).set_index("id")

    def __iter__(self) -> Iterator[str]:
        return iter(self.names())

    def __repr__(self) -> str:
        return "\n  ".join(["Results:", *(self.names() or ["none have been built"])])

    def _path(self, name: str) -> Path:
        job = name.removeprefix("results/").removesuffix(".nc")
        file, build = f"results/{job}.nc", Build.at(self.folder.parent)
        try:
            require_intact(build.path, file, sha256_of)
        except ValueError as error:
            BuildPlan.load(build).require(file)  # Refuses a name that no job builds.
            raise ValueError(f"{error}. In {build.root}, run: {build.command(file)}") from None
        return build.path / file


def _check(name: str) -> str:
    return f"checks/{name.removeprefix('checks/')}"


def _nearest() -> Path:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "results").is_dir() or (folder / "Snakefile").is_file():
            return folder / "results"
    raise ValueError("there is no results/ here or above: pass its path, or set MIRRORLAB_RESULTS")
