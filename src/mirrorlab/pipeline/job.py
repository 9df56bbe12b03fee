"""The entry point of every job: `python -m mirrorlab.pipeline.job ORDER THREADS`."""

import gc
import os
import pkgutil
import sys
from dataclasses import dataclass
from pathlib import Path

from mirrorlab.pipeline.files import Digests, discard_partials, read_json, write_json
from mirrorlab.pipeline.provenance import Job, Record, record_file, require_intact

BLAS_THREADS = ("OMP_NUM", "OPENBLAS_NUM", "GOTO_NUM", "MKL_NUM", "VECLIB_MAXIMUM")


@dataclass(frozen=True)
class Task:
    """What a stage is given: its job, the build's folder, and the hashes taken as it began."""

    job: Job
    folder: Path
    started_from: Record

    @property
    def inputs(self) -> dict[str, Path]:
        """By the name of the job that made each."""
        return {job: self.folder / file for file, job in self.job.inputs.items()}

    @property
    def outputs(self) -> list[Path]:
        return [self.folder / file for file in self.job.outputs]

    def provenance(self) -> Record:
        """Includes any module that was imported by a computed name, which the plan cannot see."""
        code = self.job.code
        loaded = {
            Path(file).relative_to(root).as_posix()
            for name, module in list(sys.modules.items())
            if (root := code.roots.get(name.partition(".")[0]))
            and (file := getattr(module, "__file__", None))
            and Path(file).is_relative_to(root)
        }
        unseen = code.digests(loaded - set(code.files), Digests())
        return self.started_from | {"code": self.started_from["code"] | unseen}


def perform(job: Job, folder: Path) -> None:
    """Check the job's inputs, run its stage, and write its record last."""
    digest = Digests()
    for file, maker in job.inputs.items():
        require_intact(folder, file, maker, digest)
    task = Task(job, folder, job.provenance(folder, digest))
    record = folder / record_file(job.name)
    for path in (*task.outputs, record):
        discard_partials(path)
    pkgutil.resolve_name(job.stage)(task)
    outputs = {file: digest(folder / file) for file in job.outputs}
    write_json(record, task.provenance() | {"outputs": outputs})


if __name__ == "__main__":
    order_file, threads = sys.argv[1:]
    os.environ["NUMBA_NUM_THREADS"] = threads
    # The last bits of a threaded BLAS depend on how many threads it has.
    os.environ.update({f"{library}_THREADS": "1" for library in BLAS_THREADS})
    order = read_json(Path(order_file))
    job = Job.parse(order["job"])
    if job.code.roots.keys() == {"mirrorlab"} and job.name.startswith(("losses", "runs", "checks")):
        # Our kernels are optimized apart from Numba, and nothing else here uses it.
        os.environ["NUMBA_OPT"] = "0"
    # Imports and compilation make many small objects, and little garbage.
    gc.set_threshold(100_000)
    perform(job, Path(order["folder"]).absolute())
    # Collecting the libraries' objects on exit would add a third to a short job.
    gc.freeze()
