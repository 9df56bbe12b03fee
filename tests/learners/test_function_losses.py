import cvxpy as cp
import numpy as np
import pytest
import xarray as xr
from scipy.special import expit

import mirrorlab as ml
from mirrorlab.domains.projections.euclidean import project
from mirrorlab.losses.function import FunctionLosses
from mirrorlab.losses.solvers.certificate import UncertifiedError

RANDOM = np.random.default_rng(0)
FEATURES, TARGETS = RANDOM.normal(size=(60, 3)), RANDOM.normal(size=60)
BOX = ml.Box(3, -1, 1)


def squared(x, t):
    error = FEATURES[t - 1] @ x - TARGETS[t - 1]
    return error**2 / 2, error * FEATURES[t - 1]


def absolute(x, t):
    error = FEATURES[t - 1] @ x - TARGETS[t - 1]
    return abs(error), np.sign(error) * FEATURES[t - 1]


def logistic(x, t):
    margin = FEATURES[t - 1] @ x - TARGETS[t - 1]
    return np.logaddexp(0, margin), expit(margin) * FEATURES[t - 1]


def play(function, domain=BOX, **options):
    return ml.run("ogd", ml.Euclidean(), domain, FunctionLosses(function, 3, 60), 0.05, **options)


@pytest.mark.parametrize("algorithm", ["omd", "ogd"])
@pytest.mark.parametrize("eta", [0.1, np.geomspace(0.01, 1, 11)])
def test_a_function_gives_the_dataset_of_the_compiled_loss(algorithm, eta):
    setting, options = (algorithm, ml.Entropy(), ml.Simplex(3)), {"start": [0.2, 0.3, 0.5]}
    found = ml.run(*setting, FunctionLosses(squared, 3, 60), eta, **options)
    expected = ml.run(*setting, ml.SquaredLosses(FEATURES, TARGETS), eta, **options)
    xr.testing.assert_allclose(found, expected, atol=1e-5)
    xr.testing.assert_allclose(found.x, expected.x, atol=1e-12, rtol=0)
    assert found.attrs == expected.attrs


@pytest.mark.parametrize(("function", "atom"), [(logistic, cp.logistic), (absolute, cp.abs)])
@pytest.mark.parametrize(
    ("domain", "rules"),
    [
        (BOX, lambda x: [cp.abs(x) <= 1]),
        (ml.Simplex(3, 0.05), lambda x: [x >= 0.05, cp.sum(x) == 1]),
        (ml.PositiveBall(3, 2), lambda x: [x >= 0, cp.norm(x) <= 1]),
        (ml.L1Ball(3, 0.4), lambda x: [cp.norm1(x) <= 0.4]),
        (ml.L2Ball(3, 0.2), lambda x: [cp.norm2(x) <= 0.2]),
    ],
)
def test_the_comparator_matches_cvxpy_and_its_gap_is_a_bound(function, atom, domain, rules):
    result = play(function, domain, record=[1, 2, 10])
    for t in result["round"].values:
        x, found = cp.Variable(3), result.sel(round=t)
        least = cp.Problem(cp.Minimize(cp.sum(atom(FEATURES[:t] @ x - TARGETS[:t]))), rules(x))
        assert found.best_fixed_loss >= least.solve() - 1e-7
        x.value = project(domain, x.value)  # CVXPY's own point may lie slightly outside.
        assert found.best_fixed_loss - found.optimality_gap <= least.objective.value + 1e-12
        assert found.optimality_gap < 1e-5
    domain.admit("the best point", result.best_fixed_point.values)


def test_a_loss_may_be_infinite_on_the_boundary():
    def log_loss(x, t):
        return -np.log(x[t % 3]), -np.eye(3)[t % 3] / x[t % 3]

    result = ml.run("omd", ml.Entropy(), ml.Simplex(3), FunctionLosses(log_loss, 3, 4), 0.1)
    entropies = [0, 2 * np.log(2), 3 * np.log(3), 6 * np.log(2)]
    np.testing.assert_allclose(result.best_fixed_loss, entropies, atol=1e-7)


def test_single_precision_is_enough():
    def rounded(x, t):
        return tuple(map(np.float32, squared(x, t)))

    np.testing.assert_allclose(play(rounded).regret, play(squared).regret, atol=1e-4)


def test_calls_are_in_order_and_regret_takes_a_bounded_number_more():
    calls = []

    def counted(x, t):
        calls.append(t)
        return squared(x, t)

    play(counted, regret=False)
    assert calls == list(range(1, 61))
    play(counted, record=[60])
    assert len(calls) < 40 * 60


def test_the_function_cannot_corrupt_the_run():
    shared = np.zeros(3)

    def careless(x, t):
        value, shared[:] = squared(x, t)
        x[:] = np.nan
        return value, shared

    xr.testing.assert_identical(play(careless), play(squared))


