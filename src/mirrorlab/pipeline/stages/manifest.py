"""The manifest: the records of a build's figures and of all that they were made from."""

from pathlib import Path

from mirrorlab.pipeline.files import digest_of, read_json, write_json
from mirrorlab.pipeline.job import Task
from mirrorlab.pipeline.provenance import FORMAT, Record, read_record

SHARED = ("code", "libraries")
"""The parts that many records have in common. Each is listed once, under its hash."""


def write(task: Task) -> None:
    manifest: Record = {"format": FORMAT, "jobs": {}} | {part: {} for part in SHARED}
    for job in task.inputs:
        record = manifest["jobs"][job] = read_record(task.folder, job) or {}
        for part in SHARED:
            key = digest_of(record[part])[:16]
            manifest[part][key], record[part] = record[part], key
    write_json(task.outputs[0], manifest)


def read(folder: Path) -> dict[str, Record]:
    """The records in the manifest of the build in `folder`, by job."""
    manifest = read_json(folder / "figures/manifest.json")
    if not manifest or manifest.get("format") != FORMAT:
        return {}
    return {
        job: record | {part: manifest[part][record[part]] for part in SHARED}
        for job, record in manifest["jobs"].items()
    }
