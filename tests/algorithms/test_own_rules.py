"""Rules as a user writes them, against the same formulas in plain NumPy."""

from dataclasses import dataclass

import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose

import mirrorlab as ml
from mirrorlab.algorithms.heun import Heun
from mirrorlab.learners.setup import Setup

GRADIENTS = np.random.default_rng(0).uniform(-1, 1, (60, 11))
LINEAR = ml.LinearLosses(GRADIENTS)
FUNCTION = ml.FunctionLosses(lambda x, t: (GRADIENTS[t - 1] @ x, GRADIENTS[t - 1]), 11, 60)
EITHER_LOOP = pytest.mark.parametrize("losses", [LINEAR, FUNCTION], ids=["compiled", "python"])
CUBE = ml.Box(11, -1, 1)
PRODUCT = ml.from_reparameterization("u*v", initial={"u": 0.25, "v": 1.0})


@dataclass(frozen=True)
class AdaGrad(ml.MirrorDescent):
    epsilon: float = 0.0

    def initial_state(self, geometry, x):
        return (self.epsilon,)

    @ml.kernel
    def step(self, geometry, z, x, g, eta, squares):
        squares = squares + g * g
        return z - eta * g / np.sqrt(squares), squares


@pytest.mark.parametrize(("eta", "gap"), [(0.1, 1.86e-4), (0.01, 2.66e-7), (0.001, 2.76e-10)])
def test_heuns_step_is_within_eta_cubed_of_mirror_descent(eta, gap):
    problem = ml.LogBarrier(), ml.Unconstrained(1), [np.exp(0.3)], [1], eta
    apart = ml.step(Heun(), *problem) - ml.step("omd", *problem)
    assert abs(apart[0]) == pytest.approx(gap, rel=0.01)


@EITHER_LOOP
@pytest.mark.parametrize("epsilon", [0.0, 2.0])
def test_adagrad_keeps_its_sums(losses, epsilon):
    result = ml.run(AdaGrad(epsilon), ml.Euclidean(), CUBE, losses, 0.7, regret=False)
    x, roots = np.zeros(11), np.sqrt(epsilon + (GRADIENTS**2).cumsum(axis=0))
    for played, g, root in zip(result.x.values, GRADIENTS, roots, strict=True):
        assert_allclose(played, x, atol=1e-14)
        x = np.clip(x - 0.7 * g / root, -1, 1)
    assert result.algorithm == f"AdaGrad(epsilon={epsilon})"


@pytest.mark.parametrize(
    "learner", [(AdaGrad(), ml.Euclidean()), ("ogd", PRODUCT), ("ftrl", ml.Euclidean())], ids=str
)
def test_the_runs_of_a_sweep_keep_their_states_apart(learner):
    problem = *learner, CUBE, LINEAR
    sweep = ml.run(*problem, np.geomspace(1e-3, 0.03, 11))
    for eta in sweep.eta.values[::5]:
        xr.testing.assert_identical(sweep.sel(eta=eta), ml.run(*problem, eta))


def test_a_single_step_starts_from_the_initial_state():
    found = ml.step(AdaGrad(), ml.Euclidean(), CUBE, np.zeros(11), GRADIENTS, 0.5)
    assert_allclose(found, -0.5 * np.sign(GRADIENTS))


def test_a_rule_is_memoryless_unless_it_keeps_a_state():
    rules = ["omd", "ogd", Heun(), "ftrl", AdaGrad()]
    found = [Setup(rule, ml.Euclidean(), CUBE).memoryless for rule in rules]
    assert found == [True] * 3 + [False] * 2
    assert not Setup("ogd", PRODUCT, CUBE).memoryless


@EITHER_LOOP
def test_a_geometry_chooses_its_descent_and_its_start(losses):
    result = ml.run("ogd", PRODUCT, CUBE, losses, 0.02, regret=False)
    u, v = np.full(11, 0.25), np.ones(11)
    for t, g in enumerate(GRADIENTS):
        assert_allclose([result.u[t], result.v[t], result.x[t]], [u, v, u * v], atol=1e-15)
        u, v = u - 0.02 * g * v, v - 0.02 * g * u


@pytest.mark.parametrize("domain", [ml.Box(2, -1, 0.5), ml.L1Ball(2)], ids=str)
@pytest.mark.parametrize(
    "losses", [ml.LinearLosses([[-1, -1]] * 9), ml.FunctionLosses(lambda x, t: (0, [-1, -1]), 2, 9)]
)
def test_an_unprojected_rule_may_not_leave_its_domain(domain, losses):
    problem = "ogd", PRODUCT, domain
    with pytest.raises(ml.LeftDomainError, match=r"eta = 0\.1 left its domain at round 4"):
        ml.run(*problem, losses, [0.001, 0.1], regret=False)
    assert ml.run(*problem, losses.first(3), 0.1, regret=False).x.max() < 0.5
    with pytest.raises(ml.LeftDomainError):
        ml.step(*problem, [0.25, 0.25], [-1, -1], 1)


def changed(**members):
    return type("Changed", (AdaGrad,), members)()


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (Heun, r"write Heun\(\)"),
        (changed(step=None), "needs a method step"),
        (changed(initial_state=lambda *_: 0.0), "must return a tuple"),
        (changed(initial_state=lambda *_: (0.0, 1.0)), r"and then the 2 vector\(s\)"),
        (changed(state_names=("a", "b")), "at most one name a vector"),
        (changed(state_names=("x",)), "may not be named x"),
    ],
)
def test_a_mistaken_rule_is_named(rule, message):
    with pytest.raises(ValueError, match=message):
        ml.run(rule, ml.Euclidean(), CUBE, LINEAR, 0.1)


class Signed(ml.MirrorDescent):
    @ml.kernel
    def step(self, geometry, z, x, g, eta):
        return z - eta * np.sign(g)


class Fieldless(ml.MirrorDescent):
    def __init__(self):
        self.rate = 2.0

    @ml.kernel
    def step(self, geometry, z, x, g, eta):
        return z - self.rate * g


class Forgetful(AdaGrad):
    @ml.kernel
    def step(self, geometry, z, x, g, eta, squares):
        return z - eta * g


class Generous(AdaGrad):
    @ml.kernel
    def step(self, geometry, z, x, g, eta, squares):
        return z - eta * g, squares, g


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (Signed, r"sign\(pack\)"),
        (Fieldless, "'rate'"),
        (Forgetful, "a tuple"),
        (Generous, "a tuple"),
    ],
)
def test_a_rule_that_does_not_compile_gets_one_line_with_the_cause(rule, cause):
    with pytest.raises(ValueError, match=rf"\Aa kernel of {rule.__name__} cannot.*{cause}.*\Z"):
        ml.run(rule(), ml.Euclidean(), CUBE, LINEAR, 0.1)
