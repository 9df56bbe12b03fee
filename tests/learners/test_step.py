"""Single steps against 30-digit references, and the places where implementations go wrong."""

import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mirrorlab as ml

REFERENCE = json.loads((Path(__file__).parents[1] / "reference" / "one_step.json").read_text())
BOTH = pytest.mark.parametrize("algorithm", ["omd", "ogd"])


def build(description):
    return getattr(ml, description["name"])(**{k: v for k, v in description.items() if k != "name"})


@BOTH
def test_all_reference_steps_match(algorithm):
    assert len(REFERENCE) == 112
    for case in REFERENCE:
        setting = build(case["geometry"]), build(case["domain"])
        found = ml.step(algorithm, *setting, case["x"], case["gradient"], case["eta"])
        assert_allclose(found, case[algorithm], rtol=0, atol=1e-10, err_msg=str(case))


def test_the_floor_is_a_projection_and_not_a_clip_followed_by_a_rescale():
    x, y = np.full(3, 1 / 3), np.array([0.01, 1.0, 3.0])
    found = ml.step("omd", ml.Entropy(), ml.Simplex(3, 0.1), x, -np.log(y / x), 1)
    assert_allclose(found, [0.1, 0.225, 0.675], rtol=1e-14)


@pytest.mark.parametrize(
    ("geometry", "push", "bound"), [(ml.LogBarrier(), -3, 1), (ml.Tempered(0.5), 3, 0.01)]
)
def test_a_step_beyond_the_range_of_the_link_lands_on_the_bound(geometry, push, bound):
    assert_allclose(ml.step("omd", geometry, ml.Box(1, 0.01, 1), [0.5], [push], 1), [bound])


@pytest.mark.parametrize("domain", [ml.Box(2, 0.01, 1), ml.FilledSimplex(2, 0.01)])
def test_a_negative_parameter_projects_to_the_floor_and_is_not_squared(domain):
    assert_allclose(ml.step("ogd", ml.Entropy(), domain, [0.3, 0.3], [5, 0], 1), [0.01, 0.3])


@pytest.mark.parametrize("floor", [0, 0.05])
def test_with_no_positive_parameter_the_simplex_gives_the_vertex_of_the_largest(floor):
    found = ml.step("ogd", ml.Entropy(), ml.Simplex(3, floor), [0.2, 0.5, 0.3], [9, 3, 9], 1)
    assert_allclose(found, [floor, 1 - 2 * floor, floor])


@BOTH
def test_a_weight_of_zero_stays_zero(algorithm):
    for domain in (ml.Simplex(3), ml.PositiveBall(3, 2)):
        found = ml.step(algorithm, ml.Entropy(), domain, [0, 0.5, 0.5], [-1, -5, -5], 1)
        assert found[0] == 0
        assert_allclose(found[1:], 0.5 ** (1 / domain.p))


@BOTH
def test_rows_are_steps_of_their_own(algorithm):
    random = np.random.default_rng(0)
    x, gradients, etas = (
        random.dirichlet([1] * 4, 11),
        random.normal(size=(11, 4)),
        random.random(11),
    )
    setting = algorithm, ml.Tempered(0.3), ml.FilledSimplex(4)
    singles = [ml.step(*setting, *row) for row in zip(x, gradients, etas, strict=True)]
    assert_allclose(ml.step(*setting, x, gradients, etas), singles, rtol=0, atol=1e-15)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"algorithm": "sgd"}, "algorithm must be"),
        ({"geometry": ml.Entropy}, "geometry must be"),
        ({"x": [0.5, np.nan]}, r"x must be finite, got NaN at index \[1\]"),
        ({"x": [0.5, 0.6]}, "x is outside the domain .* sum is 1.1"),
        ({"x": [1.5, -0.5]}, "x is outside the domain .* value 1.5"),
        ({"x": [1.0]}, "x has 1 coordinates"),
        ({"gradient": [1, 2, 3]}, "gradient, x and eta do not fit"),
        ({"gradient": [1, "a"]}, "gradient must be real numbers"),
        ({"gradient": [1, np.inf]}, "gradient must be finite"),
        ({"eta": 0}, "eta must be positive"),
        ({"eta": np.inf}, "eta must be finite"),
        ({"domain": ml.Box(2, -1, 1)}, r"Entropy\(\) covers x in \[0, inf\]"),
        ({"geometry": ml.LogBarrier(), "x": [0.0, 1.0]}, "x has the coordinate 0"),
        ({"geometry": ml.LogBarrier(), "algorithm": "ogd"}, "not convex.* Use FilledSimplex"),
        ({"domain": ml.Unconstrained(2), "gradient": [-1e4, 0]}, "diverged"),
    ],
)
@pytest.mark.parametrize("as_given", [list, np.array])
def test_bad_input_is_named(change, message, as_given):
    good = {"algorithm": "omd", "geometry": ml.Entropy(), "domain": ml.Simplex(2), "eta": 0.1}
    good |= {"x": [0.5, 0.5], "gradient": [1.0, 0.0]}
    good, bad = (
        {name: as_given(value) if isinstance(value, list) else value for name, value in d.items()}
        for d in (good, good | change)
    )
    ml.step(**good)  # So that a kept program meets the bad input.
    with pytest.raises(ValueError, match=message):
        ml.step(**bad)


