import numpy as np
import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

import mirrorlab as ml
from mirrorlab.claims.verdicts import controlled
from mirrorlab.experiments.separation.experiment import Separation
from mirrorlab.experiments.separation.plot import draw
from mirrorlab.experiments.separation.theorem import TemperedGame, exponent

SETTINGS = {
    "taus": [0.25, 0.5],
    "horizons": [10**5, 10**6, 10**7, 10**8, 10**9],
    "grid_rounds": 10**6,
    "floor_range": [1e-5, 0.1],
    "eta_range": [1e-4, 1],
    "grid_points": 4,
}
taus = st.floats(0.05, 0.95)
floors = st.floats(-9, -0.4).map(lambda power: 10**power)
etas = st.floats(-3, 2).map(lambda power: 10**power)


def points(tau, floor, eta, start, gradients):
    """OGD in plain Python, by the proof's formula for a step."""
    xs, a = [start], 1 - tau / 2
    for g in gradients:
        x = xs[-1]
        moved = x and x * max(1 - a * eta * g * x ** (tau - 1), 0) ** (1 / a)
        xs.append(min(max(moved, floor), 1))
    return np.array(xs)


def regret(tau, floor, eta, start, gradients):
    gradients = np.ravel(gradients)
    return points(tau, floor, eta, start, gradients)[:-1] @ gradients - min(gradients.sum(), 0)


def test_the_verdicts_and_their_controls(perform):
    check, claims = perform(Separation(**SETTINGS))
    for claim in claims.values():
        assert (claim.finding.verdict, claim.control_finding.verdict) == ("holds", "fails")
    assert check["example"].x.max("round").values == pytest.approx([1, 0.05], abs=0.01)
    draw(check).draw_without_rendering()

    escaping = check | {"grid": check["grid"].assign(attained=check["grid"].attained / 10)}
    assert Separation(**SETTINGS).claims(escaping)[1].finding.verdict == "inconclusive"
    beaten = check | {"tuned": check["tuned"].assign(attained=check["tuned"].attained * 1.1)}
    assert Separation(**SETTINGS).claims(beaten)[0].finding.verdict == "fails"


@pytest.mark.parametrize("tau", [0.01, 0.99])
def test_short_horizons_refute_nothing(perform, tau):
    short = {"taus": [tau], "horizons": [100, 300, 1000, 3000, 10**4], "grid_rounds": 1000}
    _, claims = perform(Separation(**SETTINGS | short))
    assert {controlled(claim).finding.verdict for claim in claims.values()} == {"inconclusive"}


def test_a_wrong_exponent_is_refuted(perform, monkeypatch):
    monkeypatch.setattr("mirrorlab.experiments.separation.experiment.exponent", lambda tau: 2 / 3)
    assert perform(Separation(**SETTINGS))[1]["separation"].finding.verdict == "fails"


def test_the_floor_and_step_of_the_proof_balance_the_three_costs():
    tau = sympy.symbols("tau")
    alpha = exponent(tau)
    floor, eta = alpha - 1, -alpha  # As powers of T.
    for cost in (floor + 1, -eta, eta + (tau - 1) * floor + 1):
        assert sympy.simplify(cost - alpha) == 0


@given(taus, floors | st.just(0.0), etas, st.integers(10, 3000))
def test_the_attained_regrets_are_those_of_whole_runs(tau, floor, eta, rounds):
    game = TemperedGame(tau, rounds)
    bounce = game.ogd_sequence(floor, eta)
    whole = [np.ones(rounds), -np.ones(rounds), bounce.gradients(bounce.repeats(rounds))[:rounds]]
    assert all(np.abs(each).max() <= 1 for each in whole)
    expected = [regret(tau, floor, eta, 0.5, each) for each in whole]
    assert game.ogd_regrets(floor, eta) == pytest.approx(expected, rel=1e-8, abs=1e-8)


@given(taus, floors | st.just(0.0), etas, st.floats(0, 1), st.integers(1, 3000))
def test_each_sequence_forces_what_the_proof_says(tau, floor, eta, start, rounds):
    start, ones = max(start, floor), np.ones(rounds)
    down, up = (regret(tau, floor, eta, start, sign * ones) for sign in (1, -1))
    assert down >= floor * rounds * (1 - 1e-12)
    assert max(down, up) >= min(rounds / 4, 1 / (8 * eta))

    walk = int(np.ceil(1 / ((1 - tau) * eta)))
    bounces = np.resize(TemperedGame(tau, rounds).bounce(floor, eta), rounds)
    gradients = np.append(np.ones(walk), bounces)
    assert (points(tau, floor, eta, start, gradients)[walk::2] == floor).all()
    share = eta / (floor ** (1 - tau) + eta)  # s/(1 + s)
    promised = rounds * (1 - floor) * tau * share / 4 - walk
    assert regret(tau, floor, eta, start, gradients) >= promised - 1e-5


@given(taus, st.floats(-3, -0.4), st.floats(0.01, 0.9))
def test_no_sequence_found_beats_the_upper_bounds(tau, log_floor, share):
    floor, game = 10**log_floor, TemperedGame(tau, 300)
    eta = share * floor ** (1 - tau)
    assert max(game.ogd_regrets(floor, eta)) <= game.ogd_bound(floor, eta)
    assert game.regret("omd", 0, eta, game.omd_sequence(eta)) <= game.omd_bound(eta)


@pytest.mark.parametrize("algorithm", ["omd", "ogd"])
def test_the_library_s_own_adversary_stays_under_the_bounds(algorithm):
    game = TemperedGame(0.5, 2000)
    floor, eta = game.ogd_tuning() if algorithm == "ogd" else (0, game.omd_eta())
    bound = game.ogd_bound(floor, eta) if algorithm == "ogd" else game.omd_bound(eta)
    problem = algorithm, game.geometry, ml.Box(1, floor, 1)
    assert 0.8 * bound < ml.worst_case(*problem, eta=eta, rounds=2000, start=[0.5]).regret <= bound


@given(taus, floors, st.floats(0, 1), st.floats(0, 1), st.floats(-1, 1), st.floats(0.01, 0.99))
def test_a_real_step_keeps_the_upper_bound_s_allowance(tau, floor, x, c, g, s):
    geometry, x, c, eta = ml.Tempered(tau), max(x, floor), max(c, floor), s * floor ** (1 - tau)
    assume(eta > 1e-5)
    after = ml.step("ogd", geometry, ml.Box(1, floor, 1), [x], [g], eta)
    excess = g * (x - c) + (geometry.divergence([c], after) - geometry.divergence([c], [x])) / eta
    allowed = eta / 2 * ((1 - tau / 2) * x**tau + tau * c * x ** (tau - 1) / (2 * (1 - s)))
    assert excess <= allowed + 1e-9
    assert allowed <= eta / 2 + tau * s / (4 * (1 - s))


@pytest.mark.parametrize(
    "change",
    [{"taus": [0]}, {"floor_range": [0.1, 0.6]}, {"eta_range": [1]}, {"horizons": [10**11]}],
)
def test_wrong_settings_are_refused(change):
    with pytest.raises(ValueError, match=next(iter(change))):
        Separation(**SETTINGS | change)
