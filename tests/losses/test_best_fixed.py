import cvxpy as cp
import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.cbook import get_sample_data
from numpy.testing import assert_allclose, assert_array_equal

import mirrorlab as ml
from mirrorlab.losses.solvers import frank_wolfe, interior_point
from mirrorlab.losses.solvers.active_set import BoundedSquares
from mirrorlab.losses.solvers.certificate import UncertifiedError

DIM = 6
POSITIVE = [
    ml.Simplex(DIM),
    ml.Simplex(DIM, 0.05),
    ml.FilledSimplex(DIM, 0.01),
    ml.PositiveBall(DIM, 1.125),
    ml.PositiveBall(DIM, 3, 0.1),
    ml.Box(DIM, 0.1, 0.7),
]
BALLS = [ball(DIM, radius) for ball in (ml.L1Ball, ml.L2Ball) for radius in (0.8, 100)]
BOUNDED = [*POSITIVE, ml.Box(DIM, -1, 0.5), *BALLS]
DOMAINS = [
    *BOUNDED,
    ml.Unconstrained(DIM),
    ml.Unconstrained(DIM).within(ml.Entropy()),
    ml.Box(DIM, -0.2, np.inf),
    ml.Box(DIM, -np.inf, 0.3),
]


@pytest.fixture
def agrees(by_cvxpy):
    """Checks `best_fixed` against CVXPY, from horizons with fewer rows than coordinates on."""

    def check(losses, objective, domain, gap_limit=1e-8):
        horizons = [1, 4, 13, 40]
        best = losses.best_fixed(domain, horizons)
        domain.admit("the best point", best.point)
        for t, loss, point, gap in zip(horizons, *best, strict=True):
            expected = by_cvxpy(lambda x, t=t: objective(t, x), domain)
            assert loss == pytest.approx(expected, rel=1e-6, abs=1e-6)
            assert loss == pytest.approx(losses.first(t).summed(point)[0], abs=1e-10)
            assert 0 <= gap < gap_limit * max(1, abs(loss))

    return check


@pytest.mark.parametrize("domain", BOUNDED, ids=str)
def test_linear(domain, rng, agrees):
    g = rng.normal(size=(40, DIM))
    agrees(ml.LinearLosses(g), lambda t, x: g[:t].sum(axis=0) @ x, domain)


@pytest.mark.parametrize("domain", DOMAINS, ids=str)
@pytest.mark.parametrize("is_collinear", [False, True])
def test_squared(domain, is_collinear, rng, agrees):
    a = rng.normal(size=(40, DIM))
    if is_collinear:
        a[:, 3:] = a[:, :1] * [1, -1, 0]
    y = a @ [1, 0.6, -0.5, 0.3, 0, 0.8] + rng.normal(size=40)
    agrees(ml.SquaredLosses(a, y), lambda t, x: cp.sum_squares(a[:t] @ x - y[:t]) / 2, domain)


@pytest.mark.parametrize("domain", DOMAINS, ids=str)
@pytest.mark.parametrize("shape", ["round", "diagonal", "singular"])
def test_quadratic(domain, shape, rng, agrees):
    c, flat = rng.normal(size=(40, DIM)) + np.linspace(-1, 1, DIM), rng.normal(size=(4, DIM))
    curvature, root = {
        "round": (4, 2 * np.eye(DIM)),
        "diagonal": (np.arange(DIM) ** 2, np.diag(np.arange(DIM))),
        "singular": (flat.T @ flat, flat),
    }[shape]
    agrees(
        ml.QuadraticLosses(c, curvature),
        lambda t, x: sum(cp.sum_squares(root @ (x - centre)) for centre in c[:t]) / 2,
        domain,
    )


@pytest.mark.parametrize("domain", DOMAINS, ids=str)
@pytest.mark.parametrize("is_collinear", [False, True])
@pytest.mark.parametrize(
    ("family", "atom"),
    [(ml.LogisticLosses, lambda m: cp.logistic(-m)), (ml.HingeLosses, lambda m: cp.pos(1 - m))],
    ids=["logistic", "hinge"],
)
def test_classification(family, atom, domain, is_collinear, rng, agrees):
    a = rng.normal(size=(40, DIM))
    if is_collinear:
        a[:, 3:] = a[:, :1] * [1, -1, 0]
    y = np.sign(a @ [1, 0.6, -0.5, 0.3, 0, 0.8] + 2 * rng.normal(size=40))
    agrees(family(a, y), lambda t, x: cp.sum(atom((y[:, None] * a)[:t] @ x)), domain, 1e-7)


@pytest.mark.parametrize("domain", POSITIVE, ids=str)
@pytest.mark.parametrize("volatility", [0.1, 2])
def test_portfolio(domain, volatility, rng, agrees):
    r = np.exp(volatility * rng.normal(size=(40, DIM)))
    agrees(ml.PortfolioLosses(r), lambda t, x: -cp.sum(cp.log(r[:t] @ x)), domain)


