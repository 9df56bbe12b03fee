"""What a job is asked to do, and the record of what it was made from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NotRequired, TypedDict, cast

from mirrorlab.pipeline.store.files import Digest, read_json
from mirrorlab.pipeline.store.layout import job_of, record_file

FORMAT = 2
"""The version of the stored format. Every earlier one is read too."""

Hashes = dict[str, str | None]
Parameters = dict[str, Any]
"""JSON, whose keys depend on the stage."""


class Record(TypedDict):
    """It holds no time, host or absolute path. See docs/format.md."""

    format: int
    job: str
    parameters: Parameters
    data: list[dict[str, str | None]]
    inputs: Hashes
    code: Hashes
    libraries: dict[str, str | None]
    notes: NotRequired[list[str]]
    outputs: NotRequired[Hashes]


@dataclass(frozen=True)
class Request:
    """All that one job takes from the config."""

    parameters: Parameters = field(default_factory=dict)
    directory: str = "."
    """What relative `data` paths start from, itself relative to the working directory."""
    data: list[str] = field(default_factory=list)

    def recorded_parameters(self) -> Parameters:
        return self._portable(self.parameters)

    def recorded_data(self, root: Path, digest: Digest) -> list[dict[str, str | None]]:
        return [
            {"file": self._portable(file), "sha256": digest(root / self.directory / file)}
            for file in self.data
        ]

    def _portable(self, value: Any) -> Any:
        """A file given by its absolute path is recorded by its name."""
        if isinstance(value, dict):
            return {key: self._portable(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._portable(item) for item in value]
        is_file = isinstance(value, str) and value.startswith("/") and Path(value).is_file()
        return Path(value).name if is_file else value


def is_readable(stored: object) -> bool:
    """Whether this is a record or manifest in a known format."""
    return isinstance(stored, dict) and stored.get("format") in range(1, FORMAT + 1)


def read_record(folder: Path, job: str) -> Record | None:
    """A job's record, if it has run."""
    record = read_json(folder / record_file(job))
    return cast(Record, record) if is_readable(record) else None


def notes_of(folder: Path, experiment: str) -> list[str]:
    """What an experiment's check has to tell its reader, such as which columns it used."""
    record = read_record(folder, f"checks/{experiment}")
    return record.get("notes", []) if record else []


def require_intact(folder: Path, file: str, digest: Digest) -> Record:
    """The record of a file. Refuses a file that is not what its job wrote."""
    if digest(folder / file) is None:
        raise ValueError(f"{file} has not been built")
    record = read_record(folder, job_of(file))
    if record is None or record["outputs"].get(file) != digest(folder / file):
        raise ValueError(f"{file} is damaged: it is not the file that was recorded")
    return record
