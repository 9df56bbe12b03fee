from dataclasses import dataclass
from itertools import product

import mpmath
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import mirrorlab as ml
from mirrorlab.algorithms.heun import Heun
from mirrorlab.domains.projections.euclidean import project
from mirrorlab.worst_regret.bounds import is_proved, trivial_bound, upper_bound
from mirrorlab.worst_regret.enclosure import CLOSED_FORMS, enclosure
from mirrorlab.worst_regret.game import Game

SINH = ml.from_reparameterization("sinh(u)")
NARROW = "u + 0.1*u^2 + {}*tanh((u-0.3)/0.0002)"
SETTINGS = [
    (ml.Entropy(), ml.FilledSimplex(3, 0.01)),
    (ml.Entropy(), ml.Simplex(3)),
    (ml.Entropy(), ml.PositiveBall(3, 2, 1e-4)),
    (ml.LogBarrier(), ml.Box(3, 0.01, 1)),
    (ml.LogBarrier(), ml.Simplex(3, 0.05)),
    (ml.LogBarrier(), ml.FilledSimplex(3, 0.01)),
    (ml.Tempered(0.5), ml.PositiveBall(3, 2, 0.01)),
    (ml.Tempered(0.8), ml.PositiveBall(3, 1.5)),
    (ml.Hypentropy(0.1), ml.Box(3, -1, 1)),
    (ml.Hypentropy(0.1), ml.L1Ball(3)),
    (ml.Euclidean(), ml.Simplex(3)),
    (SINH, ml.L2Ball(3, 2)),
    (ml.from_link("log(x/(1 - x))"), ml.Box(3, 0.02, 0.9)),
    (ml.Hypentropy(0.003), ml.L2Ball(3)),
]


def bound(*problem, **options):
    return upper_bound(Game.of(*problem, **options))


def assert_just_above(found, exact, within):
    assert exact * (1 - 1e-12) <= found <= exact * (1 + within)


@settings(max_examples=60)
@given(
    st.sampled_from(["omd", "ogd"]),
    st.sampled_from(SETTINGS),
    st.floats(-3, 0.3),
    st.integers(0, 99),
)
def test_no_real_step_has_more_excess_than_the_bound_allows(algorithm, setting, log_eta, seed):
    assume((algorithm, setting) != ("ogd", SETTINGS[4]))  # Its K′ is not convex.
    game, random = Game.of(algorithm, *setting, 10**log_eta, 10**4), np.random.default_rng(seed)
    domain, shape = game.domain, (2000, 3)
    c = domain.linear_minimizer(random.normal(size=shape) + random.normal(size=(2000, 1)))
    x = project(domain, np.interp(random.random(shape) ** 4, [0, 1], domain.bounds))
    x = x.clip(domain.bounds[0] + 1e-9, None)
    gradient = random.choice([-1, -1, -0.3, 0, 0.3, 1, 1], size=shape)
    excess = game.excess(c, x, gradient, game.step(x, gradient))
    totals = game.potential(c, game.start) + game.rounds * excess
    assert min(totals.max(), trivial_bound(game)) <= upper_bound(game) * (1 + 1e-6)


@pytest.mark.parametrize(
    ("algorithm", "eta", "setting"),
    [
        *product(
            ["omd", "ogd"],
            [0.003, 0.2],
            [SETTINGS[3], SETTINGS[8], SETTINGS[12], (SINH, ml.Box(1, -1, 3))],
        )
    ],
    ids=str,
)
def test_on_a_box_the_bound_is_the_largest_excess_on_a_fine_grid(algorithm, eta, setting):
    line = Game.of(algorithm, setting[0], ml.Box(1, *setting[1].bounds), eta, 10**5)
    x, gradient = np.linspace(*line.domain.bounds, 20_001)[:, None], np.array([[[-1.0]], [[1.0]]])
    after = line.step(x, gradient)
    most = max(
        line.potential(c, line.start) + line.rounds * line.excess(c, x, gradient, after).max()
        for c in np.reshape(line.domain.bounds, (2, 1))
    )
    assert_just_above(upper_bound(line), most * (1 - 1e-8), 0.01)


