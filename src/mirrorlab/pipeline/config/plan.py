"""A build's validated config. It is cached, since validating imports every experiment.

A user's own class is asked each time, for its `files` or its defaults may depend on anything.
"""

import json
import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TypedDict

from mirrorlab.pipeline.config.build import Build
from mirrorlab.pipeline.processes import handover, libraries
from mirrorlab.pipeline.store import sources
from mirrorlab.pipeline.store.files import digest_of, read_json, sha256_of, write_json
from mirrorlab.pipeline.store.layout import PACKAGE, outputs_of
from mirrorlab.pipeline.store.provenance import Request
from mirrorlab.suggestion import suggest

PLANNER = "mirrorlab.pipeline.config.planner"


class Outline(TypedDict):
    """What the rules, the report and the paper need to know of an experiment."""

    algorithms: list[str]
    loss_cores: int
    study: str | None
    caption: str
    """In reStructuredText, or empty."""


@dataclass(frozen=True)
class BuildPlan:
    build: Build
    experiments: dict[str, Outline]
    """By name, in the ledger's order."""
    requests: dict[str, Request]
    """By job."""

    @classmethod
    def load(cls, build: Build) -> "BuildPlan":
        """Raises a `ValueError` if the config is wrong."""
        if not find_spec("fcntl"):
            raise OSError(
                "the workflow needs Linux or macOS. On Windows, run it in WSL:"
                " https://learn.microsoft.com/windows/wsl/install"
            )
        config = build.config()
        notebooks = sorted(build.root.glob("notebooks/*.ipynb"))
        place = [build.root, build.configs, PACKAGE, sys.prefix, os.environ.get("PYTHONPATH")]
        key, cache = digest_of([config, notebooks, place]), build.state / "plan.json"
        stored = read_json(cache) or {}
        if (
            stored.get("key") != key
            or any(sha256_of(file) != then for file, then in stored["files"].items())
            or any(sources.version(name) != then for name, then in stored["libraries"].items())
        ):
            stored = _run_planner(build, json.dumps([config, build.configs], default=str))
            if stored["is_built_in"]:
                with suppress(OSError):  # Reading a build needs no right to write there.
                    write_json(cache, stored | {"key": key})
        requests = {job: Request(**fields) for job, fields in stored["requests"].items()}
        return cls(build, stored["experiments"], requests)

    def require(self, file: str) -> None:
        """Refuse a file that no job writes."""
        made = [output for job in self.requests for output in outputs_of(job)]
        if file not in made:
            config = ", ".join(self.build.configs) or "the config"
            raise ValueError(f"{config} does not make {file}. {suggest(file, made)}")


def _run_planner(build: Build, question: str) -> dict:
    planner = subprocess.run(
        [*handover.launch(*libraries.STORAGE), "-m", PLANNER],
        input=question,
        cwd=build.root,
        env=os.environ | {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
    )
    if planner.returncode:
        raise ValueError(f"{', '.join(build.configs) or 'the config'}: {planner.stderr.strip()}")
    return json.loads(planner.stdout)
