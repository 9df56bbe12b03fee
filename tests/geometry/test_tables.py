"""The tabulated path, also for formulas that `on` would hand to a built-in geometry."""

from copy import deepcopy
from dataclasses import dataclass

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mirrorlab as ml
from mirrorlab.geometry.numerical.grid import Grid
from mirrorlab.geometry.numerical.polynomial import Polynomial
from mirrorlab.kernels.batch import padded
from mirrorlab.kernels.program import Program
from mirrorlab.kernels.simd import LANES, kernel, load, store

ALGORITHMS = pytest.mark.parametrize("algorithm", ["omd", "ogd"])
TWINS = [
    (ml.from_reparameterization("u^2/4"), ml.Entropy()),
    (ml.from_link("log(x)"), ml.Entropy()),
    (ml.from_reparameterization("exp(-u)"), ml.LogBarrier()),
    (ml.from_reparameterization("(a*u)^(1/a)", a=0.75), ml.Tempered(0.5)),
    (ml.from_link("2*sqrt(x)"), ml.Tempered(0.5)),
]
DOMAINS = [
    ml.Box(3, 0, 2),
    ml.Box(3, 1e-9, 1e3),
    ml.FilledSimplex(3),
    ml.FilledSimplex(3, 0.01),
    ml.PositiveBall(3, 2, 0.01),
    ml.Unconstrained(3),
]


@ALGORITHMS
@pytest.mark.parametrize("domain", DOMAINS, ids=str)
@pytest.mark.parametrize(("formula", "twin"), TWINS, ids=str)
def test_steps_match_the_closed_forms(algorithm, formula, twin, domain):
    tables, random = formula.tabulated(*domain.within(formula).bounds), np.random.default_rng(0)
    x, gradient = random.uniform(0.01, 0.33, (200, 3)), random.uniform(-1, 1, (200, 3))
    eta = np.geomspace(1e-6, 1 if isinstance(domain, ml.Unconstrained) else 8, 200)
    computed, exact = (ml.step(algorithm, g, domain, x, gradient, eta) for g in (tables, twin))
    assert (abs(computed - exact) / np.maximum(exact, 1) ** 2).max() < 1e-12


@pytest.mark.parametrize(
    ("formula", "low", "high", "link"),
    [
        ("sinh(u)", -30, 30, mpmath.atan),
        ("(1 + sin(u))/2", 0, 1, lambda x: mpmath.log(x / (1 - x))),
        ("tanh(u)", -1, 1, lambda x: x / (2 * (1 - x * x)) + mpmath.atanh(x) / 2),
        ("softplus(u)", 0, 1000, lambda x: mpmath.log(mpmath.expm1(x)) - 1 / mpmath.expm1(x)),
        ("log(1 + exp(u))", 0, 9, lambda x: mpmath.log(mpmath.expm1(x)) - 1 / mpmath.expm1(x)),
    ],
)
def test_the_stated_accuracy_is_honest(formula, low, high, link):
    tables = ml.from_reparameterization(formula).tabulated(low, high)
    x, y = np.sort(np.random.default_rng(0).uniform(low, high, (2, 200)), axis=1)
    with mpmath.workdps(30):
        moves = [
            float(link(mpmath.mpf(b)) - link(mpmath.mpf(a))) for a, b in zip(x, y, strict=True)
        ]
    error = abs(tables.inverse_link(tables.link(x) + moves) - y) / np.maximum(abs(y), 1)
    assert error.max() < tables.accuracy < 1e-12


@given(st.floats(-3, 3), st.floats(1e-8, 5))
def test_any_interval_inverts_and_integrates(low, width):
    tables = ml.from_link("x + x^3").tabulated(low, low + width)
    x = np.linspace(low, low + width, 50)
    np.testing.assert_allclose(tables.q(tables.q_inverse(x)), x, atol=1e-14)
    np.testing.assert_allclose(tables.slope(tables.q_inverse(x), x) ** -2, 1 + 3 * x * x, 1e-12)
    assert np.ptp(tables.regularizer(x) - x**2 / 2 - x**4 / 4) < 1e-11


