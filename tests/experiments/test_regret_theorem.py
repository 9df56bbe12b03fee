import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import mirrorlab as ml
from mirrorlab.experiments.regret_theorem.closed_forms import log_barrier
from mirrorlab.experiments.regret_theorem.experiment import RegretTheorem
from mirrorlab.experiments.regret_theorem.maps import MIXING, C, U, X, plane_maps
from mirrorlab.experiments.regret_theorem.plot import draw

PROBLEMS = {
    "entropy": (ml.Entropy(), ml.FilledSimplex(3, 0.01)),
    "true simplex": (ml.Entropy(), ml.Simplex(3)),
    "log barrier": (ml.LogBarrier(), ml.FilledSimplex(3, 0.01)),
    "tempered": (ml.Tempered(0.5), ml.PositiveBall(3, 2, 0.05)),
    "hypentropy": (ml.Hypentropy(0.1), ml.Box(3, -1, 1)),  # Its Φ is not convex.
}
ROUNDING = 1e-9
seeds, etas = st.integers(0, 2**32), st.floats(0.001, 0.25)


class Step:
    """A step of the library. Its point and its comparator are often on the boundary."""

    def __init__(self, name, seed, eta, factor=1):
        self.geometry, domain = PROBLEMS[name]
        random, problem = np.random.default_rng(seed), (self.geometry, domain)
        self.x, self.c = (
            ml.step("omd", *problem, domain.centre(), random.normal(0, 3, 3), 1.0) for _ in range(2)
        )
        self.g, self.u = random.uniform(-1, 1, 3), self.geometry.q_inverse(self.x)
        self.v = self.u - eta * self.geometry.slope(self.u, self.x) * self.g
        self.after = self.geometry.q_inverse(ml.step("ogd", *problem, self.x, self.g, factor * eta))
        self.excess = eta * self.g @ (self.x - self.c) + self.phi(self.after) - self.phi(self.u)

    def phi(self, u):
        return self.geometry.divergence(self.c, self.geometry.q(u))

    def gradient(self, u):
        x = self.geometry.q(u)
        return self.geometry.divergence_gradient(self.c, x) * self.geometry.slope(u, x)

    def keeps_the_normal_inequality(self):
        return self.gradient(self.after) @ (self.v - self.after) >= -ROUNDING

    def keeps_theorem_a(self):
        u = np.linspace(self.u, self.after, 30)
        x = self.geometry.q(u)
        second = 1 + (self.c - x) * self.geometry.bend(u, x) / self.geometry.slope(u, x) ** 2
        return self.excess <= np.abs(second).max() * np.sum((self.u - self.v) ** 2) + ROUNDING

    def keeps_theorem_b(self):
        linear = self.phi(self.u) + self.gradient(self.u) @ (self.v - self.u)
        return self.excess <= self.phi(self.v) - linear + ROUNDING


INEQUALITIES = [Step.keeps_the_normal_inequality, Step.keeps_theorem_a, Step.keeps_theorem_b]


@pytest.mark.parametrize("name", PROBLEMS)
@given(seeds, etas)
def test_real_steps_keep_each_inequality(name, seed, eta):
    step = Step(name, seed, eta)
    assert step.keeps_the_normal_inequality() and step.keeps_theorem_b()
    assert step.keeps_theorem_a() or name == "true simplex"  # Its K′ is not convex.


@pytest.mark.parametrize("keeps", INEQUALITIES)
@pytest.mark.parametrize("name", PROBLEMS)
def test_each_inequality_breaks_without_assumption_1(name, keeps):
    assert not all(keeps(Step(name, seed, 0.01, factor=2)) for seed in range(20))


@given(seeds, st.floats(0.001, 1.99))
def test_the_entropy_s_excess_on_the_simplex_needs_no_floor(seed, eta):
    assert Step("true simplex", seed, eta).excess / eta <= eta / (2 - eta)


