import numpy as np
import pytest
from scipy.linalg import expm, logm

import mirrorlab as ml
from mirrorlab.experiments.matrices.experiment import LOOP_CENTRE, LOOP_RADIUS, RULES, Matrices

SMALL = Matrices(side=3, seeds=3, etas=[1e-4, 1e-3, 1e-2], laps=[1, 2, 3, 4, 6, 8])


def step(algorithm, start, gradient, eta):
    return RULES[algorithm](start, gradient[None], eta)[0]


@pytest.fixture(scope="module")
def check(perform):
    return perform(SMALL)[0]


def test_the_steps_are_their_formulas():
    start, (_, gradient) = SMALL.pair(0)
    mirrored, carrier = expm(logm(start) - 0.3 * gradient), np.eye(3) - 0.15 * gradient
    for algorithm, expected in [("omd", mirrored), ("ogd", carrier @ start @ carrier)]:
        found = step(algorithm, start, gradient, 0.3)
        np.testing.assert_allclose(found, expected / np.trace(expected), atol=1e-13)


@pytest.mark.parametrize("algorithm", ["omd", "ogd"])
def test_diagonal_matrices_are_the_entropy_on_the_simplex(algorithm):
    x, gradient = [0.2, 0.3, 0.5], [1.0, -2.0, 0.5]
    expected = ml.step(algorithm, ml.Entropy(), ml.Simplex(3), x, gradient, eta=0.4)
    found = step(algorithm, np.diag(x), np.diag(gradient), 0.4)
    np.testing.assert_allclose(found, np.diag(expected), atol=1e-14)


def test_the_first_order_gap_is_the_arithmetic_less_the_logarithmic_mean():
    start, gradient, eta = np.diag([0.9, 0.1]), np.array([[0.0, 1.0], [1.0, 0.0]]), 1e-6
    gap = step("omd", start, gradient, eta) - step("ogd", start, gradient, eta)
    assert gap[0, 1] / eta == pytest.approx(0.5 - 0.8 / np.log(9), rel=1e-6)


def test_gradient_descent_follows_the_loop(check):
    path = check["loop"].path.sel(algorithm="ogd").values
    np.testing.assert_allclose(np.linalg.norm(path - LOOP_CENTRE, axis=1), LOOP_RADIUS, atol=1e-9)


def test_mirror_descent_keeps_its_regret_bound_on_the_loop(check):
    """Regret is at most log(1/λ)/η + ηΣ‖G‖²/2, with λ the start's least eigenvalue."""
    losses, regret = SMALL.losses(), check["loop"].regret.sel(algorithm="omd", kind="general")
    for laps, found in zip(SMALL.laps, regret, strict=True):
        loop, eta = losses[f"laps-{laps}"].sel(kind="general"), float(found.horizon) ** -0.5
        squares = (np.linalg.norm(loop.gradient, 2, axis=(1, 2)) ** 2).sum()
        assert 0 < found < -np.log(np.linalg.eigvalsh(loop.start)[0]) / eta + eta * squares / 2


def test_each_claim_holds_and_its_control_fails(check):
    step_claim, regret_claim = SMALL.claims(check)
    for claim in (step_claim, regret_claim):
        assert (claim.finding.verdict, claim.control_finding.verdict) == ("holds", "fails")
    assert step_claim.control_finding.value == pytest.approx(1, abs=0.05)
    assert regret_claim.control_finding.value == pytest.approx(0.5, abs=0.05)