def test_a_narrow_feature_is_resolved():
    geometry = ml.from_reparameterization("u + 1e-3*tanh(1e5*(u - 0.3137))")
    u = 0.3137 + np.linspace(-1e-4, 1e-4, 999)
    exact = u + 1e-3 * np.tanh(1e5 * (u - 0.3137))
    np.testing.assert_allclose(geometry.on(0, 1).q(u), exact, atol=1e-13)


@pytest.mark.parametrize(
    ("geometry", "low", "high"),
    [
        (ml.Hypentropy(0.1), -np.inf, np.inf),
        (ml.from_reparameterization("sigmoid(u)"), 0, 1),
        (ml.from_reparameterization("u^3"), 0, 1),
        (ml.from_reparameterization("exp(u)"), 0.01, 1),
        (ml.from_reparameterization("u*v", initial={"u": 1, "v": 0.5}), -10, 10),
    ],
    ids=str,
)
def test_cells_serve_ordinary_points_and_agree_with_the_pieces_everywhere(geometry, low, high):
    tables, x = geometry.tabulated(low, high), np.linspace(max(low, -3), min(high, 3), 999)
    for grid, ordinary in [(tables.x_of_u, tables.q_inverse(x)), (tables.x_of_z, tables.link(x))]:
        assert np.isfinite(grid.known(grid.values, ordinary)).mean() > 0.97
        table, edges = grid.table, grid.table.edges
        extremes = 1e-200, -1e300, np.inf, -np.inf, np.nan, -grid.offset, grid.first, grid.last
        t = np.r_[ordinary, edges, edges[:-1] + 0.3 * np.diff(edges), extremes]
        floor = 1e-15 if geometry.initial_point else 0  # There x = 0 lies at some t ≠ 0.
        for value, slope in (grid.value(t), grid.slope(t)), compiled(grid, t):
            np.testing.assert_allclose(value, table.value(t), rtol=1e-12, atol=floor)
            np.testing.assert_allclose(slope, table.evaluate(table.slopes, t), rtol=2e-13)


@dataclass(frozen=True)
class Lookups:
    grid: Grid
    values: np.ndarray
    slopes: np.ndarray

    @kernel
    def execute(self, count):
        for i in range(0, count, LANES):
            t = load(self.values, i)
            store(self.values, i, self.grid.value(t))
            store(self.slopes, i, self.grid.slope(t))


def compiled(grid, t):
    """The values and the slopes that compiled code finds."""
    lookups = Lookups(grid, padded(t), padded(t))
    Program(lookups)(len(t))
    return lookups.values[: len(t)], lookups.slopes[: len(t)]


@pytest.mark.parametrize("formula", ["exp(u)", "u^2/4", "u^2.5"])
def test_cells_serve_the_small_coordinates_of_a_large_simplex(formula):
    tables, x = ml.from_reparameterization(formula).tabulated(1e-6, 1), np.geomspace(1e-6, 1, 999)
    for grid, t in [(tables.x_of_u, tables.q_inverse(x)), (tables.x_of_z, tables.link(x))]:
        np.testing.assert_allclose(grid.known(grid.values, t), x, rtol=1e-12)


@pytest.mark.parametrize(
    ("formula", "low", "high", "coefficients"),
    [
        ("u^3 + u", -np.inf, np.inf, [0, 1, 0, 1]),
        ("u*u*u/3", 0, 1, [0, 0, 0, 1 / 3]),
        ("u*(2 + u)", 0, 5, [0, 2, 1]),
        ("-u - u^7", -2, 2, [0, 1, 0, 0, 0, 0, 0, 1]),
    ],
)
def test_a_polynomial_stands_for_its_table(formula, low, high, coefficients):
    q = ml.from_reparameterization(formula).on(low, high).x_of_u
    assert isinstance(q, Polynomial)
    u, exact = np.geomspace(1e-9, 1, 99), np.polynomial.Polynomial(coefficients)
    np.testing.assert_allclose(compiled(q, u), [exact(u), exact.deriv()(u)], rtol=1e-15)
    np.testing.assert_allclose(q.bend(u), exact.deriv(2)(u), rtol=1e-15)
    ends = np.array([-np.inf, q.table.first, q.table.last, 1e308, np.nan])
    np.testing.assert_equal(compiled(q, ends)[0], [low, low, high, high, np.nan])


