"""What the Snakefile calls.

Snakemake goes by dates and by its own metadata. Neither survives a clone or a checkout, and neither
sees an edit to an imported module. `Builder.audit` reruns what the jobs' records call for.
"""

import atexit
import gc
import json
import os
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property, reduce
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.utils import available_cpu_count
from snakemake.workflow import Workflow

from mirrorlab.pipeline.audit import staleness
from mirrorlab.pipeline.audit.chain import Chain
from mirrorlab.pipeline.audit.overwriting import lose_nothing
from mirrorlab.pipeline.config import config_file
from mirrorlab.pipeline.config.build import Build, relative
from mirrorlab.pipeline.config.config_file import Tree
from mirrorlab.pipeline.config.plan import BuildPlan
from mirrorlab.pipeline.processes import handover, warm
from mirrorlab.pipeline.publish import terminal
from mirrorlab.pipeline.publish.ledger import readme
from mirrorlab.pipeline.publish.ledger.rows import ledger_of
from mirrorlab.pipeline.snakemake_internals import Internals, tidy_report
from mirrorlab.pipeline.store import originals
from mirrorlab.pipeline.store.files import sha256_of
from mirrorlab.pipeline.store.layout import PROJECT, outputs_of, record_file
from mirrorlab.pipeline.store.provenance import read_record

SNAKEFILE = str(PROJECT / "workflow/Snakefile")
"""For another workflow's `module`."""

Wildcards = dict[str, str]


def valid_yaml(file: str) -> str:
    """The file's name, or an exit that says on which line it is malformed. Snakemake would not."""
    if not Path(file).exists():
        sys.exit(
            f"Error: there is no {file} in {Path.cwd()}."
            " Name a config with --configfile, or set that folder up with `mirrorlab init`."
        )
    with _exit_on_mistake():
        config_file.load(Path(file))
    return file


def has_config(workflow: Workflow) -> bool:
    """Whether `--configfile`, or the `config` of a module, replaces the default file."""
    return Internals(workflow).has_config


