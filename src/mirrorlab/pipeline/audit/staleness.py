"""Whether a job's outputs are still what today's config, code and data would give."""

from collections.abc import Mapping
from pathlib import Path

from mirrorlab.pipeline.config.plan import BuildPlan
from mirrorlab.pipeline.store import sources
from mirrorlab.pipeline.store.files import Digest
from mirrorlab.pipeline.store.layout import outputs_of
from mirrorlab.pipeline.store.provenance import FORMAT, Record


def damage(record: Record, folder: Path, digest: Digest) -> list[str]:
    """The outputs that exist but are not what was written."""
    return [
        f"{file} does not match its recorded hash"
        for file, recorded in record["outputs"].items()
        if digest(folder / file) not in (None, recorded)
    ]


def problems(plan: BuildPlan, job: str, record: Record | None, digest: Digest) -> list[str]:
    """Why the job must run again. There is no reason if it is current."""
    root, folder = plan.build.root, plan.build.path
    found = [f"{file} is missing" for file in outputs_of(job) if digest(folder / file) is None]
    if record is None:
        return found or [f"{outputs_of(job)[0]} has no record of how it was made"]
    if job not in plan.requests:
        return [f"{job} has left the config"]
    found += damage(record, folder, digest)
    if record["format"] != FORMAT:
        return [*found, f"an earlier version made it, in format {record['format']}"]
    request = plan.requests[job]
    if (data := request.recorded_data(root, digest)) != record["data"]:
        changed = [entry for entry in data if entry not in record["data"]] or record["data"]
        found += [f"data {entry['file']} has changed" for entry in changed]
    files = (file for name in record["code"] for file in sources.with_data(name, root))
    code = {file: digest(sources.locate(file, root)) for file in files}
    libraries = {name: sources.version(name) for name in record["libraries"]}
    for noun, names in [
        ("setting", _changed(record["parameters"], request.recorded_parameters())),
        ("code", _changed(record["code"], code)),
        ("library", _changed(record["libraries"], libraries)),
    ]:
        found += [f"{noun} {name} has changed" for name in names]
    for file, recorded in record["inputs"].items():
        if (now := digest(folder / file)) != recorded:
            found.append(f"input {file} {'has changed' if now else 'is missing'}")
    return found


def _changed(before: Mapping[str, object], after: Mapping[str, object]) -> list[str]:
    """The keys whose values differ, dotted where mappings are nested."""
    names = []
    for key in {**before, **after}:
        old, new = before.get(key, ...), after.get(key, ...)
        if isinstance(old, dict) and isinstance(new, dict):
            names += [f"{key}.{name}".removeprefix("settings.") for name in _changed(old, new)]
        elif old != new:
            names.append(key)
    return names
