"""The three stages of an experiment that compute: losses, run and check."""

import pkgutil
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import asdict
from typing import Any

from mirrorlab.claims.experiment import Bundle, Claim, Experiment
from mirrorlab.pipeline import storage
from mirrorlab.pipeline.job import Task


def losses(task: Task) -> None:
    with _experiment(task) as experiment:
        _store(task, experiment.losses())


def run(task: Task) -> None:
    (faced,) = map(storage.read, task.inputs.values())
    with _experiment(task) as experiment:
        _store(task, experiment.run(task.job.parameters["algorithm"], faced))


def check(task: Task) -> None:
    faced, *runs = map(storage.read, task.inputs.values())
    with _experiment(task) as experiment:
        checked = experiment.check(faced, dict(zip(experiment.algorithms, runs, strict=True)))
        prefix = task.job.parameters["id_prefix"]
        _store(task, checked, claims=[_plain(c, prefix) for c in experiment.claims(checked)])


@contextmanager
def _experiment(task: Task) -> Iterator[Experiment]:
    """The job's experiment, in the directory that its data paths start from."""
    kind = pkgutil.resolve_name(task.job.parameters["kind"])
    with chdir(task.job.directory):
        yield kind.model_validate(task.job.parameters["settings"])


def _store(task: Task, bundle: Bundle, **notes: Any) -> None:
    storage.write(task.outputs[0], bundle, provenance=task.provenance(), **notes)


def _plain(claim: Claim, id_prefix: str) -> dict[str, Any]:
    fields: dict[str, Any] = asdict(claim) | {"id": id_prefix + claim.id}
    for finding in (fields["finding"], fields["control_finding"]):
        finding.update(value=float(finding["value"]), uncertainty=float(finding["uncertainty"]))
    return fields