@pytest.mark.parametrize(
    ("tau", "floor", "eta"),
    [(0.25, 1e-8, 1e-7), (0.5, 1e-8, 1e-5), (0.5, 0.01, 0.01), (0.75, 1e-4, 1e-4)],
)
def test_the_tempered_bound_is_tight_at_any_floor_by_mpmath(tau, floor, eta):
    with mpmath.workdps(50):
        a, b = 1 - mpmath.mpf(tau) / 2, 1 - mpmath.mpf(tau)

        def divergence(x):
            return (1 - x ** (1 + b)) / (b * (1 + b)) - x**b * (1 - x) / b

        def excess(x, g):
            u = max(x**a / a - eta * g * x ** (1 - a), floor**a / a)
            return g * (x - 1) + (divergence((a * u) ** (1 / a)) - divergence(x)) / eta

        near = floor * (1 + np.append(0, np.geomspace(1e-8, 1, 600)))
        most = max(excess(mpmath.mpf(x), g) for x in near for g in (-1, 1))
        exact = float(divergence(mpmath.mpf(1 + floor) / 2) / eta + 10**10 * most)
    assert_just_above(
        bound("ogd", ml.Tempered(tau), ml.Box(1, floor, 1), eta, 10**10), exact, 0.015
    )


def test_the_entropy_and_the_log_barrier_have_their_closed_forms():
    eta, domain = 0.01, ml.FilledSimplex(3, 0.01)
    start = ml.Entropy().divergence([0.98, 0.01, 0.01], domain.centre())
    excess = eta / 4 + 2 / eta * (-np.log1p(-eta / 2) - eta / 2)
    assert_just_above(
        bound("ogd", ml.Entropy(), domain, eta, 20_000), start / eta + 20_000 * excess, 5e-4
    )
    eta, start = 0.001, 0.01 / 0.505 - 1 + np.log(50.5)
    exact = start / eta + 10**6 * 0.01 * (np.expm1(eta) - eta) / eta
    assert_just_above(bound("ogd", ml.LogBarrier(), ml.Box(1, 0.01, 1), eta, 10**6), exact, 5e-4)


@pytest.mark.parametrize("dim", [2, 5, 64])
def test_the_bound_of_exponentiated_gradient_is_the_largest_mixability_gap(dim):
    eta, mass = 0.2, np.linspace(0, 1, 100_001)
    gap = 2 * mass - 1 + np.log(mass * np.exp(-eta) + (1 - mass) * np.exp(eta)) / eta
    exact = np.log(dim) / eta + 500 * gap.max()
    assert_just_above(bound("omd", ml.Entropy(), ml.Simplex(dim), eta, 500), exact, 0.01)


@pytest.mark.parametrize("domain", [ml.L1Ball(40), ml.Simplex(40)], ids=str)
def test_the_bound_of_gradient_descent_is_zinkevichs(domain):
    eta, radius = 1e-3, np.sum((np.eye(40)[0] - domain.centre()) ** 2)
    exact = radius / (2 * eta) + eta * 40 * 10**5 / 2
    assert_just_above(bound("ogd", ml.Euclidean(), domain, eta, 10**5), exact, 2e-3)


@pytest.mark.parametrize(
    ("algorithm", "height", "eta"), [("omd", 0.002, 5e-4), ("ogd", 1e-5, 1e-4)]
)
def test_a_narrow_feature_is_not_missed(algorithm, height, eta):
    problem = algorithm, ml.from_reparameterization(NARROW.format(height)), ml.Box(1, -1, 1)
    pivots = 0.309 + np.linspace(-2e-4, 2e-4, 9)
    held = [
        ml.run(*problem, ml.PivotAdversary(1, 10**6, pivot=x), eta, start=[0.309]) for x in pivots
    ]
    most = max(float(each.regret[-1]) for each in held)
    smooth = bound(algorithm, ml.from_reparameterization("u + 0.1*u^2"), problem[2], eta, 10**6)
    assert most <= bound(*problem, eta, 10**6, start=[0.309]) < 10**6
    assert bound(*problem, eta, 10**6) > 1.5 * smooth


