"""A job, and the record of what it was made from."""

import platform
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from mirrorlab.pipeline.files import Digests, read_json

FORMAT = 1
"""The version of the stored format."""

Record = dict[str, Any]


@dataclass(frozen=True)
class Code:
    """Source files, named from their top-level package down, and installed libraries."""

    roots: dict[str, str]
    """The folder that holds each top-level package on this machine."""
    files: list[str]
    libraries: list[str]

    def digests(self, names: Iterable[str], digest: Digests) -> dict[str, str | None]:
        tops = {name: name.partition("/")[0].removesuffix(".py") for name in sorted(names)}
        return {name: digest(f"{self.roots.get(top)}/{name}") for name, top in tops.items()}

    def versions(self) -> dict[str, str | None]:
        return {"python": platform.python_version()} | {n: version(n) for n in self.libraries}


@dataclass(frozen=True)
class Job:
    """One step of a build. `inputs` and `outputs` are relative to the build's folder."""

    name: str
    stage: str
    """The function to call, as `module:function`."""
    code: Code
    outputs: list[str]
    inputs: dict[str, str] = field(default_factory=dict)
    """Each input, with the name of the job that makes it."""
    parameters: dict[str, Any] = field(default_factory=dict)
    directory: str = "."
    """What relative `data` paths start from."""
    data: list[str] = field(default_factory=list)

    @classmethod
    def parse(cls, fields: dict[str, Any]) -> "Job":
        return replace(cls(**fields), code=Code(**fields["code"]))

    def provenance(self, folder: Path, digest: Digests) -> Record:
        """What the job would be made from now. It holds no time, host or absolute path."""
        return {
            "format": FORMAT,
            "job": self.name,
            "parameters": self._portable(self.parameters),
            "data": [
                {"file": self._portable(file), "sha256": digest(Path(self.directory, file))}
                for file in self.data
            ],
            "inputs": {file: digest(folder / file) for file in self.inputs},
            "code": self.code.digests(self.code.files, digest),
            "libraries": self.code.versions(),
        }

    def _portable(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._portable(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._portable(item) for item in value]
        return Path(value).name if isinstance(value, str) and _is_absolute_file(value) else value


def _is_absolute_file(text: str) -> bool:
    return text.startswith("/") and Path(text).is_file()


@cache
def version(library: str) -> str | None:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return None


def record_file(job: str) -> str:
    return f"results/provenance/{job}.json"


def read_record(folder: Path, job: str) -> Record | None:
    """A job's provenance, with the hashes of its `outputs`, if it has run in this format."""
    record = read_json(folder / record_file(job))
    return record if isinstance(record, dict) and record.get("format") == FORMAT else None


def require_intact(folder: Path, file: str, job: str, digest: Digests) -> None:
    """Refuse a file that is not what `job` wrote."""
    if digest(folder / file) is None:
        raise ValueError(f"{file} has not been built")
    record = read_record(folder, job)
    if record is None or record["outputs"].get(file) != digest(folder / file):
        raise ValueError(f"{file} is damaged: it is not the file that was recorded")
