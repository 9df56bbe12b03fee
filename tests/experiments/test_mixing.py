import numpy as np
import pytest
from scipy.optimize import minimize
from typer.testing import CliRunner

import mirrorlab as ml
from mirrorlab.claims.measures.loops import circle, horizon
from mirrorlab.cli import app
from mirrorlab.experiments.mixing.experiment import RADIUS, SQUARE, Mixing, regret_on_loop
from mirrorlab.experiments.mixing.maps import shear

SETTINGS = {
    "matrix": [[1, 0.5], [-0.3, 1]],
    "etas": [0.001, 0.003, 0.01],
    "probes": 10,
    "laps": [1, 2, 3],
    "shears": [0.5, 2],
    "shear_laps": 2,
}
SMALL = Mixing(**SETTINGS)
FORMULAS = {
    "mixed_sinh": ["sinh(u1) + 0.5*sinh(u2)", "(-0.3)*sinh(u1) + sinh(u2)"],
    "shear": ["u1", "u2 + u1^2"],
}


def curl(formulas, x):
    """∂₁Mᵢ₂ − ∂₂Mᵢ₁ for each row i of M, at each point x."""
    mapping = ml.MixedMap(formulas)
    slopes = mapping.metric_slopes(mapping.q_inverse(x))
    return slopes[..., 1, 0] - slopes[..., 0, 1]


@pytest.fixture(scope="module")
def outcome(perform):
    return perform(SMALL)


def test_each_claim_holds_and_its_control_fails(outcome):
    _, claims = outcome
    assert len(claims) == 4
    for claim in claims.values():
        assert (claim.finding.verdict, claim.control_finding.verdict) == ("holds", "fails")


@pytest.mark.parametrize("name", ["mixed_sinh", "shear"])
def test_regret_is_linear_exactly_where_the_check_command_finds_no_mirror_map(name, outcome):
    regret = outcome[0]["regret"][name]
    is_linear = np.polyfit(np.log(regret.horizon), np.log(regret), 1)[0] > 0.75
    said = CliRunner().invoke(app, ["check", *FORMULAS[name], "--range", "-1", "1"])
    assert said.exit_code == is_linear and isinstance(said.exception, SystemExit | None)


def test_the_curls_are_those_worked_by_hand(outcome):
    points = np.random.default_rng(0).uniform(-1, 1, (5, 2))
    np.testing.assert_allclose(curl(["u1", "u2 + 1.5*u1^2"], points), [[-3, 0]] * 5, atol=1e-12)
    np.testing.assert_allclose(curl(FORMULAS["mixed_sinh"], points), 0, atol=1e-12)
    np.testing.assert_allclose(outcome[0]["rate"].stokes, np.array(SMALL.shears) / 8)


@pytest.mark.parametrize("name", ["mixed_sinh", "shear"])
def test_the_losses_lead_the_point_round_the_circle(name):
    mapping, path, eta = SMALL.maps()[name], circle(2, RADIUS), horizon(2) ** -0.5
    losses = ml.LinearLosses(mapping.steering(path))
    result = ml.run(
        "ogd", ml.MixedMap(FORMULAS[name]), SQUARE, losses, eta, start=path[0], record="all"
    )
    np.testing.assert_allclose(result.x, path[:-1], atol=1e-11)
    gradients = losses.gradients
    assert regret_on_loop(mapping, gradients, path) == pytest.approx(float(result.regret[-1]))
    with pytest.raises(ValueError, match="do not lead"):
        regret_on_loop(mapping, 1.001 * gradients, path)


def test_linear_regret_remains_where_the_domain_is_convex_in_both_coordinates():
    """K = {|x₁| ≤ 1, x₁² − 1 ≤ x₂ ≤ 1} holds the loop and (−1, 0), so only Assumption 1 fails."""
    path = circle(2, RADIUS)
    gradients = shear(1.0).steering(path)
    assert (path[:, 1] > path[:, 0] ** 2 - 1).all()
    assert (gradients * (path[:-1] - [-1, 0])).sum() / horizon(2) == pytest.approx(1 / 8, rel=0.02)


def test_the_mirror_step_minimizes_its_objective():
    """The regularizer of sinh is y·arctan y − ½·log(1 + y²), taken at y = A⁻¹x."""
    losses, inverse = SMALL.losses(), np.linalg.inv(SMALL.matrix)
    probe = losses["probes"].isel(probe=0)
    slope = 0.01 * probe.gradient.values - np.arctan(inverse @ probe.x.values) @ inverse

    def objective(x):
        y = inverse @ x
        return slope @ x + (y * np.arctan(y) - np.log1p(y * y) / 2).sum()

    found = SMALL.run("omd", losses)["step"].matched.sel(probe=0, eta=0.01)
    np.testing.assert_allclose(found, minimize(objective, probe.x.values, tol=1e-9).x, atol=1e-6)


@pytest.mark.parametrize("change", [{"matrix": [[1, 1], [1, 1]]}, {"laps": [2, 1]}, {"etas": [1]}])
def test_wrong_settings_are_refused(change):
    with pytest.raises(ValueError, match=next(iter(change))):
        Mixing(**SETTINGS | change)
