"""Run one stage of the workflow, and record what its outputs were made from.

A stage is a module that ends by calling `main`. Its settings come as JSON on standard input.
"""

import json
import sys
import traceback
from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from mirrorlab.pipeline.processes import launcher
from mirrorlab.pipeline.store import sources
from mirrorlab.pipeline.store.files import discard_partials, sha256_of, write_json
from mirrorlab.pipeline.store.layout import RECORDS, record_file
from mirrorlab.pipeline.store.provenance import FORMAT, Record, Request, require_intact


@dataclass
class Job:
    """What a stage is given. Its paths are absolute."""

    name: str
    folder: Path
    """The build's."""
    request: Request
    inputs: list[Path]
    outputs: list[Path]
    root: Path = field(default_factory=Path.cwd)
    """Snakemake's working directory."""
    notes: list[str] = field(default_factory=list)
    """A stage may add to these, for the record."""
    code_elsewhere: list[sources.SourceFile] = field(default_factory=list)
    """And to this: what the processes that it started have loaded."""

    def __post_init__(self) -> None:
        digest = self._digest = cache(sha256_of)
        self._data = self.request.recorded_data(self.root, digest)
        self.earlier = {
            file: require_intact(self.folder, file, digest) for file in self._names(self.inputs)
        }
        """The record of each input."""
        for key in self.request.parameters.keys() & {"kind", "plot"}:
            launcher.count_as_own(self.request.parameters[key])

    @cached_property
    def provenance(self) -> Record:
        """What the job's work has used. Refuses inputs made before an edit that it has seen."""
        used = sources.loaded(self.root) + self.code_elsewhere
        parameters, code = self.request.recorded_parameters(), sources.hashes(used)
        for entry in self.request.recorded_data(self.root, sha256_of):
            if entry not in self._data:
                raise sources.edited(str(entry["file"]))
        now = code | {"settings": parameters.get("settings")} if "settings" in parameters else code
        for file, record in self.earlier.items():
            before = record["code"] | record["parameters"]
            if changed := [key for key in now.keys() & before.keys() if now[key] != before[key]]:
                raise ValueError(f"{min(changed)} changed after {file} was made. Build again.")
        return Record(
            format=FORMAT,
            job=self.name,
            parameters=parameters,
            data=self._data,
            inputs={file: self._digest(self.folder / file) for file in self.earlier},
            code=code,
            libraries=sources.libraries(used),
            notes=self.notes,
        )

    def perform(self, stage: Callable[["Job"], None]) -> None:
        """The record is written last, so a job that has one has finished."""
        record_path = self.folder / record_file(self.name)
        for path in (*self.outputs, record_path):
            discard_partials(path)
        stage(self)
        record = self.provenance.copy()
        record["outputs"] = {
            file: self._digest(self.folder / file) for file in self._names(self.outputs)
        }
        write_json(record_path, record)

    def _names(self, paths: list[Path]) -> list[str]:
        return [path.relative_to(self.folder).as_posix() for path in paths]


def returned(value: Any, kind: type, source: str, wanted: str) -> Any:
    """A value from a user's code. Another kind ends the job, as no traceback would show why."""
    if not isinstance(value, kind):
        found = "None" if value is None else f"a value of type {type(value).__name__}"
        sys.exit(f"Error: {source} must return {wanted}. It gave {found}.")
    return value


def main(stage: Callable[[Job], None]) -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--input", nargs="*", default=[], type=Path.cwd().joinpath)
    parser.add_argument("--output", nargs="+", required=True, type=Path.cwd().joinpath)
    parser.add_argument("--record", required=True)
    given = parser.parse_args()
    folder, _, name = given.record.removesuffix(".json").rpartition(f"{RECORDS}/")
    request = Request(**json.load(sys.stdin))
    try:
        Job(name, Path.cwd() / folder, request, given.input, given.output).perform(stage)
    except Exception:
        sys.exit(traceback.format_exc().rstrip())  # Without the frames that launched the job.
