"""A build loses no file. Snakemake deletes a job's outputs first, so this comes before any job."""

import shutil
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from mirrorlab.pipeline.config.plan import BuildPlan
from mirrorlab.pipeline.store import manifest
from mirrorlab.pipeline.store.files import Digest
from mirrorlab.pipeline.store.layout import outputs_of, record_file
from mirrorlab.pipeline.store.originals import git
from mirrorlab.pipeline.store.provenance import read_record

_listed = cache(manifest.read)


def lose_nothing(plan: BuildPlan, job: str, digest: Digest) -> None:
    """Copy each output of the job that has been altered, and stop at a file that never was one."""
    folder, shown = plan.build.path, Path(plan.build.folder)
    for file in _foreign(folder, job, digest):
        if not _has_run(folder, job):
            new = (each for each in plan.requests if not _has_run(folder, each))
            files = [str(shown / file) for each in new for file in _foreign(folder, each, digest)]
            sys.exit(
                f"Error: the build would replace {', '.join(files)}, which no build wrote and"
                " git does not hold. Nothing has run. Move, commit or delete that first."
            )
        name = shown / "logs/replaced" / file
        copy = name.with_stem(f"{name.stem}-{digest(folder / file):.12}")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / file, copy)
        print(f"{shown / file} will be rebuilt. It is kept as it is in {copy}.", file=sys.stderr)


def _foreign(folder: Path, job: str, digest: Digest) -> Iterator[str]:
    """The files in the job's way that no build wrote, and that git could not bring back."""
    record = read_record(folder, job)
    for file in outputs_of(job) if record else [*outputs_of(job), record_file(job)]:
        written = file, digest(path := folder / file)
        if not path.exists() or (record and written in record["outputs"].items()):
            continue
        listed = _listed(folder)
        is_listed = job in listed and written in listed[job]["outputs"].items()
        if not (is_listed or (listed and file == manifest.FILE) or _is_in_git(path)):
            yield file


def _has_run(folder: Path, job: str) -> bool:
    """Then a foreign file is an output that was damaged or edited, or left by a killed job."""
    return bool(read_record(folder, job)) or (folder / f"logs/{job}.log").exists()


def _is_in_git(path: Path) -> bool:
    """Whether git's index has the file as it is now."""
    indexed = git(path.parent, "rev-parse", f":./{path.name}")
    return bool(indexed) and indexed == git(path.parent, "hash-object", "--", path.name)
