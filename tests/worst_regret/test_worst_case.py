import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import mirrorlab as ml
from mirrorlab import worst_case
from mirrorlab.claims.measures.constants import constants
from mirrorlab.specs.sequences import FAMILIES
from mirrorlab.worst_regret.bounds import formula, upper_bound
from mirrorlab.worst_regret.dynamic_programming import LOOKAHEAD
from mirrorlab.worst_regret.evolution import SHORT, TRIAL_ROUNDS
from mirrorlab.worst_regret.game import Game

GEOMETRIES = {
    "entropy": ml.Entropy(),
    "log_barrier": ml.LogBarrier(),
    "tempered": ml.Tempered(0.5),
    "euclidean": ml.Euclidean(),
}
CASES = json.loads((Path(__file__).parents[1] / "reference/worst_case.json").read_text())["cases"]
PAPER = [
    (ml.Entropy(), ml.FilledSimplex(3, 0.01)),
    (ml.LogBarrier(), ml.Box(3, 0.01, 1)),
    (ml.Tempered(0.5), ml.PositiveBall(3, 2, 0.01)),
    (ml.Hypentropy(0.1), ml.Box(3, -1, 1)),
]
SETTINGS = [*PAPER, (ml.Entropy(), ml.Simplex(3)), (ml.Euclidean(), ml.L1Ball(3))]
ALGORITHMS = st.sampled_from(["omd", "ogd"])


def regret(algorithm, geometry, domain, losses, eta, **options):
    return float(ml.run(algorithm, geometry, domain, losses, eta, **options).regret[-1])


@pytest.mark.parametrize(
    "case", CASES, ids=lambda case: "{geometry}-{algorithm}-{eta:.2}".format(**case)
)
def test_boxes_reach_the_reference(case):
    box = ml.Box(2, case["low"], case["high"])
    worst = worst_case(
        case["algorithm"], GEOMETRIES[case["geometry"]], box, case["eta"], case["rounds"]
    )
    assert 0.995 * 2 * case["attained"] <= worst.regret <= worst.upper_bound * (1 + 1e-12)
    assert worst.upper_bound >= 2 * case["attained"] - 1e-5


@pytest.mark.parametrize("rounds", [4, 9, 16, 25])
def test_projected_gradient_descent_has_pepits_value(rounds):
    worst = worst_case("ogd", ml.Euclidean(), ml.Box(1, 0, 1), rounds**-0.5, rounds, start=[0])
    assert (worst.regret, worst.upper_bound) == pytest.approx([rounds**0.5] * 2)


@pytest.mark.parametrize(("algorithm", "eta"), list(product(["omd", "ogd"], [0.3, 1.2])))
def test_no_sequence_of_twelve_beats_dynamic_programming(algorithm, eta):
    """All 3¹² sequences of −1, 0 and 1, by the entropy's steps in closed form."""
    x, loss, total = np.array([0.3]), np.zeros(1), np.zeros(1)
    g = np.array([[-1.0], [0.0], [1.0]])
    factor = np.exp(-eta * g) if algorithm == "omd" else (1 - eta * g / 2) ** 2
    for _ in range(12):
        loss, total = (loss + g * x).ravel(), (total + g).ravel()
        x = (x * factor).clip(0.05, 1).ravel()
    most = (loss - np.minimum(0.05 * total, total)).max()
    worst = worst_case(algorithm, ml.Entropy(), ml.Box(1, 0.05, 1), eta, 12, start=[0.3])
    assert 0.999 * most <= worst.regret <= min(1.05 * most, worst.upper_bound)


@pytest.mark.parametrize("algorithm", ["omd", "ogd"])
@pytest.mark.parametrize(("geometry", "domain"), PAPER, ids=str)
def test_a_million_rounds_come_within_five_percent_of_the_bound(algorithm, geometry, domain):
    eta = constants(geometry, domain).step_scale(3**0.5) / 1000
    worst = worst_case(algorithm, geometry, domain, eta, 10**6)
    assert 0.95 * worst.upper_bound <= worst.regret <= worst.upper_bound
    limit = formula(Game.of(algorithm, geometry, domain, eta, 10**6), algorithm)
    assert limit == pytest.approx(worst.upper_bound, rel=0.005)