@pytest.mark.parametrize(
    "formula", ["(u + 1)^3", "u^8", "u^4*u^4", "u^2.5", "u^3/(1 + u)", "u^3 + sin(u)"]
)
def test_other_formulas_and_expansions_that_cancel_keep_their_table(formula):
    assert isinstance(ml.from_reparameterization(formula).on(0, 1).x_of_u, Grid)


@pytest.mark.parametrize("domain", [ml.Box(3, 0, 0.4), ml.FilledSimplex(3, 0.01)], ids=str)
def test_a_polynomial_runs_as_its_table_does(domain):
    cubes, losses = ml.from_reparameterization("u^3"), ml.RandomSigns(3, 300)
    computed, tabulated = (
        ml.run("ogd", g, domain, losses, 0.05, start=[0.1, 0.2, 0.3], regret=False).x
        for g in (cubes, cubes.tabulated(*domain.bounds))
    )
    np.testing.assert_allclose(computed, tabulated, rtol=1e-9)


def test_a_coordinate_does_not_feel_whether_its_neighbours_are_on_the_grid():
    cubes, box = ml.from_reparameterization("u^3").tabulated(0, 1), ml.Box(2, 0, 1)
    assert np.isnan(cubes.x_of_u.known(cubes.x_of_u.values, np.array(1e-9)))
    first, second = (ml.step("ogd", cubes, box, [0.3, x], [1, 1], 0.1) for x in (0.5, 1e-27))
    assert first[0] == second[0]
    assert second[1] == pytest.approx((1e-9 - 0.3e-18) ** 3, rel=1e-12, abs=0)


@pytest.mark.parametrize("copied", [lambda grid: grid, deepcopy])
def test_the_arrays_that_compiled_code_indexes_cannot_be_changed(copied):
    original = ml.Hypentropy(1).tabulated(0, 1).x_of_u
    grid = copied(original)
    assert grid.value(np.array(0.3)) == original.value(np.array(0.3))
    for array in (grid.values.rows, grid.table.guide, grid.table.starts):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1e9
        with pytest.raises(ValueError, match="resize"):
            array.resize(1)
        for view in array, array.base:
            with pytest.raises(ValueError, match="WRITEABLE"):
                view.flags.writeable = True


def test_lookups_stay_in_range_for_any_number():
    tables = ml.from_reparameterization("tanh(u)").tabulated(-0.5, 0.5)
    np.testing.assert_equal(tables.q(np.array([np.nan, -np.inf, 1e308])), [np.nan, -0.5, 0.5])


@ALGORITHMS
@pytest.mark.parametrize(("formula", "twin"), [TWINS[0], TWINS[1], TWINS[3]], ids=str)
def test_the_edge_holds_or_releases_a_coordinate_as_it_should(algorithm, formula, twin):
    """Past the table's last piece and back. Tempered OGD reaches 0, and must stay there."""
    losses, box = ml.LinearLosses(np.repeat([[1.0], [-1.0]], [1000, 1100], axis=0)), ml.Box(1, 0, 1)
    computed, exact = (
        ml.run(algorithm, g, box, losses, 0.1, record="all").x
        for g in (formula.tabulated(0, 1), twin)
    )
    np.testing.assert_allclose(computed, exact, atol=1e-9)


def test_a_dual_step_beyond_the_link_lands_on_the_bound():
    sinh = ml.from_reparameterization("sinh(u)")
    assert ml.step("omd", sinh, ml.Box(2, -2, 3), [0, 0], [9, -9], 1).tolist() == [-2, 3]
    with pytest.raises(ml.DivergenceError):
        ml.step("omd", sinh, ml.Unconstrained(1), [0], [2], 1)


def test_overflow_in_a_formula_is_no_bound():
    softplus = ml.from_reparameterization("log(1 + exp(u))")
    with pytest.raises(ml.DivergenceError):
        ml.step("ogd", softplus, ml.Unconstrained(1), [1], [-1e4], 1)
    with pytest.raises(ValueError, match="cannot be used"):
        softplus.on(1, 1000)


def test_a_domain_of_one_point():
    sinh = ml.from_reparameterization("sinh(u)")
    assert ml.step("ogd", sinh, ml.Box(1, 2, 2), [2], [1], 0.1).tolist() == [2]


def test_a_link_that_rounding_flattens_is_refused():
    with pytest.raises(ValueError, match="rounding"):
        ml.from_link("tanh(x)").on(0, 30)
