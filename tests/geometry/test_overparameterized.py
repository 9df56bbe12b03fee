import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mirrorlab as ml

GRADIENTS = np.random.default_rng(0).uniform(-1, 1, (300, 11))
LOSSES, BOX = ml.LinearLosses(GRADIENTS), ml.Box(11, -9, 9)


def q(formula, *start, **parameters):
    initial = dict(zip("uvw", start, strict=False))
    return ml.from_reparameterization(formula, initial=initial, **parameters)


@pytest.mark.parametrize(
    ("formula", "start", "point", "gradient"),
    [
        ("u*v", (1, 0.5), lambda u, v: u * v, lambda u, v: (v, u)),
        ("u^3 - v^3", (0.6, 0.5), lambda u, v: u**3 - v**3, lambda u, v: (3 * u * u, -3 * v * v)),
        (
            "u*w*tanh(v)",
            (1, 0.2, -0.7),
            lambda u, v, w: u * w * np.tanh(v),
            lambda u, v, w: (w * np.tanh(v), u * w / np.cosh(v) ** 2, u * np.tanh(v)),
        ),
    ],
)
def test_descent_is_the_plain_loop(formula, start, point, gradient):
    etas = np.array([0.002, 0.01])
    result = ml.run("ogd", q(formula, *start), BOX, LOSSES, etas, record="all")
    w, points = np.multiply.outer(start, np.ones((2, 11))), []
    for g in GRADIENTS:
        points.append(point(*w))
        last, w = w, w - etas[:, None] * g * gradient(*w)
    np.testing.assert_allclose(result.x, np.stack(points, axis=1), atol=1e-13)
    np.testing.assert_allclose(result.v[:, -1], last[1], atol=1e-13)
    regret = np.einsum("tei,ti->e", points, GRADIENTS) + 9 * abs(GRADIENTS.sum(axis=0)).sum()
    np.testing.assert_allclose(result.regret[:, -1], regret)


@settings(max_examples=10, deadline=None)
@given(st.floats(0.01, 2), st.floats(-0.99, 0.99))
def test_the_mirror_descent_of_a_product_is_a_hypentropy(u, share):
    v = share * u
    beta, duals = (u * u - v * v) / 2, -0.01 * (GRADIENTS.cumsum(axis=0) - GRADIENTS)
    result = ml.run("omd", q("u*v", u, v), BOX, LOSSES, 0.01, record="all")
    exact = beta * np.sinh(np.arcsinh(u * v / beta) + 2 * duals)
    np.testing.assert_allclose(result.x, exact, atol=1e-11)


@pytest.mark.parametrize("algorithm", ["omd", "ftrl"])
def test_two_neurons_project_as_the_hypentropy_does(algorithm):
    two, one = (
        ml.run(algorithm, geometry, ml.L1Ball(11), LOSSES, 0.3, record="all").x
        for geometry in (q("(u^2 - v^2)/4", 0.5, 0.5), ml.Hypentropy(0.125))
    )
    np.testing.assert_allclose(two, one, atol=1e-11)


def test_cubes_follow_their_flow_in_closed_form():
    """u′ = 3u² and v′ = −3v², in the time z = −η·g."""
    z = np.linspace(-0.5, 0.25, 9)
    after = ml.step("omd", q("u^3 - v^3", 1, 0.5), ml.Unconstrained(9), [0.875] * 9, -z, 1)
    np.testing.assert_allclose(after, (1 - 3 * z) ** -3 - (2 + 3 * z) ** -3, rtol=1e-11)


def test_a_built_in_geometry_is_recognized():
    assert q("(u^2 + v^2)/k", 2, 1, k=4).on(0, 1) == ml.Entropy()


def test_another_start_lies_on_the_same_flow_line():
    start = np.linspace(-3, 3, 11)
    first = ml.run("ogd", q("u*v", 1, 0.5), BOX, LOSSES, 0.001, start=start).isel(round=0)
    np.testing.assert_allclose(first.u * first.v, start, atol=1e-14)
    np.testing.assert_allclose(first.u**2 - first.v**2, 0.75, atol=1e-12)