@pytest.mark.parametrize(("geometry", "domain"), SETTINGS, ids=str)
def test_the_regret_is_that_of_a_run_on_the_sequence(geometry, domain):
    start = [0.2, 0.2, 0.6]
    worst = worst_case("ogd", geometry, domain, 0.02, 60, gradient_bound=3, start=start)
    result = ml.run("ogd", geometry, domain, ml.LinearLosses(worst.gradient), 0.02, start=start)
    assert worst.regret == pytest.approx(float(result.regret[-1]), rel=1e-12)
    assert worst.comparator == pytest.approx(result.best_fixed_point.values)
    assert worst.gradient.shape == (60, 3) and np.abs(worst.gradient).max() == 3
    unit = worst_case("ogd", geometry, domain, 0.06, 60, start=start)
    assert worst.regret == pytest.approx(3 * unit.regret, rel=0.01)


@pytest.mark.parametrize("rounds", [50, 20_000])
def test_each_coordinate_of_a_box_has_the_worst_case_of_its_own_start(rounds):
    def worst(*start):
        return worst_case(
            "omd", ml.Entropy(), ml.Box(len(start), 0.01, 1), 0.05, rounds, start=start
        )

    whole, parts = worst(0.9, 0.1, 0.9), [worst(0.9), worst(0.1), worst(0.9)]
    assert whole.regret == pytest.approx(sum(part.regret for part in parts))
    assert whole.upper_bound == pytest.approx(sum(part.upper_bound for part in parts))


@settings(max_examples=15)
@given(ALGORITHMS, st.sampled_from(SETTINGS), st.floats(-1.5, 1), st.integers(1, 300))
def test_no_family_is_worse(algorithm, setting, log_scale, rounds):
    eta = 10**log_scale / rounds**0.5
    worst = worst_case(algorithm, *setting, eta, rounds)
    families = [regret(algorithm, *setting, each(3, rounds), eta) for each in FAMILIES.values()]
    assert 0.98 * max(families) - 1e-9 <= worst.regret <= worst.upper_bound + 1e-9


@settings(max_examples=25)
@given(
    ALGORITHMS,
    st.sampled_from(SETTINGS),
    st.sampled_from([0.05, 0.5, 3]),
    arrays(
        float, st.tuples(st.integers(1, 6), st.just(3)), elements=st.sampled_from([-1, -0.4, 0, 1])
    ),
)
def test_no_sequence_is_above_the_bound(algorithm, setting, eta, cycle):
    losses = ml.LinearLosses(np.resize(cycle, (2000, 3)))
    bound = upper_bound(Game.of(algorithm, *setting, eta, 2000))
    assert regret(algorithm, *setting, losses, eta) <= bound + 1e-9


def test_a_formula_has_the_worst_case_of_its_closed_form():
    box = ml.Box(1, 0.01, 1)
    tables = ml.from_reparameterization("u^2/4").tabulated(0.01, 1)
    found, known = (worst_case("ogd", each, box, 0.1, 100) for each in (tables, ml.Entropy()))
    assert (found.regret, found.upper_bound) == pytest.approx(
        (known.regret, known.upper_bound), rel=1e-3
    )


def test_without_a_floor_gradient_descent_can_be_trapped_and_mirror_descent_cannot():
    problem = ml.Tempered(0.5), ml.Box(1, 0, 1), 0.03, 1000
    assert worst_case("ogd", *problem).regret > 900
    assert worst_case("omd", *problem).upper_bound < 30


class Sign(ml.ReparameterizedGD):
    @ml.kernel
    def step(self, geometry, u, x, g, eta):
        return u - eta * np.where(g > 0, 1.0, np.where(g < 0, -1.0, 0.0))


