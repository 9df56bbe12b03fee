"""The command line and the workflow."""

import os
import resource
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import command, seconds, table

TOOLS = Path(sys.executable).parent
MIRRORLAB, SNAKEMAKE = TOOLS / "mirrorlab", TOOLS / "snakemake"


def command_line(folder: str) -> None:
    cases = {"--help": ["--help"]}
    for rounds, dim in [(1_000, 10), (10**6, 10), (10**6, 100)]:
        path = Path(folder) / f"{rounds}-{dim}.csv"
        relatives = np.random.default_rng(0).uniform(0.99, 1.01, (rounds, dim))
        np.savetxt(path, relatives, "%.6f", ",")
        cases[f"compare, {rounds:,} × {dim}"] = ["compare", str(path), "--kind", "relatives"]
    cases["check sinh(u)"] = ["check", "sinh(u)"]
    rows = [[f"`{k}`", seconds(partial(command, MIRRORLAB, *v), 1)] for k, v in cases.items()]
    table("Commands", ["mirrorlab", "seconds"], rows)


def build(study: Path, cache: Path, *options: str) -> list[object]:
    """From nothing: wall and CPU seconds, and the CPU's shares in imports and compilation."""
    log = cache.with_suffix(".log")
    probe = {"PYTHONPATH": str(Path(__file__).parent / "probe"), "OVERHEAD_LOG": str(log)}
    environment = {**os.environ, **probe, "MIRRORLAB_CACHE": str(cache)}
    start, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command(SNAKEMAKE, "--cores", 2, *options, cwd=study, env=environment)
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
    shares = np.loadtxt(log).sum(axis=0) / cpu
    return [time.perf_counter() - start, cpu, *(f"{share:.0%}" for share in shares)]


def workflow(folder: str) -> None:
    study, trivial = Path(folder) / "study", Path(folder) / "trivial"
    command(MIRRORLAB, "init", study)
    rows = [
        ["full", *build(study, Path(folder) / "full")],
        ["smoke", *build(study, Path(folder) / "smoke", "--configfile", "config/smoke.yaml")],
    ]
    header = ["config", "wall seconds", "CPU seconds", "imports", "compilation"]
    table("Builds from nothing on two cores, compile cache empty", header, rows)
    stored = sum(path.stat().st_size for path in (study / "results").rglob("*"))
    print(f"\nThe full build stores {stored / 1e6:.0f} MB in `results/`.")
    trivial.mkdir()
    (trivial / "Snakefile").write_text('rule one:\n    output: touch("done")\n')
    ours, least = (seconds(partial(command, SNAKEMAKE, "-c8", cwd=at)) for at in (study, trivial))
    trace = seconds(partial(command, MIRRORLAB, "trace", "figures/lemma-4.png", cwd=study))
    header = ["no-op build", "one-rule Snakefile", "ratio", "`mirrorlab trace`"]
    table("With nothing to do, in seconds", header, [[ours, least, ours / least, trace]])