@pytest.mark.parametrize(
    ("formula", "start", "low", "high"),
    [
        ("u*v", (1e-4, 0), -np.inf, np.inf),
        ("u*v", (1, 1), 0, np.inf),
        ("u*v", (1, -1), -np.inf, 0),
        ("u*v*w", (1, 1, 1), 0, np.inf),
        ("u^3 - v^3", (1, 0), 0, np.inf),
        ("u^2*v", (1, 1), 0, np.inf),
        ("(u - 1)*(v - 1) + 3", (2, 2), 3, np.inf),
        ("sigmoid(u)*sigmoid(v)", (0, 1), 0, 1),
        ("sin(u)*cos(v)", (1, 0.5), -1, 1),
        ("log(u) + v", (1, 1), -np.inf, np.inf),
    ],
)
def test_the_range_is_that_of_the_flow_line(formula, start, low, high):
    geometry = q(formula, *start)
    assert (geometry.low, geometry.high) == (low, high)


@pytest.mark.parametrize("algorithm", ["omd", "ogd"])
def test_no_comparator_lies_beyond_the_flow_line(algorithm):
    balanced, losses = q("u*v", 1, 1), ml.SquaredLosses([[1.0]] * 5, [-1.0] * 5)
    with pytest.raises(ValueError, match=r"covers x in \[0, inf\]"):
        ml.run(algorithm, balanced, ml.Box(1, -2, 2), losses, 0.1)
    with pytest.raises(ValueError, match="comparator"):
        ml.run(algorithm, balanced, ml.Unconstrained(1), losses, 0.1, comparator=[-1])
    best = ml.run(algorithm, balanced, ml.Unconstrained(1), losses, 0.1).best_fixed_point
    assert best.item() == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("algorithm", "formula", "x", "message"),
    [
        ("ogd", "u*v", 0, "cannot start at x = 0"),
        ("ogd", "u*sin(v)", 1e4, "followed only to"),
        ("omd", "u*sin(v)", 1, "followed only to"),
    ],
)
def test_a_point_that_no_known_parameters_play_is_refused(algorithm, formula, x, message):
    with pytest.raises(ValueError, match=message):
        ml.step(algorithm, q(formula, 1, 1), ml.Box(1, 0, 1e4), [x], [1], 0.1)


def test_descent_is_not_projected():
    problem = q("u*v", 1, 0.5), ml.Box(1, -1, 1), ml.LinearLosses([[-1]] * 9), 0.1
    with pytest.raises(ml.LeftDomainError, match="round 5"):
        ml.run("ogd", *problem)
    assert ml.run("omd", *problem).x[-1] == 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: q("u*v", 0, 0), "singular at the initial u = 0, v = 0"),
        (lambda: q("sqrt(u)*v", 0, 1), "not finite at the initial"),
        (lambda: q("u*v", 1), "'v' is no variable"),
        (lambda: q("u*v", 1, 2, 3), "'w', on which u\\*v does not depend"),
        (lambda: q("u*v", 1, np.nan), "initial v must be finite"),
        (lambda: q("u*v", 1, 2, u_range=(0, 1)), "not both"),
        (lambda: q("u*v", 1, 2, v=1), "cannot name a parameter"),
        (lambda: ml.from_reparameterization("u*v"), "give initial"),
        (lambda: ml.from_reparameterization("u*v", initial=[1, 2]), "initial must give"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize("name", ["x", "best_fixed_loss"])
def test_a_parameter_may_not_take_the_name_of_a_result(name):
    geometry = ml.from_reparameterization(f"u*{name}", initial={"u": 1, name: 0.5})
    with pytest.raises(ValueError, match=f"may not be named {name}"):
        ml.run("ogd", geometry, BOX, LOSSES, 0.01)


def test_equal_maps_from_equal_starts_are_equal():
    geometry = q("u*v", 1, 0.5)
    reordered = ml.from_reparameterization("u * v", initial={"v": 0.5, "u": 1})
    assert str(geometry) == "q = u*v, from u = 1, v = 0.5"
    copies = {geometry, q("u * v", 1, 0.5), pickle.loads(pickle.dumps(geometry))}
    assert len(copies) == 1 and not copies & {reordered, q("u*v", 1, 0)}