def test_the_algebra_of_the_closed_forms():
    u, x, c, eta, a, g, horizon, log_d = sympy.symbols("u x c eta a g T L", positive=True)
    s, tau = eta * g / 2, 2 - 2 * a
    entropy = eta * x * g**2 / 4 + 2 * c / eta * (-sympy.log(1 - s) - s)
    barrier = c * (sympy.exp(eta * x * g) - 1 - eta * x * g) / (eta * x)
    for regularizer, q, temperature, closed in [
        (x * sympy.log(x), u**2 / 4, 1, entropy),
        (-sympy.log(x), sympy.exp(u), 2, barrier),
        (x ** (2 - tau) / ((1 - tau) * (2 - tau)), (a * u) ** (1 / a), tau, None),
    ]:
        phi = (regularizer.diff(x) * (x - c) - regularizer).subs(x, q)
        assert sympy.simplify(phi.diff(u) - (q - c) / q.diff(u)) == 0
        for second in (
            1 + (c - q) * q.diff(u, 2) / q.diff(u) ** 2,
            1 - sympy.S(temperature) / 2 + temperature * c / (2 * q),
        ):
            assert sympy.simplify(phi.diff(u, 2) - second) == 0
        if closed is not None:
            # B and the closed form vanish at g = 0, and have the same derivative in g.
            move = -eta * g * q.diff(u)
            error = phi.subs(u, u + move) - phi - phi.diff(u) * move - eta * closed.subs(x, q)
            assert sympy.simplify(error.subs(g, 0)) == 0 == sympy.simplify(error.diff(g))

    tuned = 1 / (sympy.S.Half + sympy.sqrt(horizon / (2 * log_d)))
    bound = log_d / tuned + horizon * tuned / (2 - tuned)
    assert sympy.simplify(bound - sympy.sqrt(2 * horizon * log_d) - log_d / 2) == 0


def test_the_algebra_of_theorem_a_along_a_step():
    """With p(s) = Φ(u − s·w), a polynomial Φ stands for any: the identity is linear in it."""
    s, u, w, delta, z = sympy.symbols("s u w delta z")
    phi = sum(sympy.Symbol(f"a{power}") * z**power for power in range(6))
    value, slope, bend = (sympy.Lambda(z, phi.diff(z, order)) for order in range(3))
    two_facts = slope(u) * delta + slope(u - w) * (w - delta)
    remainder = sympy.integrate(sympy.expand((delta - s * w) * bend(u - s * w) * w), (s, 0, 1))
    assert sympy.expand(two_facts - value(u) + value(u - w) - remainder) == 0


@pytest.mark.parametrize("name", plane_maps())
def test_the_plane_maps_meet_assumption_1_and_have_the_potential_s_gradient(name):
    plane = plane_maps()[name]
    jacobian, hessian = plane.q.jacobian(U), plane.composed(sympy.hessian(plane.regularizer, X))
    place = dict(zip([*U, *C], map(sympy.Rational, ["11/10", "3/10", "7/5", "1/5"]), strict=True))
    for zero in (
        jacobian.T @ hessian @ jacobian - sympy.eye(2),
        jacobian @ plane.potential.jacobian(U).T - (plane.q - C),
    ):
        assert zero.subs(place).evalf(40).norm() < 1e-30
    assert (jacobian[0, 1].subs(place).evalf() != 0) == (name == MIXING)


@pytest.mark.parametrize("name", plane_maps())
def test_scipy_finds_the_nearest_point_of_a_convex_set(name):
    plane, random = plane_maps()[name], np.random.default_rng(0)
    points = plane.sample(150, random)
    assert 0.2 < np.mean(np.min(plane.of_u["margins"](points.T), axis=0) < 1e-8) < 0.8
    middles = (points[:, None] + points).reshape(-1, 2) / 2
    assert np.min(plane.of_u["margins"](middles.T)) > -1e-8
    for u in points[:40]:
        v = u + random.normal(0, 0.1, 2)
        nearest = plane.nearest(v, u)
        assert ((points - nearest) @ (v - nearest)).max() < 1e-6


def test_the_bound_is_attained_but_for_a_constant():
    """Theorem C: the shortfall stays put while the regret grows a hundredfold."""
    (low, first), (high, second) = (log_barrier(0.1, rounds, 1) for rounds in (10**4, 10**8))
    assert high > 100 * low and 0 < second - high == pytest.approx(first - low, rel=0.05)


def test_the_verdicts_and_their_controls(perform):
    check, claims = perform(RegretTheorem(horizons=[100, 10**5], etas=[0.01, 0.1], points=10))
    for claim in claims.values():
        assert (claim.finding.verdict, claim.control_finding.verdict) == ("holds", "fails")
    shares = (check["runs"].attained / check["runs"].upper_bound).sel(horizon=10**5)
    assert shares.sel(algorithm="ogd").min() > 0.98 and shares.sel(algorithm="mismatched").min() > 1
    draw(check).draw_without_rendering()
