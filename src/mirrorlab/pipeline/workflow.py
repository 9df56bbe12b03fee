"""What the Snakefile calls.

Snakemake goes by modification times and by its own metadata, and neither survives a clone, a
checkout or an edit to an imported module. So each job has one more input, its *order*, which says
what to do. Before Snakemake looks, the order of a job that fails its audit is made new, and that of
any other job old.
"""

import fcntl
import json
import os
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mirrorlab.pipeline import audit
from mirrorlab.pipeline.build import Build
from mirrorlab.pipeline.files import Digests, write_text
from mirrorlab.pipeline.ledger import readme
from mirrorlab.pipeline.plan import Plan
from mirrorlab.pipeline.provenance import Job, read_record, record_file


@dataclass(frozen=True)
class Workflow:
    """The paths of a build's jobs, as rules need them. A job's name may hold wildcards."""

    plan: Plan

    @classmethod
    def prepare(cls, snakemake: Any) -> "Workflow":
        """Validate the config and issue the orders, or exit with what is wrong."""
        settings = snakemake.config_settings
        build = Build.requested(settings.configfiles, settings.config or {})
        digest = Digests(build.state / "digests.json")
        try:
            self = cls(Plan.load(build, digest))
        except ValueError as error:
            sys.exit(f"Error in {error}")
        # A job on a cluster reads the Snakefile again, and must leave the orders alone.
        if snakemake.is_main_process:
            if not build.is_paper:
                print(f"This config builds in {build.folder}/", file=sys.stderr)
            build.remember()
            self._issue_orders(digest)
        return self

    def path(self, file: str) -> str:
        return str(self.plan.build.folder / file)

    def order(self, job: str) -> str:
        return str(self.plan.build.state / "orders" / f"{job}.json")

    def record(self, job: str) -> str:
        return self.path(record_file(job))

    def log(self, job: str) -> str:
        return self.path(f"logs/{job}.log")

    def inputs(self, job: str) -> Any:
        """An input function."""
        return lambda wildcards: [
            self.path(file) for file in self.plan.jobs[job.format(**wildcards)].inputs
        ]

    def targets(self) -> list[str]:
        """Intermediates too, or a clone with committed figures would seem to be built."""
        return [self.path(file) for job in self.plan.jobs.values() for file in job.outputs]

    def lock(self) -> None:
        """Unlike Snakemake's lock, this ends with the process, so a killed build can resume."""
        descriptor = os.open(self.plan.build.state / "lock", os.O_CREAT | os.O_RDWR)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            sys.exit(f"Error: another build is writing to {self.path('results')}/.")

    def finish(self) -> None:
        """Remove the figures of experiments that left the config, and update the README."""
        build = self.plan.build
        digest = Digests(build.state / "digests.json")
        for path in build.path.glob(record_file("figures/*")):
            name = f"figures/{path.stem}"
            if name not in self.plan.jobs and (record := read_record(build.path, name)):
                for file, recorded in record["outputs"].items():
                    if digest(build.path / file) == recorded:
                        (build.path / file).unlink()
                path.unlink()
        if build.is_paper:
            readme.update(build.root)
        # Hashing the new results now keeps the next start quick.
        for job in self.plan.jobs.values():
            for file in job.outputs:
                digest(build.path / file)
        digest.save()

    def _issue_orders(self, digest: Digests) -> None:
        build = self.plan.build
        folder = build.path
        stale = set()
        for job in self.plan.jobs.values():
            record = read_record(folder, job.name)
            for problem in audit.damage(record, folder, digest) if record else []:
                print(f"{self.path(problem)}, and must be rebuilt.", file=sys.stderr)
            if audit.problems(job, record, folder, digest):
                stale.add(job.name)
        # `finish` follows only a build that ran some job.
        if build.is_paper and "ledger" not in stale and readme.corrected(build.root):
            stale.add("manifest")
        for job in self.plan.jobs.values():
            self._issue(job, is_stale=job.name in stale)
        digest.save()

    def _issue(self, job: Job, is_stale: bool) -> None:
        path = Path(self.order(job.name))
        order = {"folder": self.path(""), "job": vars(job) | {"code": vars(job.code)}}
        # Snakemake ignores a newer input if its content is what the job last saw.
        text = json.dumps(order | {"issued": time.time() if is_stale else 0})
        if not (path.exists() and path.read_text() == text):
            write_text(path, text)
        if not is_stale:
            os.utime(path, (1, 1))
            return
        # Outputs from an archive or another machine can be dated in the future.
        issued = path.stat().st_mtime
        for output in map(Path, map(self.path, job.outputs)):
            if output.exists() and output.stat().st_mtime >= issued:
                os.utime(output, (issued - 1, issued - 1))
