"""Whether a job's outputs are still what its config, code and data would give."""

from pathlib import Path
from typing import Any

from mirrorlab.pipeline.files import Digests
from mirrorlab.pipeline.provenance import Job, Record


def damage(record: Record, folder: Path, digest: Digests) -> list[str]:
    """The outputs that exist but are not what was written."""
    return [
        f"{file} does not match its recorded hash"
        for file, recorded in record["outputs"].items()
        if digest(folder / file) not in (None, recorded)
    ]


def problems(job: Job, record: Record | None, folder: Path, digest: Digests) -> list[str]:
    """Why the job must run again. There is no reason if it is current."""
    found = [f"{file} is missing" for file in job.outputs if digest(folder / file) is None]
    if record is None:
        return found or [f"{job.outputs[0]} has no record of how it was made"]
    found += damage(record, folder, digest)
    now = job.provenance(folder, digest)
    # The record also lists modules that the job imported by a computed name.
    now["code"] |= job.code.digests(record["code"].keys() - now["code"].keys(), digest)
    if now["data"] != record["data"]:
        changed = [entry for entry in now["data"] if entry not in record["data"]] or record["data"]
        found += [f"data {entry['file']} has changed" for entry in changed]
    for part, noun in [("parameters", "setting"), ("code", "code"), ("libraries", "library")]:
        found += [f"{noun} {name} has changed" for name in _changed(record[part], now[part])]
    for file in _changed(record["inputs"], now["inputs"]):
        is_missing = now["inputs"].get(file, "") is None
        found.append(f"input {file} {'is missing' if is_missing else 'has changed'}")
    return found


def _changed(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    """The keys whose values differ, dotted where mappings are nested."""
    names = []
    for key in before | after:
        old, new = before.get(key, ...), after.get(key, ...)
        if isinstance(old, dict) and isinstance(new, dict):
            names += [f"{key}.{name}".removeprefix("settings.") for name in _changed(old, new)]
        elif old != new:
            names.append(key)
    return names