@pytest.mark.parametrize("regret", [True, False])
@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (lambda x: 1.0, "must return a pair"),
        (lambda x: (np.nan, x), "the value must be finite, got NaN"),
        (lambda x: (x, 1.0), "the value must be a single number"),
        (lambda x: (1.0, x[:2]), "the gradient has 2 coordinates, and x has 3"),
        (lambda x: (1.0, 1.0), "the gradient must be a 1-D array"),
        (lambda x: (1.0, x + np.inf), "the gradient must be finite"),
        (lambda x: (1.0, x * 1j), "complex"),
        (lambda x: 1 / 0, "raised ZeroDivisionError"),
    ],
)
def test_a_fault_names_its_round(wrong, cause, regret):
    with pytest.raises(ValueError, match=f"at round 7.*{cause}"):
        play(lambda x, t: wrong(x) if t == 7 else squared(x, t), regret=regret)


def test_a_fault_that_stops_the_comparator_is_shown():
    with pytest.raises(ValueError, match="at round 1 raised KeyError"):
        play(lambda x, t: (x[0], [1, 0, 0]) if x[0] > -0.3 else {}[t])


@pytest.mark.parametrize(
    "function",
    [
        lambda x, t: (-((x - 0.1) ** 2).sum(), -2 * (x - 0.1)),
        lambda x, t: (squared(x, t)[0], -squared(x, t)[1]),
        lambda x, t: squared(x, RANDOM.integers(60)),
    ],
    ids=["concave", "wrong gradient", "random"],
)
def test_regret_is_refused_where_tangents_prove_nothing(function):
    with pytest.raises(ValueError, match="regret needs a convex function"):
        play(function)
    assert play(function, regret=False).sizes["round"] == 60


def test_a_saddle_at_the_centre_is_not_certified():
    def factorization(x, t):
        return (x[0] * x[1] - 1) ** 2, 2 * (x[0] * x[1] - 1) * x[::-1]

    for side in 2, 1e9:
        with pytest.raises(UncertifiedError, match=r"convex function.*comparator=.*regret=False"):
            FunctionLosses(factorization, 2, 100).best_fixed(ml.Box(2, -side, side), [100])


def test_a_narrow_well_that_the_run_found_refutes_the_certificate():
    well = np.array([0.41, 0.73, -0.27])

    def pitted(x, t):
        depth = 5 * np.exp(-1e4 * (x - well) @ (x - well))
        return x @ x - depth, 2 * x + 2e4 * depth * (x - well)

    assert play(pitted, start=-well).best_fixed_loss[-1] == 0
    with pytest.raises(UncertifiedError, match="convex function"):
        play(pitted, start=well)


@pytest.mark.parametrize("function", [squared, absolute])
@pytest.mark.parametrize("low", [-1e9, 0])
def test_a_huge_box_has_the_comparator_of_a_small_one_that_holds_it(function, low):
    losses = FunctionLosses(function, 3, 60)
    huge = losses.best_fixed(ml.Box(3, low, 1e9), [10, 60])
    small = losses.best_fixed(ml.Box(3, max(low, -3), 3), [10, 60])
    np.testing.assert_allclose(huge.loss, small.loss, rtol=2e-6)
    assert (huge.gap <= 1e-4 * huge.loss).all()


def test_regret_needs_a_bounded_domain():
    with pytest.raises(ValueError, match="Use a bounded domain"):
        play(squared, ml.Unconstrained(3), start=[0, 0, 0])


def test_the_sum_is_that_of_the_compiled_loss():
    found = FunctionLosses(squared, 3, 60).summed(FEATURES[:2])
    expected = ml.SquaredLosses(FEATURES, TARGETS).summed(FEATURES[:2])
    np.testing.assert_allclose(np.column_stack(found), np.column_stack(expected))


@pytest.mark.parametrize(
    ("arguments", "name"),
    [((3, 3, 3), "value_and_gradient"), ((squared, 0, 3), "dim"), ((squared, 3, 1.5), "rounds")],
)
def test_wrong_arguments_are_named(arguments, name):
    with pytest.raises(ValueError, match=name):
        FunctionLosses(*arguments)


def test_planes_that_differ_by_rounding_alone_end_the_search():
    slope = np.array([79620.79458459276, 120981.0759270384, 110510.8743097435])

    def steep(x, t):
        error = slope @ x + 82639.9305203973
        return abs(error), np.sign(error) * slope

    best = FunctionLosses(steep, dim=3, rounds=1).best_fixed(ml.L1Ball(3, 1e6), [1])
    assert best.loss[0] <= best.gap[0] + 1e-9 < 1e-4
