import numpy as np
import pytest

from mirrorlab.experiments.flows.experiment import SOLVER_TOLERANCE, Flows, flow
from mirrorlab.experiments.flows.plot import draw
from mirrorlab.geometry.entropy import Entropy

SETTINGS = {
    "geometries": ["entropy", "log_barrier", "tempered(0.5)"],
    "interval": [0.05, 0.95],
    "dim": 2,
    "seeds": 2,
    "duration": 2,
    "samples": 4,
    "substeps": [32, 64, 128, 256, 512],
    "distances": [0.002, 0.005, 0.01, 0.02, 0.04],
}


@pytest.fixture(scope="module")
def performed(perform):
    return perform(Flows(**SETTINGS))


def test_every_statement_holds_and_every_control_fails(performed):
    check, claims = performed
    assert {name: claim.finding.verdict for name, claim in claims.items()} == {
        "euler-steps": "holds",
        "equation-3": "holds",
        "main-theorem": "holds",
    }
    assert {claim.control_finding.verdict for claim in claims.values()} == {"fails"}
    assert claims["equation-3"].control_finding.value == pytest.approx(2, abs=0.05)
    draw(check).draw_without_rendering()


def test_the_log_barrier_s_remainder_is_that_of_the_exponential_series(performed):
    remainder = performed[0]["remainder"].remainder.sel(geometry="log barrier").isel(seed=0)
    h = remainder.separation.values
    np.testing.assert_allclose(remainder, np.expm1(h) - h - h**2 / 2, rtol=1e-6)


@pytest.mark.parametrize(
    ("name", "exact"),
    [
        ("omd", lambda t: 1 / (1 + 3 * np.exp(-t))),
        ("ogd", lambda t: 1 / (1 + 3 * np.exp(-t))),
        ("gd", lambda t: 1 - 0.75 * np.exp(-t)),
    ],
)
def test_each_flow_on_a_parabola_has_its_closed_form(name, exact):
    times = np.linspace(0, 3, 7)
    x = flow(name, Entropy(), lambda x: x - 1, np.array([0.25]), times, SOLVER_TOLERANCE)
    np.testing.assert_allclose(x[:, 0], exact(times), atol=1e-10)


def test_two_step_sizes_decide_nothing(perform):
    _, claims = perform(Flows(**SETTINGS | {"geometries": ["log_barrier"], "substeps": [8, 16]}))
    assert claims["euler-steps"].finding.verdict == "inconclusive"
    assert claims["main-theorem"].statement.endswith("The geometries are: log barrier.")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"interval": [0, 1]}, "strictly inside the range of entropy"),
        ({"substeps": [4, 4]}, "rising order"),
        ({"distances": [0.1, 5]}, "leave the interval"),
        ({"geometries": ["entropy", "entropy"]}, "twice"),
        ({"geometries": ["euclidean"]}, "is the control"),
    ],
)
def test_wrong_settings_are_refused(change, cause):
    with pytest.raises(ValueError, match=cause):
        Flows(**SETTINGS | change)
