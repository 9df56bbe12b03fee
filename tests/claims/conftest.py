import pytest


@pytest.fixture(scope="session")
def perform():
    """Takes an experiment through its stages, and gives its check and its claims by id."""

    def stages(experiment):
        losses = experiment.losses()
        runs = {name: experiment.run(name, losses) for name in experiment.algorithms}
        check = experiment.check(losses, runs)
        return check, {claim.id: claim for claim in experiment.claims(check)}

    return stages
