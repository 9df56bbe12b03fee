"""The built-in geometries against mpmath's derivatives of the formulas in the papers."""

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import mirrorlab as ml

PRINTED = [
    (ml.Euclidean(), lambda x: x**2 / 2, lambda u: u),
    (ml.Entropy(), lambda x: x * mp.log(x), lambda u: u**2 / 4),
    (ml.LogBarrier(), lambda x: -mp.log(x), mp.exp),
    (ml.Tempered(0.5), lambda x: (x**1.5 / 1.5 - x) / 0.5, lambda u: (0.75 * u) ** (1 / 0.75)),
]


@given(st.sampled_from(PRINTED), st.floats(0.01, 5))
def test_every_formula(printed, x):
    (geometry, regularizer, q), x = printed, np.float64(x)
    z, u = geometry.link(x), geometry.q_inverse(x)
    pairs = [
        (geometry.regularizer(x), regularizer(x)),
        (z, mp.diff(regularizer, x)),
        (geometry.inverse_link(z), x),
        (geometry.dual_slope(z, x), 1 / mp.diff(regularizer, x, 2)),
        (geometry.q(u), x),
        (q(u), x),
        (geometry.slope(u, x), mp.diff(q, u)),
        (geometry.bend(u, x), mp.diff(q, u, 2)),
    ]
    assert_allclose(*np.array(pairs, dtype=float).T, rtol=1e-11, atol=1e-13)


def test_zero_log_zero_is_zero_in_divergences_and_their_gradients():
    entropy = ml.Entropy()
    assert entropy.divergence([0, 1], [0.5, 0.5]) == pytest.approx(np.log(2))
    assert entropy.divergence([0, 1], [0, 1]) == 0
    assert entropy.divergence([0.5, 0.5], [0, 1]) == np.inf
    assert_allclose(entropy.divergence_gradient([0, 1], [0.5, 0.5]), [1, -1])
    assert_allclose(entropy.divergence_gradient([0, 1], [0, 1]), [0, 0])


@pytest.mark.parametrize("algorithm", ["omd", "ogd"])
@pytest.mark.parametrize(("tau", "end"), [(0, ml.Euclidean()), (1 - 1e-12, ml.Entropy())])
def test_the_tempered_family_meets_its_ends(algorithm, tau, end):
    problem = ml.FilledSimplex(3), [0, 0.3, 0.6], [-1, 0.4, -0.9], 0.7
    expected = ml.step(algorithm, end, *problem)
    assert_allclose(ml.step(algorithm, ml.Tempered(tau), *problem), expected, atol=1e-10)


@pytest.mark.parametrize("tau", [-0.1, 1, np.nan])
def test_a_temperature_out_of_range_is_named(tau):
    with pytest.raises(ValueError, match="tau must be"):
        ml.Tempered(tau)
