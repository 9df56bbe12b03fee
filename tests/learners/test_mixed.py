import pickle

import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st

import mirrorlab as ml
from mirrorlab.geometry.mixed import MixedMap
from mirrorlab.learners.errors import LeftDomainError
from mirrorlab.losses.adversaries import PivotAdversary
from mirrorlab.losses.function import FunctionLosses

SQUARE = ml.Box(2, -1, 1)
SHEAR = MixedMap(["u1", "u2 + c*u1^2"], c=1)
GRADIENTS = np.random.default_rng(0).normal(size=(40, 2))


@pytest.mark.parametrize("losses", [ml.LinearLosses(GRADIENTS), PivotAdversary(2, 40, pivot=0.31)])
@pytest.mark.parametrize("eta", [0.01, [0.01, 0.02]])
def test_a_diagonal_map_gives_the_dataset_of_the_built_in_geometry(losses, eta):
    found, expected = (
        ml.run("ogd", q, ml.FilledSimplex(2), losses, eta)
        for q in (MixedMap(["u1^2/4", "u2^2/4"]), ml.Entropy())
    )
    np.testing.assert_allclose(found.u**2 / 4, found.x)
    xr.testing.assert_allclose(found.drop_vars("u"), expected, rtol=0, atol=1e-12)


def test_a_run_is_the_chain_rule_written_out():
    losses = FunctionLosses(lambda x, t: (GRADIENTS[t - 1] @ x, GRADIENTS[t - 1]), 2, 40)
    result = ml.run("ogd", SHEAR, SQUARE, losses, 0.02, start=[0.5, 0])
    first, second = 0.5, -0.25
    for x, (g1, g2) in zip(result.x.values, GRADIENTS, strict=True):
        np.testing.assert_allclose(x, [first, second + first**2], atol=1e-13)
        first, second = first - 0.02 * (g1 + 2 * first * g2), second - 0.02 * g2
    assert result.best_fixed_loss[-1] == pytest.approx(-np.abs(GRADIENTS.sum(axis=0)).sum())


def test_leaving_the_domain_names_the_step_size_and_the_round():
    push = ml.LinearLosses([[-1, 0]] * 5)
    with pytest.raises(LeftDomainError, match=r"eta = 0\.3 left its domain at round 5"):
        ml.run("ogd", SHEAR, SQUARE, push, [0.01, 0.3], start=[0, -0.5])
    # A step after the last round is never played, so it cannot fail.
    assert ml.run("ogd", SHEAR, SQUARE, push.first(4), 0.3, start=[0, -0.5]).x.max() < 1


def test_leaving_a_ball_is_noticed_inside_its_box():
    with pytest.raises(LeftDomainError, match="at round 2"):
        ml.run("ogd", MixedMap(["u1", "u2"]), ml.L1Ball(2), ml.LinearLosses([[1, 1]] * 2), 0.6)


def test_leaving_the_formulas_own_domain_names_the_round():
    root, push = MixedMap(["sqrt(u1)", "u2"]), ml.LinearLosses([[1, 0]] * 3)
    with pytest.raises(ValueError, match="at round 2"):
        ml.run("ogd", root, SQUARE, push, 1, start=[0.5, 0])


def test_softmax_stays_on_the_simplex_although_its_jacobian_is_singular():
    softmax = MixedMap([f"exp(u{i})/(exp(u1) + exp(u2))" for i in (1, 2)])
    losses = ml.LinearLosses([[1, 0]] * 500)
    x = ml.run("ogd", softmax, ml.Simplex(2), losses, 1, start=[0.9, 0.1]).x
    np.testing.assert_allclose(x[0], [0.9, 0.1])
    assert x[-1, 1] > 0.99


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.floats(-1e3, 1e3), st.floats(-1e3, 1e3))
def test_the_inverse_is_the_closed_form(first, second):
    mapping = MixedMap(["sinh(u1) + sinh(u2)", "sinh(u2)"])
    expected = np.arcsinh([first - second, second])
    np.testing.assert_allclose(mapping.q_inverse(np.array([first, second])), expected, atol=1e-11)


def test_a_tiny_coordinate_is_inverted_beside_a_large_one():
    u = MixedMap(["u1^2/4", "sinh(u2)"]).q_inverse(np.array([1e-20, 0.7]))
    np.testing.assert_allclose(u, [2e-10, np.arcsinh(0.7)], rtol=0, atol=2e-15)


def test_near_picks_the_branch():
    x = np.array([0.25, 0.5])
    np.testing.assert_allclose(MixedMap(["u1^2", "u1 + u2"]).q_inverse(x), [0.5, 0], atol=1e-14)
    other = MixedMap(["u1^2", "u1 + u2"], near=[-1, 0])
    np.testing.assert_allclose(other.q_inverse(x), [-0.5, 1])


@pytest.mark.parametrize(
    ("algorithm", "mapping", "domain", "cause"),
    [
        ("omd", SHEAR, SQUARE, 'must be "ogd"'),
        ("ogd", SHEAR, ml.Box(3, -1, 1), "the 2 coordinates of q"),
        ("ogd", SHEAR, ml.Unconstrained(2), "start is needed"),
        ("ogd", MixedMap(["1 + u1^2", "u2"]), SQUARE, "start .* no u"),
    ],
)
def test_what_cannot_run_is_refused(algorithm, mapping, domain, cause):
    with pytest.raises(ValueError, match=cause):
        ml.run(algorithm, mapping, domain, ml.LinearLosses(GRADIENTS), 0.01)


@pytest.mark.parametrize("formulas", [["u1", "u3"], ["u1", "__import__('os')"], [], 3])
def test_wrong_formulas_are_refused(formulas):
    with pytest.raises(ValueError):
        MixedMap(formulas)


@pytest.mark.parametrize("losses", [ml.LinearLosses([[1, 1]] * 9), PivotAdversary(2, 9, pivot=-1)])
def test_regret_is_never_against_a_point_out_of_reach(losses):
    problem = "ogd", MixedMap(["u1^2", "u2^2"])
    with pytest.raises(ValueError, match=r"q may not reach: x = \[-1\. -1\.\]"):
        ml.run(*problem, ml.Box(2, -1, 2), losses, 0.01)
    named = ml.run(*problem, ml.Box(2, -1, 2), losses, 0.01, comparator=[0, 0])
    np.testing.assert_allclose(
        named.regret, ml.run(*problem, ml.Box(2, 0, 2), losses, 0.01, start=[0.5, 0.5]).regret
    )


def test_a_learner_on_any_formula_can_be_pickled():
    learner = ml.Learner("ogd", MixedMap(["softplus(u1)", "erf(u2)"]), ml.Box(2, 0, 1), 0.1)
    copy = pickle.loads(pickle.dumps(learner))
    np.testing.assert_equal(copy.update([1, -1]), learner.update([1, -1]))
