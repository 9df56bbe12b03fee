"""Rules with a memory, rules in NumPy, FTRL, schedules and maps."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mirrorlab as ml
from mirrorlab.specs.sequences import FAMILIES
from mirrorlab.worst_regret.bounds import trivial_bound, upper_bound
from mirrorlab.worst_regret.game import Game

LINE = ml.Euclidean(), ml.Box(1, 0, 1)


class Momentum(ml.ReparameterizedGD):
    def initial_state(self, geometry, x):
        return (0.0,)

    @ml.kernel
    def step(self, geometry, u, x, g, eta, m):
        m = 0.8 * m + g * geometry.slope(u, x)
        return u - eta * m, m


@dataclass(frozen=True)
class Adam(ml.ReparameterizedGD):
    decay: float = 0.9

    def initial_state(self, geometry, x):
        return 0.0, 0.0, 1

    def step(self, geometry, u, x, g, eta, m, v, t):
        gradient = geometry.pullback(u, g)
        m, v = 0.5 * (m + gradient), self.decay * v + (1 - self.decay) * gradient**2
        size = np.sqrt(v / (1 - self.decay**t)) + 1e-8
        return u - eta * m / (1 - 0.5**t) / size, m, v, t + 1


class Sign(ml.ReparameterizedGD):
    def step(self, geometry, u, x, g, eta):
        return u - eta * np.sign(g)


class Normalized(ml.ReparameterizedGD):
    def step(self, geometry, u, x, g, eta):
        return u - eta * g / (np.linalg.norm(g) + 1e-12)


def falling(t):
    return 0.6 / np.sqrt(t)


def brute_force(step, state, values, rounds):
    """The most regret on [0, 1] from ½ over all sequences, by a step that is written out here."""
    g = np.array([*product(values, repeat=rounds)], dtype=float).T
    x, loss = 0.5, 0.0
    for t in range(1, rounds + 1):
        loss += g[t - 1] * x
        x, *state = step(x, g[t - 1], t, *state)
        x = x.clip(0, 1)
    return (loss - g.sum(axis=0).clip(max=0)).max()


BY_HAND = {
    "momentum": (Momentum(), 0.2, lambda x, g, t, m: (x - 0.2 * (0.8 * m + g), 0.8 * m + g), [0]),
    "adam": (Adam(), 0.3, lambda x, g, t, *s: Adam().step(LINE[0], x, x, g, 0.3, *s), [0, 0, 1]),
    "ftrl": ("ftrl", 0.3, lambda x, g, t, s: (0.5 - 0.3 * (s + g), s + g), [0]),
    "schedule": ("ogd", falling, lambda x, g, t: (x - falling(t) * g,), []),
}


@pytest.mark.parametrize(
    ("values", "rounds"), [([-1, 0, 1], 11), ([-1, 1], 12), (np.linspace(-1, 1, 9), 5)]
)
@pytest.mark.parametrize("name", BY_HAND)
def test_no_short_sequence_is_worse(name, values, rounds):
    algorithm, eta, step, state = BY_HAND[name]
    worst = ml.worst_case(algorithm, *LINE, eta, rounds)
    assert (
        brute_force(step, state, values, rounds) * (1 - 1e-6) <= worst.regret <= worst.upper_bound
    )
    replay = ml.run(algorithm, *LINE, ml.LinearLosses(worst.gradient), eta)
    assert worst.regret == pytest.approx(replay.regret[-1]) and np.abs(worst.gradient).max() <= 1
    assert worst.proved is isinstance(algorithm, str)


@pytest.mark.parametrize(
    ("rule", "domain", "least"),
    [(Sign(), LINE[1], 0.45), (Adam(), LINE[1], 0.014), (Normalized(), ml.L2Ball(2), 0.8)],
    ids=str,
)
def test_a_rule_that_normalizes_has_linear_regret(rule, domain, least):
    worst = ml.worst_case(rule, ml.Euclidean(), domain, 0.01, 10_000)
    assert least * 10_000 < worst.regret < worst.upper_bound
    assert worst.upper_bound >= 10_000 and not worst.proved


def test_momentum_costs_more_than_its_longer_steps_alone():
    worst, plain = (
        ml.worst_case(Momentum(), *LINE, 1e-3, 10**5),
        ml.worst_case("ogd", *LINE, 5e-3, 10**5),
    )
    assert worst.regret > 2 * plain.upper_bound


def test_a_falling_step_gives_mirror_descent_linear_regret_and_not_ftrl():
    problem = ml.Entropy(), ml.Simplex(2), falling, 10**5
    mirror, leader = ml.worst_case("omd", *problem), ml.worst_case("ftrl", *problem)
    assert mirror.regret > 0.1 * 10**5 and mirror.upper_bound == 2 * 10**5
    etas = falling(np.arange(1, 10**5 + 1))
    textbook = np.log(2) / etas[-1] + (etas[0] + etas[:-1].sum()) / 2
    assert leader.upper_bound == pytest.approx(textbook, rel=1e-3)
    assert 0.9 * textbook < leader.regret < textbook and leader.proved


def test_a_learner_with_a_schedule_is_trapped_where_its_map_is_flat():
    assert ml.worst_case("ogd", ml.Tempered(0.5), ml.Box(1, 0, 1), falling, 30_000).regret > 28_000


def test_a_schedule_has_zinkevichs_bound():
    etas = falling(np.arange(1, 1001))
    textbook = 1 / (8 * etas[0]) + (1 / etas[-1] - 1 / etas[0]) / 2 + etas.sum() / 2
    assert upper_bound(Game.of("ogd", *LINE, falling, 1000)) == pytest.approx(textbook, rel=1e-3)


@settings(max_examples=12)
@given(
    st.sampled_from(["omd", "ogd", "ftrl"]),
    st.sampled_from(
        [(ml.Entropy(), ml.FilledSimplex(3, 0.05)), (ml.LogBarrier(), ml.Box(3, 0.2, 1))]
    ),
    st.sampled_from([falling, lambda t: 0.02 + 0 * t, lambda t: 0.05 + 0.03 * np.sin(t / 40)]),
)
def test_no_family_is_above_the_bound_of_a_schedule(algorithm, setting, schedule):
    bound = upper_bound(Game.of(algorithm, *setting, schedule, 3000))
    for family in FAMILIES.values():
        assert ml.run(algorithm, *setting, family(3, 3000), schedule).regret[-1] <= bound
    assert bound < trivial_bound(Game.of(algorithm, *setting, schedule, 3000))


def test_a_schedule_may_end_at_zero_or_begin_there():
    assert ml.worst_case("ogd", *LINE, lambda t: 0.1 * (t < 100), 100).upper_bound < 7
    warmed = ml.worst_case("ogd", *LINE, lambda t: 0.01 * np.minimum(t - 1, 10), 100)
    assert 5 < warmed.regret < warmed.upper_bound == 100


def test_a_map_faces_only_sequences_that_keep_it_in_the_domain():
    problem = "ogd", ml.from_reparameterization("u*v", initial={"u": 1, "v": 0.5}), ml.Box(1, -1, 1)
    worst = ml.worst_case(*problem, 0.2, 8)
    replay = ml.run(*problem, ml.LinearLosses(worst.gradient), 0.2)
    assert 2 < worst.regret == float(replay.regret[-1]) < worst.upper_bound == 16


def test_a_fault_in_a_rule_is_reported():
    class Short(ml.ReparameterizedGD):
        def step(self, geometry, u, x, g, eta):
            return u[:1]

    with pytest.raises(ValueError, match="must return an array of shape"):
        ml.worst_case(Short(), ml.Euclidean(), ml.Box(2, 0, 1), 0.1, 50)


def test_a_schedule_need_not_have_a_last_step():
    worst = ml.worst_case("omd", *LINE, lambda t: 1 / (9 - t), 9)
    finite = ml.worst_case("omd", *LINE, lambda t: 1 / np.maximum(9 - t, 1), 9)
    assert (worst.regret, worst.upper_bound) == pytest.approx((finite.regret, finite.upper_bound))
