import gc
import os
import sys

import pytest
from hypothesis import settings

from mirrorlab.pipeline.processes import warm
from mirrorlab.pipeline.processes.launcher import ONE_THREAD

# The workers, and the programs that they start, take a core each and run as the workflow's jobs do.
os.environ.update(ONE_THREAD | warm.FEW_FAULTS)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
gc.set_threshold(100_000)

# A first example may compile a kernel, so no example has a deadline.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def warmth():
    """The environment in which `handover` finds an interpreter that all tests share."""
    if sys.platform != "linux":
        yield {}
        return
    with warm.serving() as address:
        yield {"MIRRORLAB_WARM": address}


@pytest.fixture(scope="session")
def perform():
    """Takes an experiment through its stages, and gives its check and its claims by id."""

    def stages(experiment):
        losses = dict(experiment.losses())
        runs = {name: experiment.run(name, losses) for name in experiment.algorithms}
        check = experiment.check(losses, runs)
        return check, {claim.id: claim for claim in experiment.claims(check)}

    return stages
