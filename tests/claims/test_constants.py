import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mirrorlab.claims.measures.constants import constants, gradient_bound
from mirrorlab.domains.balls import FilledSimplex, L1Ball, PositiveBall, Simplex
from mirrorlab.domains.boxes import Box, Unconstrained
from mirrorlab.geometry.entropy import Entropy
from mirrorlab.geometry.euclidean import Euclidean
from mirrorlab.geometry.formula import from_link, from_reparameterization
from mirrorlab.geometry.log_barrier import LogBarrier
from mirrorlab.geometry.tempered import Tempered
from mirrorlab.specs.sequences import LossSpec
from mirrorlab.worst_regret.suprema import largest_sum, peak


def assert_encloses(found, exact):
    """Never below, and within a thousandth."""
    assert (np.array(found) >= np.array(exact) * (1 - 1e-14)).all()
    assert found == pytest.approx(exact, rel=1e-3)


@pytest.mark.parametrize("dim", [2, 3, 40])
def test_entropy_on_the_filled_simplex(dim):
    floor = 0.01
    top = 1 - (dim - 1) * floor
    found = constants(Entropy(), FilledSimplex(dim, floor))
    expected = top**0.5, dim**0.5 * -(1 + np.log(floor)), floor**-2, floor**-0.5, floor**-1.5 / 2
    assert tuple(found.parts.values())[:5] == pytest.approx(expected)
    # x is a vertex, and y shares the spare mass among k of the other coordinates.
    k = np.arange(1, dim)
    others = (k**0.5 * (1 - floor / (floor + (top - floor) / k))).max()
    assert_encloses(found.lipschitz, np.hypot(top / floor - 1, others))
    assert_encloses(
        (found.G, found.D, 1 / found.mu), (1e4, (top - floor) * np.log(top / floor), top)
    )


def test_log_barrier_on_a_box():
    found = constants(LogBarrier(), Box(3, 0.01, 1))
    assert (found.G, found.D, found.mu) == pytest.approx((2e6, 3 * (99 - np.log(100)), 1))
    assert found.lipschitz == pytest.approx(3**0.5 * 0.99e4)
    assert found.radius == pytest.approx(3 * (1 / 50.5 - 1 + np.log(50.5)))


def test_the_step_scale_minimizes_the_mirror_bound():
    found = constants(Entropy(), Simplex(4))
    assert found.step_scale(2) == pytest.approx((2 * np.log(4)) ** 0.5 / 2)
    etas = found.step_scale(2) / 10 * np.array([0.99, 1, 1.01])
    assert (found.radius / etas + etas * 100 * 2**2 / (2 * found.mu)).argmin() == 1


def test_the_gradient_bound_is_attained():
    families = [LossSpec(name="constant"), LossSpec(name="random_signs", scale=3)]
    norms = [np.linalg.norm(family.build(5, 9).rows(0, 9), axis=1) for family in families]
    assert gradient_bound(families, 5) == pytest.approx(np.max(norms))


@pytest.mark.parametrize(
    ("domain", "diameter"),
    [(Box(4, -1, 2), 6), (Simplex(9), 2**0.5), (L1Ball(50, 3), 6), (PositiveBall(7, 2), 2**0.5)],
)
def test_euclidean_constants_are_the_diameter(domain, diameter):
    found = constants(Euclidean(), domain)
    assert_encloses((found.lipschitz, found.D, 1 / found.mu), (diameter, diameter**2 / 2, 1))


def test_floor_zero_fails_the_assumptions():
    entropy = constants(Entropy(), Simplex(3))
    assert entropy.G == entropy.D == np.inf and entropy.mu == pytest.approx(1) and not entropy.met
    tempered = constants(Tempered(0.5), PositiveBall(3, 2))
    assert np.inf == tempered.G and np.isfinite(tempered.D) and not tempered.met
    assert constants(Tempered(0), PositiveBall(3, 2)).met


def test_a_formula_has_the_constants_of_its_closed_form():
    found = constants(from_reparameterization("sinh(u)"), Box(2, -1, 1))  # R″ = 1/(1 + x²).
    expected = 2**0.5, 2**0.5 * np.pi / 4, 27**0.5 / 8, 1, 2 / 27**0.5, 1 + 0.5**0.5
    assert_encloses(tuple(found.parts.values()), expected)
    assert_encloses((found.D, 1 / found.mu), (np.pi, 2))


def test_a_narrow_feature_sets_the_constants():
    found = constants(from_reparameterization("u + 2e-6*atan((u - 0.3)/2e-7)"), Box(1, -1, 1))
    assert_encloses((found.mu**-0.5, found.bend), (11, 10 / 2e-7 * 27**0.5 / 8))


def test_a_pole_at_the_end_of_a_table_is_infinite():
    flat = constants(from_link("x^2"), Box(1, 0, 1))  # R″ = 2x.
    assert_encloses((flat.G, flat.mu, flat.D), (np.inf, 0, 2 / 3))
    assert constants(from_link("log(x/(1 - x))"), Box(1, 0.5, 1)).lipschitz == np.inf
    assert constants(from_reparameterization("sin(u)", (-1, 1)), Box(1, 0, np.sin(1))).met


def test_an_unbounded_domain_is_refused():
    with pytest.raises(ValueError, match="bounded domain"):
        constants(Euclidean(), Unconstrained(2))


def test_maxima_inside_the_domain_are_found():
    assert peak(lambda x: x / (x * x + 1e-4) ** 1.5, -1, 1).value == pytest.approx(2e4 / 27**0.5)
    assert largest_sum(lambda x, y: x * (1 - x) + y, Simplex(5)).value == pytest.approx(
        1.8, rel=1e-4
    )


@settings(max_examples=10)
@given(st.floats(0, 0.9), st.floats(1, 3), st.floats(0.001, 0.2))
def test_no_pair_of_points_beats_the_constants(tau, p, floor):
    geometry, domain = Tempered(tau), PositiveBall(3, p, floor)
    found = constants(geometry, domain)
    shares = np.random.default_rng(0).dirichlet([0.1] * 4, size=(2, 20_000))
    x, y = domain.raised(shares[..., :3])
    assert 0.97 * found.D <= geometry.divergence(x, y).max() <= found.D * (1 + 1e-9)
    steepest = np.linalg.norm(geometry.divergence_gradient(x, y), axis=-1).max()
    assert 0.97 * found.lipschitz <= steepest <= found.lipschitz * (1 + 1e-9)