@pytest.mark.parametrize(
    "geometry",
    [ml.Euclidean(), ml.Entropy(), ml.LogBarrier(), ml.Tempered(0.3), ml.Hypentropy(0.2)],
    ids=str,
)
def test_the_closed_forms_are_those_of_the_geometries(geometry):
    assert type(geometry) in CLOSED_FORMS
    found = enclosure(geometry, 0.1, 2.0)
    x = found.cells.x.low / 2 + found.cells.x.high / 2
    u = geometry.q_inverse(x)
    for interval, value in [
        (found.cells.slope, geometry.slope(u, x)),
        (found.cells.bend, geometry.bend(u, x)),
        (found.link(found.cells.x), geometry.link(x)),
        (found.divergence(0.5, x), geometry.divergence([0.5], x[:, None])),
    ]:
        assert ((interval.low - 1e-12 <= value) & (value <= interval.high + 1e-12)).all()
        assert interval.high == pytest.approx(interval.low, rel=0.01, abs=0.01)


@pytest.mark.parametrize("link", ["log(x/(1 - x))", "x^2"])
def test_a_formula_may_be_singular_at_an_end_of_the_domain(link):
    worst = ml.worst_case("omd", ml.from_link(link), ml.Box(1, 0, 1), 0.03, 1000)
    assert worst.regret < worst.upper_bound < 1.5 * worst.regret and worst.proved


@dataclass(frozen=True)
class OwnEntropy(ml.Entropy):
    pass


class OwnDescent(ml.ReparameterizedGD):
    pass


@pytest.mark.parametrize(
    ("algorithm", "geometry", "proved"),
    [
        ("ogd", ml.Entropy(), True),
        (ml.ReparameterizedGD(), ml.Entropy(), True),
        ("ogd", ml.from_link("log(x)"), True),
        ("ogd", ml.from_reparameterization("u^2/4").tabulated(0.01, 1), True),
        ("ogd", OwnEntropy(), False),
        (OwnDescent(), ml.Entropy(), False),
    ],
    ids=str,
)
def test_only_the_librarys_own_code_is_proved(algorithm, geometry, proved):
    problem = ml.Box(2, 0.01, 1), 0.02, 5000
    assert is_proved(Game.of(algorithm, geometry, *problem)) is proved
    known = bound("ogd", ml.Entropy(), *problem)
    assert bound(algorithm, geometry, *problem) == pytest.approx(known, rel=0.003)


def test_where_nothing_better_is_established_the_bound_is_trivial():
    product = ml.from_reparameterization("u*v", initial={"u": 1, "v": 0.5})
    for algorithm, geometry, domain, proved in [
        ("omd", ml.LogBarrier(), ml.Box(2, 0, 1), True),
        ("omd", product, ml.Box(2, 0, 1), True),
        (Heun(), ml.Entropy(), ml.FilledSimplex(2), False),
    ]:
        game = Game.of(algorithm, geometry, domain, 0.1, 100)
        assert (upper_bound(game), is_proved(game)) == (200, proved)


@pytest.mark.parametrize(
    ("formula", "steepens"), [("sinh(u)", True), ("tan(u)", False), ("u + 0.1*u^2", False)]
)
def test_q_steepens_outwards_only_if_neither_its_slope_nor_x_over_it_falls(formula, steepens):
    assert enclosure(ml.from_reparameterization(formula), -2, 2).steepens_outwards == steepens


def test_a_small_beta_does_not_loosen_the_hypentropys_bound_on_a_ball():
    worst = ml.worst_case("ogd", ml.Hypentropy(0.01), ml.L1Ball(3), 0.03, 5000)
    assert_just_above(worst.upper_bound, worst.regret, 0.2)