class Builder:
    """One build of a Snakefile's `config`. Where a method takes a job, it may hold wildcards."""

    def __init__(self, workflow: Workflow, config: Tree) -> None:
        gc.freeze()  # Collecting Snakemake's own objects is a fifth of the time of a dry run.
        # uv installs no bytecode, so with this set every job would compile its libraries anew.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        snakemake = self._snakemake = Internals(workflow)
        with _exit_on_mistake():
            build = self._build = _build_of(snakemake, config)
            self.plan = BuildPlan.load(build)
            if snakemake.chooses_jobs:
                _require_writable(build)
                build.remember()
                if build.folder != ".":
                    print(f"This config builds in {build.folder}/", file=sys.stderr)
        self._digest = cache(sha256_of)
        self.cores = 1
        """Those that the build may use, and that this machine has."""
        with suppress(WorkflowError):  # There was no `--cores`.
            self.cores = min(workflow.cores, available_cpu_count())
        self.experiments = self.plan.experiments
        self.notebooks = [
            Path(job).name for job in self.plan.requests if job.startswith("notebooks/")
        ]
        config["report"] = LazyReport(self.plan)

    def path(self, file: str) -> str:
        """A file of the build, as a rule names it. Snakemake adds a module's prefix itself."""
        return str(Path(self._build.folder, file).relative_to(self._snakemake.prefix))

    def targets(self) -> dict[str, list[str]]:
        """The experiments that each name on the command line stands for. A rule keeps its name."""
        named = {name: [name] for name in self.experiments}
        for name, outline in self.experiments.items():
            if outline["study"]:
                named.setdefault(outline["study"], []).append(name)
        return {key: names for key, names in named.items() if not self._snakemake.has_rule(key)}

    def loss_threads(self, wildcards: Wildcards) -> int:
        """The cores for an experiment's losses, which may have parts that are made side by side.

        Each process repeats some work, so half of the cores are left to other jobs.
        """
        return min(max(self.cores // 2, 1), self.experiments[wildcards["name"]]["loss_cores"])

    def settings(self, job: str) -> Callable[[Wildcards], str]:
        """A parameter: all that the job takes from the validated config, as JSON."""

        def as_json(wildcards: Wildcards) -> str:
            request = self.plan.requests[job.format(**wildcards)]
            # Snakemake would take <word> for a path variable.
            return json.dumps(asdict(request)).replace("<", r"\u003c")

        return as_json

    def python(self, *libraries: str) -> Callable[[Wildcards, int], str]:
        """A parameter: Python with a fixed hash seed, the job's threads, and these preloaded."""
        python = shlex.join(handover.launch(*libraries))
        return lambda wildcards, threads: f"PYTHONHASHSEED=0 NUMBA_NUM_THREADS={threads} {python}"

    def audit(self, job: str) -> Callable[[Wildcards], list[str]]:
        """An input function that adds no input. It has the job run if its record is out of date."""
        once = cache(self._audit)

        def no_inputs(wildcards: Wildcards) -> list[str]:
            if self._snakemake.chooses_jobs:
                once(job.format(**wildcards))
            return []

        return no_inputs

    def start(self) -> None:
        """Take the build's lock. Unlike Snakemake's it ends with the process, even if killed."""
        import fcntl  # Not at the top, where Windows would fail before it is told what to do.

        lock = self._build.state / "lock"
        lock.parent.mkdir(parents=True, exist_ok=True)
        is_others = lock.exists() and not os.access(lock, os.W_OK)
        descriptor = os.open(lock, os.O_RDONLY if is_others else os.O_CREAT | os.O_RDWR, 0o666)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            sys.exit(f"Error: another build is writing to {self.path('results')}/.")
        except OSError as error:
            print(f"No lock here ({error.strerror}): run one build at a time.", file=sys.stderr)
        if self._build.is_paper:
            originals.keep(self._build.root)
        self._earlier = ledger_of(self._build.path)
        self._ledger_date = self._date_of("figures/claims.csv")
        if is_local := self._snakemake.is_local:
            # Jobs that take turns on a core empty each other's caches, and take a sixth longer.
            self._snakemake.limit_cores(self.cores)
        # Only Linux can safely fork these libraries. A cluster's jobs must stay where they are put,
        # and a `benchmark:` measures only the processes below its job's shell.
        if sys.platform != "linux" or not is_local or self._snakemake.has_benchmarks:
            os.environ.pop("MIRRORLAB_WARM", None)
        elif "MIRRORLAB_WARM" not in os.environ:
            atexit.register((stack := ExitStack()).close)
            with suppress(OSError):  # The temporary folder may not take a socket.
                os.environ["MIRRORLAB_WARM"] = stack.enter_context(warm.serving())

    def finish(self) -> None:
        """Remove the figures of experiments that left the config, update the README, and sum up."""
        build = self._build
        for path in build.path.glob(record_file("figures/*")):
            name = f"figures/{path.stem}"
            if name not in self.plan.requests and (record := read_record(build.path, name)):
                for file, recorded in record["outputs"].items():
                    if sha256_of(build.path / file) == recorded:
                        (build.path / file).unlink()
                path.unlink()
        if Chain.within(self.plan, "figures/manifest.json").broken():
            summary = terminal.whereabouts(build)
        else:
            if build.is_paper:
                readme.update(build.root)
            # Without a new ledger, a study that was named has just printed its own verdicts.
            is_new = self._date_of("figures/claims.csv") != self._ledger_date
            summary = terminal.summary(self.plan, self._earlier, in_full=is_new)
        print(f"\n{summary}\n", file=sys.stderr)

    def _date_of(self, file: str) -> int | None:
        return path.stat().st_mtime_ns if (path := self._build.path / file).exists() else None

    def _audit(self, job: str) -> None:
        build, files = self._build, [*outputs_of(job), record_file(job)]
        if job not in self.plan.requests or not any((build.path / f).exists() for f in files):
            return
        lose_nothing(self.plan, job, self._digest)
        record = read_record(build.path, job)
        problems = staleness.problems(self.plan, job, record, self._digest)
        if job == "manifest" and build.is_paper and not problems and readme.corrected(build.root):
            problems = ["the README differs from the ledger"]
        if problems:
            self._snakemake.force(Path(build.folder, record_file(job)))
        if problems and record:
            more = f", and {len(problems) - 1} more" * (len(problems) > 1)
            print(f"{job} is out of date: {problems[0]}{more}.", file=sys.stderr)


@dataclass(frozen=True)
class LazyReport:
    """What the captions in `workflow/report/` call. They can reach only the config."""

    plan: BuildPlan

    @cached_property
    def pages(self) -> object:
        from mirrorlab.pipeline.publish.report import ReportPages  # It loads xarray.

        tidy_report()
        return ReportPages(self.plan)


def _build_of(snakemake: Internals, config: Tree) -> Build:
    """The command line chooses the folder, unless this is a module with a config of its own."""
    files, overrides, prefix = relative(snakemake.read_files), snakemake.overrides, snakemake.prefix
    settings = {key: value for key, value in config.items() if not isinstance(value, LazyReport)}
    given = config_file.normalized(settings)
    layers = [*(config_file.load(Path(file)) for file in files), overrides]
    is_from_files = given == config_file.normalized(reduce(config_file.merge, layers))
    is_own = config is not snakemake.outermost_config and not is_from_files
    folder = "." if is_own else Build.requested(snakemake.named_files, overrides).folder
    if prefix.is_absolute() or ".." in prefix.parts:
        raise ValueError(f"the module: its prefix {prefix} must lie in the working directory")
    build = Build(Path.cwd(), files, overrides, str(prefix / folder))
    return build if is_from_files else replace(build, given=given)


def _require_writable(build: Build) -> None:
    """Snakemake lets only the owner and the group use its metadata, whatever the folders allow."""
    places = [build.path / name for name in ("", "results", "figures", "logs")]
    places += [build.root / ".snakemake", build.state, *build.root.glob(".snakemake/metadata/*")]
    for place in places:
        if not os.access(place, os.R_OK | os.W_OK) and place.exists():
            raise ValueError(
                f"{build.root}: another user owns {os.path.relpath(place)!r}, or it is read-only."
                " Build in a folder of your own (`mirrorlab init FOLDER`), or have the owner give"
                " this one to a group of yours and run `chmod -R g+w` on it."
            )


@contextmanager
def _exit_on_mistake() -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError) as error:
        sys.exit(f"Error in {error}" if isinstance(error, ValueError) else f"Error: {error}")