@pytest.mark.parametrize("domain", POSITIVE, ids=str)
def test_portfolio_with_assets_that_lose_everything(domain, rng, agrees):
    r = np.exp(rng.normal(size=(40, DIM))) * (rng.random((40, DIM)) < 0.3)
    r[np.arange(40), rng.integers(DIM, size=40)] = 1
    agrees(ml.PortfolioLosses(r), lambda t, x: -cp.sum(cp.log(r[:t] @ x)), domain)
    first_epoch = ml.PortfolioLosses(r).repeated(2).best_fixed(domain, [1, 4])
    assert_allclose(first_epoch.loss, ml.PortfolioLosses(r).best_fixed(domain, [1, 4]).loss)


@pytest.mark.parametrize(
    "domain", [*POSITIVE[:3], ml.FilledSimplex(DIM), ml.Box(DIM, 0, 1 / DIM)], ids=str
)
@pytest.mark.parametrize("ruin", [0, 0.3])
@pytest.mark.parametrize("drift", [-0.3, 0, 0.3])
def test_portfolio_with_cash(domain, ruin, drift, rng, agrees):
    r = np.exp(0.5 * rng.normal(size=(40, DIM)) + drift) * (rng.random((40, DIM)) >= ruin)
    r[0] += 1
    losses = ml.PortfolioLosses(r, cash=True)
    agrees(losses, lambda t, x: -cp.sum(cp.log(1 + (r[:t] - 1) @ x)), domain)


def test_cash_is_found_where_it_exactly_doubles_every_growth():
    best = ml.PortfolioLosses([[0.5], [0.5]], cash=True).best_fixed(ml.Box(1, 0, 1), [2])
    assert_allclose([best.loss, best.point[0]], 0, atol=1e-12)


@pytest.mark.filterwarnings("ignore:pnorm with p")
@pytest.mark.parametrize("p", [1.01, 8, 30])
@pytest.mark.parametrize("seed", range(3))
def test_squares_on_a_ball_of_an_extreme_power(p, seed, agrees):
    rng = np.random.default_rng(seed)
    a = rng.normal(size=(40, DIM))
    y = a @ [1, 0.6, -0.5, 1.3, 0, 2] + rng.normal(size=40)
    ball = ml.PositiveBall(DIM, p)
    agrees(ml.SquaredLosses(a, y), lambda t, x: cp.sum_squares(a[:t] @ x - y[:t]) / 2, ball)


def test_kelly_stakes_the_edge_on_an_even_bet_and_keeps_the_rest():
    losses = ml.PortfolioLosses([[2, 0.5]] * 6 + [[0, 0.5]] * 4, cash=True)
    assert_allclose(losses.best_fixed(ml.FilledSimplex(2), [10]).point, [[0.2, 0]], atol=1e-9)


def test_the_best_mix_of_matplotlibs_stocks():
    table = pd.read_csv(get_sample_data("Stocks.csv", asfileobj=False), comment="#")
    prices = table[["IBM", "AAPL", "MSFT", "XRX", "ADBE"]].dropna().to_numpy()
    best = ml.PortfolioLosses(prices[1:] / prices[:-1]).best_fixed(ml.Simplex(5), [390])
    assert np.exp(-best.loss[0]) == pytest.approx(1404.102, abs=5e-4)  # By CVXPY.


def test_kelly_bets_in_proportion_though_a_new_winner_all_but_ruins_the_last_mix():
    winners = np.eye(3)[[0] * 50 + [1] * 30 + [2]]
    best = ml.PortfolioLosses(winners + 1e-200).best_fixed(ml.Simplex(3), [50, 80, 81])
    assert_allclose(
        best.point, [[1, 0, 0], [5 / 8, 3 / 8, 0], np.divide([50, 30, 1], 81)], atol=1e-9
    )


@pytest.mark.parametrize("floor", [0, 0.125])
def test_a_corner_is_hit_exactly(floor, rng):
    rows = np.exp(0.01 * rng.normal(size=(200, 4)))
    rows[:, 2] = 1.0001 * rows.max(axis=1)
    for losses in ml.PortfolioLosses(rows), ml.SquaredLosses(rows, 2 * rows[:, 2]):
        best = losses.best_fixed(ml.Simplex(4, floor), [200])
        assert_array_equal(best.point[0], [floor, floor, 1 - 3 * floor, floor])


@pytest.mark.parametrize("domain", [ml.Simplex(10**4), ml.PositiveBall(10**4, 1.5)], ids=str)
def test_a_wide_portfolio_meets_the_optimality_conditions(domain, rng):
    r = np.exp(0.3 * rng.normal(size=(30, domain.dim)))
    x = ml.PortfolioLosses(r).best_fixed(domain, [30]).point[0]
    mean_ratio = (r / (r @ x)[:, None]).mean(axis=0)
    assert_allclose(mean_ratio[x > 0], x[x > 0] ** (domain.p - 1), rtol=1e-4)
    assert (mean_ratio[x == 0] < 1).all()


