import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import mirrorlab as ml

q, link = ml.from_reparameterization, ml.from_link
STEPS = json.loads((Path(__file__).parents[1] / "reference" / "one_step.json").read_text())
NUMERICAL = [s for s in STEPS if s["geometry"]["name"] in ("Hypentropy", "from_reparameterization")]


@pytest.mark.parametrize("case", NUMERICAL)
def test_the_reference_steps(case):
    geometry, domain = (
        getattr(ml, spec["name"])(**{key: spec[key] for key in spec if key != "name"})
        for spec in (case["geometry"], case["domain"])
    )
    for algorithm in ("omd", "ogd"):
        after = ml.step(algorithm, geometry, domain, case["x"], case["gradient"], case["eta"])
        np.testing.assert_allclose(after, case[algorithm], rtol=0, atol=1e-13)


@pytest.mark.parametrize(
    ("geometry", "low", "high"),
    [
        (q("sinh(u)"), -np.inf, np.inf),
        (q("tan(u)"), -np.inf, np.inf),
        (q("log(u)"), -np.inf, np.inf),
        (q("u + sin(u)/2"), -np.inf, np.inf),
        (q("tanh(u)"), -1, 1),
        (q("u/sqrt(1 + u^2)"), -1, 1),
        (q("(1 + sin(u))/2"), 0, 1),
        (q("1/(1 + exp(u))"), 0, 1),
        (q("sigmoid(u)"), 0, 1),
        (q("softplus(u)"), 0, np.inf),
        (q("erf(u)"), -1, 1),
        (q("1/u"), 0, np.inf),
        (q("1 - u^2"), -np.inf, 1),
        (q("u^3"), 0, np.inf),
        (q("u^3", u_range=(-np.inf, 0)), -np.inf, 0),
        (q("u^2", u_range=(-3, -1)), 1, 9),
        (link("atan(x)"), -np.inf, np.inf),
        (link("log(x/(1 - x))"), 0, 1),
    ],
    ids=str,
)
def test_the_range_of_the_branch(geometry, low, high):
    assert (geometry.low, geometry.high) == (low, high)