@pytest.mark.parametrize(
    ("problem", "rate"),
    [
        (("ogd", ml.Tempered(0.5), ml.Box(1, 1e-8, 1), 0.01), 0.39),
        ((Sign(), ml.Euclidean(), ml.Box(1, 0, 1), 0.01), 0.49),
    ],
    ids=str,
)
def test_no_horizon_has_a_cliff_on_an_interval(problem, rate):
    horizons = LOOKAHEAD, LOOKAHEAD + 1, 10_000, 10_001, 200_000
    regrets = np.array([worst_case(*problem, rounds).regret for rounds in horizons])
    assert (np.diff(regrets) > -1).all() and (regrets[2:] > rate * np.array(horizons[2:])).all()


@pytest.mark.parametrize("last", [SHORT, TRIAL_ROUNDS])
def test_no_horizon_has_a_cliff_on_a_coupled_domain(last):
    problem = "omd", ml.Entropy(), ml.Simplex(5), 2
    before, after = (worst_case(*problem, rounds).regret for rounds in (last, last + 1))
    assert after > 0.98 * before


@pytest.mark.parametrize(
    ("problem", "start", "known"),
    [
        (("omd", ml.Entropy(), ml.Simplex(5), 2, 12), None, 9.903),
        (("ogd", ml.Euclidean(), ml.L1Ball(3), 5, 10), [0.2, -0.5, 0.1], 17.797),
        (("ogd", ml.LogBarrier(), ml.FilledSimplex(3, 0.01), 2, 16), None, 10.474),
    ],
    ids=str,
)
def test_large_steps_on_coupled_domains_reach_an_independent_search(problem, start, known):
    worst = worst_case(*problem, start=start)
    assert 0.98 * known <= worst.regret <= worst.upper_bound and worst.proved


def test_a_low_floor_costs_a_ball_what_it_costs_its_coordinates():
    tempered, rounds = ml.Tempered(0.5), 20_000
    one = worst_case("ogd", tempered, ml.Box(1, 1e-6, 1), 0.05, rounds).regret
    three = worst_case("ogd", tempered, ml.PositiveBall(3, 2, 1e-6), 0.05, rounds).regret
    assert three > 0.97 * 3**0.5 * one  # Each coordinate of the comparator is 1/√3.


def test_a_narrow_feature_is_found_and_bounded():
    q = ml.from_reparameterization("u + 0.1*u^2 + 0.002*tanh((u-0.3)/0.0002)")
    worst = worst_case("omd", q, ml.Box(1, -1, 1), 5e-4, 3 * 10**6)
    assert 6930 < worst.regret < worst.upper_bound < 15_000 and worst.proved


def test_an_infinite_potential_leaves_the_trivial_bound():
    worst = worst_case("omd", ml.LogBarrier(), ml.Box(2, 0, 1), 0.1, 100)
    assert 0 < worst.regret < worst.upper_bound == 200


def test_a_single_point_has_no_regret():
    worst = worst_case("omd", ml.Entropy(), ml.Simplex(1), 0.1, 5)
    assert (worst.regret, worst.upper_bound) == (0, 0)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"domain": ml.Unconstrained(2)}, "bounded"),
        ({"rounds": 10**12}, "too many"),
        ({"rounds": 0}, "rounds"),
        ({"eta": [0.1, 0.2]}, "eta"),
        ({"eta": lambda t: 1 - t}, "eta must be"),
        ({"gradient_bound": 0}, "gradient_bound"),
        ({"start": [2, 0]}, "outside"),
    ],
)
def test_bad_input_is_refused(changes, cause):
    problem = {"algorithm": "omd", "geometry": ml.Entropy(), "domain": ml.Simplex(2)}
    with pytest.raises(ValueError, match=cause):
        worst_case(**problem | {"eta": 0.1, "rounds": 10} | changes)