def test_an_edit_to_a_geometry_moves_the_bounds_of_its_state():
    scale = 1.0

    class Scaled(ml.Euclidean):
        @ml.kernel
        def link(self, x):
            return scale * x

        @ml.kernel
        def inverse_link(self, z):
            return z / scale

    problem = "omd", Scaled(), ml.Box(1, 0, 1), np.array([0.5]), np.array([-1.0]), 1
    assert ml.step(*problem) == 1
    scale = 4.0
    assert ml.step(*problem) == 0.75


@BOTH
@pytest.mark.parametrize(
    ("geometry", "domain"),
    [(ml.Entropy(), ml.Simplex(11)), (ml.Tempered(0.5), ml.PositiveBall(3, 2, 0.01))],
    ids=str,
)
def test_a_loop_of_steps_on_arrays_has_the_bits_of_one_on_lists(algorithm, geometry, domain):
    x, setting = domain.centre(), (algorithm, geometry, domain)
    for gradient in np.random.default_rng(0).normal(size=(50, domain.dim)):
        before, expected = x.copy(), ml.step(*setting, x.tolist(), gradient.tolist(), 0.7)
        x, earlier = ml.step(*setting, x, gradient, 0.7), x
        assert x.tolist() == expected.tolist()
        assert earlier.tolist() == before.tolist()


def test_threads_may_step_at_once():
    gradients = np.random.default_rng(0).normal(size=(2000, 3))
    step = partial(ml.step, "omd", ml.Entropy(), ml.Simplex(3), np.full(3, 1 / 3), eta=0.5)
    with ThreadPoolExecutor(4) as pool:
        assert_allclose(list(pool.map(step, gradients)), step(gradients), rtol=1e-15)


def test_a_kept_step_follows_a_constant_of_a_users_rule():
    class Hasty(ml.MirrorDescent):
        factor = 1.0

        @ml.kernel
        def step(self, geometry, z, x, g, eta):
            return z - self.factor * eta * g

    problem = Hasty(), ml.Euclidean(), ml.Box(1, -9, 9), np.zeros(1), np.ones(1), 1
    assert ml.step(*problem) == -1
    Hasty.factor = 3.0
    assert ml.step(*problem) == -3


def test_a_patch_to_the_package_takes_effect_in_the_next_step(monkeypatch):
    def step():
        return ml.step("omd", ml.Euclidean(), ml.Box(1, -1, 1), np.zeros(1), np.ones(1), 0.25)

    @ml.kernel
    def doubled(self, geometry, z, x, g, eta):
        return z - 2.0 * eta * g

    assert step() == -0.25
    monkeypatch.setattr(ml.MirrorDescent, "step", doubled)
    assert step() == -0.5
    monkeypatch.undo()
    assert step() == -0.25


def test_a_patch_to_a_built_in_geometry_moves_its_bounds(monkeypatch):
    def step():
        return ml.step("omd", ml.Euclidean(), ml.Box(1, 0, 1), np.zeros(1), -np.ones(1), 1.5)

    assert step() == 1
    monkeypatch.setattr(ml.Euclidean, "link", ml.kernel(lambda self, x: 2.0 * x))
    monkeypatch.setattr(ml.Euclidean, "inverse_link", ml.kernel(lambda self, z: 0.5 * z))
    assert step() == 0.75