@pytest.mark.parametrize(
    ("formula", "place"),
    [
        ("u^3", "u = 0 its derivative vanishes"),
        ("(u - 0.123)^3", "u = 0.123 its derivative vanishes"),
        ("u^3 - 0.369*u^2 + 0.045387*u", "u = 0.123 its derivative vanishes"),
        ("u + sin(u)", "u = -3.14159 its derivative vanishes"),
        ("u^3 - u", "u = 0.57735 it turns back"),
        ("-u^2", "u = 0 it turns back"),
        ("u + 1e-9/(u - 0.3)", "u = 0.300032 it turns back"),
        ("u - 1e-3*exp(-1e10*(u - 0.4321)^2)", r"u = 0.4321\d* it turns back"),
        ("2*u + abs(u)", "u = 0 it stops being defined or smooth"),
        ("u + sign(u - 0.3)/1e3", "u = 0.3 it stops being defined or smooth"),
        ("tanh(u)", r"covers only x in \[-1, 1\]"),
    ],
)
def test_a_domain_beyond_the_branch_is_refused_with_the_place(formula, place):
    with pytest.raises(ValueError, match=place):
        ml.step("ogd", q(formula), ml.Box(1, -4, 4), [0.5], [1], 0.1)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: q("u^2", u_range=(-1, 2)), "u = 0, inside its range, it turns back"),
        (lambda: q("tan(u)", u_range=(0, 3)), "u = 1.5708, inside its range, it has a pole"),
        (lambda: q("u", u_range=(2, 1)), "u_range"),
        (lambda: q("u", u_range=3), "u_range"),
        (lambda: q("3"), "constant"),
        (lambda: q("sqrt(-1 - u^2)"), "undefined"),
        (lambda: q("sinh(x)"), "'x' is no variable"),
        (lambda: link("-log(x)"), "not convex"),
    ],
)
def test_formulas_that_give_no_geometry(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize("algorithm", ["omd", "ogd"])
def test_a_decreasing_map_and_a_link_step_like_their_twins(algorithm):
    problem = ml.L1Ball(3), [0.2, -0.5, 0.3], [-1, 0.4, 0.9], [0.01, 0.3, 3]
    steps = [
        ml.step(algorithm, g, *problem) for g in (q("sinh(u)"), q("-sinh(u)"), link("atan(x)"))
    ]
    assert np.ptp(steps, axis=0).max() < 1e-13


@pytest.mark.parametrize(
    ("geometry", "built_in"),
    [
        (q("u**2/4"), ml.Entropy()),
        (q("(u - 3)^2/4"), ml.Entropy()),
        (link("log(x)"), ml.Entropy()),
        (q("exp(u)"), ml.LogBarrier()),
        (q("1 - u"), ml.Euclidean()),
        (q("((1 - tau/2)*u)^(2/(2 - tau))", tau=0.3), ml.Tempered(0.3)),
    ],
    ids=str,
)
def test_a_built_in_geometry_is_recognized(geometry, built_in):
    assert geometry.on(0, 1) == geometry.on(0.01, 0.5) == geometry.on(0, np.inf) == built_in


@pytest.mark.parametrize(
    "formula", ["u^2", "u^2/4.00000000001", "u^2/4 + 1e-15*tanh(1e5*(u - 0.77))", "u^(4/3)"]
)
def test_a_near_miss_is_not(formula):
    assert q(formula).on(0, 1).x_of_z is q(formula).tabulated(0, 1).x_of_z


def test_the_geometry_in_hand_computes_with_numpy():
    sinh, x = q("sinh(u)"), np.array([[-30, -0.1], [0, 2]])
    np.testing.assert_allclose(sinh.link(x), np.arctan(x), rtol=1e-14)
    np.testing.assert_allclose(sinh.q([-1, 2]), np.sinh([-1, 2]), rtol=1e-14)
    np.testing.assert_allclose(sinh.regularizer(x), x * np.arctan(x) - np.log1p(x * x) / 2, 1e-13)
    pair = [[0, 0.3, 0], [0.2, 0.1, 1]], [[0.5, 0.2, 0], [0, 0.3, 1]]
    np.testing.assert_allclose(q("u^2/4").divergence(*pair), ml.Entropy().divergence(*pair))
    assert q("exp(u)").divergence([0], [1]) == np.inf
    assert np.isnan(q("tanh(u)").link(2))


def test_equal_formulas_are_equal():
    geometry = q("sinh(k*u)", k=2)
    assert str(geometry) == "q(u) = sinh(k*u), k = 2"
    assert len({geometry, q("sinh( 2 * u )"), pickle.loads(pickle.dumps(geometry))}) == 1
    assert geometry != q("sinh(k*u)", k=3)


@pytest.mark.parametrize(
    ("formula", "inverse", "z"),
    [
        ("atanh(2*x - 1)", lambda z: (1 + np.tanh(z)) / 2, 0.0),
        ("log(exp(x) - 1)", lambda z: np.log1p(np.exp(z)), np.log(np.expm1(0.5))),
    ],
)
def test_a_pole_that_rounding_hides_is_no_floor(formula, inverse, z):
    gradients = np.repeat([[1.0], [-1.0]], [200, 201], axis=0)
    losses = ml.LinearLosses(gradients)
    result = ml.run("omd", link(formula), ml.Box(1, 0, 1), losses, 0.5, record="all")
    expected = inverse(z - 0.5 * (gradients.cumsum() - gradients[:, 0]))
    np.testing.assert_allclose(result.x[:, 0], expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize(("algorithm", "growth"), [("omd", np.exp(0.4)), ("ogd", 1.2**2)])
def test_a_start_is_exact_or_refused_if_the_tables_do_not_reach_it(algorithm, growth):
    problem = algorithm, q("u^2"), ml.Box(2, 0, 1), ml.LinearLosses(-np.ones((2, 2))), 0.1
    found = ml.run(*problem, start=[0, 1e-25]).x[-1]
    np.testing.assert_allclose(found, [0, 1e-25 * growth], rtol=1e-9)
    with pytest.raises(ValueError, match="1e-60, which is nearer to 0 than the tables"):
        ml.run(*problem, start=[0.5, 1e-60])


@pytest.mark.parametrize("geometry", [q("softplus(u)"), ml.Hypentropy(1)], ids=str)
def test_a_pickle_leaves_the_tables_behind(geometry):
    x = geometry.q(0.3)
    assert len(stored := pickle.dumps(geometry)) < 1000
    assert pickle.loads(stored).q(0.3) == x
