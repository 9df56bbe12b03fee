"""A build's validated jobs, cached on the content of its config, code and data."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mirrorlab.pipeline.build import Build
from mirrorlab.pipeline.files import Digests, digest_of, read_json, write_text
from mirrorlab.pipeline.provenance import Job, version
from mirrorlab.suggestion import suggest

PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True)
class Plan:
    build: Build
    jobs: dict[str, Job]
    """By name, each after those it reads from."""
    kinds: dict[str, str]
    """The kind of each figure, which names its caption."""

    @classmethod
    def load(cls, build: Build, digest: Digests) -> "Plan":
        """Raises a `ValueError` if the config is wrong."""
        cache = build.root / build.state / "plan.json"
        own = _own_key(build, digest)
        stored = read_json(cache)
        if (
            not stored
            or stored["key"][0] != own
            or stored["key"][1] != _foreign_key(stored, build.root, digest)
        ):
            stored = _run_planner(build)
            stored["key"] = [own, _foreign_key(stored, build.root, digest)]
            write_text(cache, json.dumps(stored))
        return cls(build, {job["name"]: Job.parse(job) for job in stored["jobs"]}, stored["kinds"])

    def maker(self, file: str) -> Job:
        """The job that writes a file."""
        makers = {output: job for job in self.jobs.values() for output in job.outputs}
        if file not in makers:
            config = ", ".join(self.build.configs)
            raise ValueError(f"{config} does not make {file}. {suggest(file, makers)}")
        return makers[file]


def _run_planner(build: Build) -> dict[str, Any]:
    planner = subprocess.run(
        [sys.executable, "-m", "mirrorlab.pipeline.planner"],
        input=json.dumps({"configs": build.configs, "overrides": build.overrides}),
        cwd=build.root,
        env=os.environ | {"PYTHONHASHSEED": "0"},
        capture_output=True,
        text=True,
    )
    if planner.returncode:
        raise ValueError(f"{', '.join(build.configs)}: {planner.stderr.strip()}")
    return json.loads(planner.stdout)


def _own_key(build: Build, digest: Digests) -> str:
    """What is known to matter before planning."""
    files = [*(build.root / config for config in build.configs), *build.root.glob("*.py")]
    notebooks = sorted(build.root.glob("notebooks/*.ipynb"))
    place = [build.root, sys.prefix, os.environ.get("PYTHONPATH")]
    return digest_of([_contents([*files, PACKAGE], digest), notebooks, build.overrides, place])


def _foreign_key(planned: dict[str, Any], root: Path, digest: Digests) -> str:
    """What the plan turned out to use: a user's packages and data, and installed libraries."""
    jobs = planned["jobs"]
    roots = {top: folder for job in jobs for top, folder in job["code"]["roots"].items()}
    del roots[PACKAGE.name]
    paths = {Path(folder, top + end) for top, folder in roots.items() for end in ("", ".py")}
    for job in jobs:
        # A data file of the same name in the working directory would make the config ambiguous.
        paths.update(Path(base, file) for file in job["data"] for base in (job["directory"], root))
    libraries = {library for job in jobs for library in job["code"]["libraries"]}
    return digest_of([_contents(paths, digest), {name: version(name) for name in libraries}])


def _contents(paths: Iterable[Path], digest: Digests) -> dict[str, str | None]:
    """The hash of each of these files, and of each file within these folders."""
    files = []
    for path in paths:
        files.append(str(path))
        for folder, subfolders, names in os.walk(path):
            subfolders[:] = [name for name in subfolders if name != "__pycache__"]
            files += [f"{folder}/{name}" for name in names]
    return {file: found for file in files if (found := digest(file))}