@pytest.mark.parametrize("cash", [False, True])
def test_a_few_assets_among_many_match_cvxpy(cash, rng, agrees):
    r = np.exp(0.3 * rng.normal(size=(40, 200)) - 0.15)
    losses = ml.PortfolioLosses(r, cash=cash)
    agrees(losses, lambda t, x: -cp.sum(cp.log(cash + (r[:t] - cash) @ x)), ml.FilledSimplex(200))


def test_wide_linear_losses_are_summed_like_narrow_ones(rng):
    g = rng.normal(size=(30, 200))
    best = ml.LinearLosses(g).best_fixed(ml.Box(200, -1, 1), [1, 2, 17])
    assert_allclose(best.loss, -np.abs(g.cumsum(axis=0)[[0, 1, 16]]).sum(axis=1))


def test_a_large_common_level_does_not_move_the_best_convex_mix(rng):
    a, y = rng.normal(size=(3000, 4)), rng.normal(size=3000)
    plain, raised = (
        ml.SquaredLosses(a + level, y + level).best_fixed(ml.Simplex(4), [2, 3000])
        for level in (0, 6e7)
    )
    assert_allclose(raised.loss, plain.loss, rtol=1e-7, atol=1e-9)
    assert_allclose(raised.point[-1], plain.point[-1], atol=1e-7)


@pytest.mark.parametrize(
    "domain", [ml.Unconstrained(12), ml.Box(12, -1e15, 1e15), ml.L2Ball(12, 1e15)], ids=str
)
def test_an_ill_conditioned_fit_matches_one_at_fifty_digits(domain, rng):
    a = np.vander(np.linspace(0.01, 1, 40), 12) * np.geomspace(1e-4, 1e4, 12)
    y = rng.normal(size=40)
    with mpmath.workdps(50):
        residual = float(mpmath.qr_solve(mpmath.matrix(a), mpmath.matrix(y))[1])
    best = ml.SquaredLosses(a, y).best_fixed(domain, [5, 40])
    assert_allclose(best.loss, [0, residual**2 / 2], rtol=1e-8, atol=1e-12)


@given(seed=st.integers(0, 10**6), domain=st.sampled_from(DOMAINS), spread=st.integers(0, 4))
def test_the_horizons_on_the_way_do_not_change_the_answer(seed, domain, spread):
    rng = np.random.default_rng(seed)
    a = rng.normal(size=(15, DIM)) * 10 ** rng.uniform(-spread, spread, DIM)
    losses = ml.SquaredLosses(a, rng.normal(size=15))
    warm, cold = losses.best_fixed(domain, range(1, 16)), losses.best_fixed(domain, [15])
    assert warm.loss[-1] == pytest.approx(cold.loss[0], rel=1e-9)


@given(seed=st.integers(0, 10**6))
def test_the_gap_on_an_unbounded_domain_bounds_the_excess_of_any_point(seed, by_cvxpy):
    rng = np.random.default_rng(seed)
    a, y, x = rng.normal(size=(8, 5)), rng.normal(size=8), rng.normal(size=5).clip(0)
    least = by_cvxpy(lambda x: cp.sum_squares(a @ x - y) / 2, ml.Unconstrained(5, low=0.0))
    excess = np.sum((a @ x - y) ** 2) / 2 - least
    assert BoundedSquares(a, y, 0, np.inf).gap(x) >= excess - 1e-7


def test_a_solver_that_is_cut_short_raises(monkeypatch, rng):
    rows = np.exp(rng.normal(size=(40, DIM)))
    monkeypatch.setattr(frank_wolfe, "MOST_STEPS", 2)
    monkeypatch.setattr(interior_point, "MOST_STEPS", 2)
    for losses in ml.PortfolioLosses(rows), ml.SquaredLosses(rows, rows.sum(axis=1)):
        with pytest.raises(UncertifiedError, match="could not be certified"):
            losses.best_fixed(ml.PositiveBall(DIM, 1.5), [40])


def test_data_beyond_double_precision_are_refused(rng):
    nearly_dependent = np.vander(np.linspace(0, 1, 200), 30)
    for features in nearly_dependent, 1e200 * nearly_dependent:
        with pytest.raises(UncertifiedError, match="Rescale"):
            ml.SquaredLosses(features, rng.normal(size=200)).best_fixed(ml.Unconstrained(30), [200])


@pytest.mark.parametrize("losses", [ml.LinearLosses([[1, -1]]), ml.PortfolioLosses([[1, 2]])])
def test_regret_is_an_error_where_no_point_is_best(losses):
    with pytest.raises(ValueError, match="no best fixed point"):
        ml.run("omd", ml.Entropy(), ml.Unconstrained(2), losses, 0.1, start=[1, 1])
