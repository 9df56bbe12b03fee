"""Interleaved runs have the bits of plain ones, whichever branches their neighbours take."""

import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st

import mirrorlab as ml
from mirrorlab.kernels import arrangements
from mirrorlab.kernels.arrangements import Interleaved
from mirrorlab.kernels.batch import packs
from mirrorlab.kernels.simd import load, store, total
from mirrorlab.learners import sweep

ROUNDS = 30
SETTINGS = {
    "simplex": lambda dim: (ml.Entropy(), ml.Simplex(dim)),
    "floor": lambda dim: (ml.Entropy(), ml.Simplex(dim, 0.3 / dim)),
    "filled": lambda dim: (ml.Entropy(), ml.FilledSimplex(dim)),
    "filled, floor": lambda dim: (ml.Entropy(), ml.FilledSimplex(dim, 0.3 / dim)),
    "box": lambda dim: (ml.LogBarrier(), ml.Box(dim, 0.01, 1)),
    "ball": lambda dim: (ml.Euclidean(), ml.L2Ball(dim)),
}
LOSSES = {
    "portfolio": lambda rows: ml.PortfolioLosses(1 + rows / 2),
    "cash": lambda rows: ml.PortfolioLosses(1 + rows / 2, cash=True),
    "squared": lambda rows: ml.SquaredLosses(rows, rows[:, 0]),
    "logistic": lambda rows: ml.LogisticLosses(rows, rows[:, 0] > 0).repeated(2),
    "hinge": lambda rows: ml.HingeLosses(4 * rows, rows[:, 0] > 0).counting_mistakes(),
}


def noise(seed, dim):
    """Thirds, so that coordinates tie, and the order of a sum shows."""
    return np.random.default_rng(seed).integers(-3, 4, (ROUNDS, dim)) / 3


def eagerly(*problem, **options):
    """The run with every arrangement allowed, and whether it was interleaved."""
    kinds, arranged = set(), sweep.arranged

    def noted(*arguments):
        kinds.add(type(batch := arranged(*arguments)))
        return batch

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(arrangements, "LONG", 0)
        patch.setattr(sweep, "RECORD_SPACING", 0)
        patch.setattr(sweep, "WORK_PER_TURN", 2**10)
        patch.setattr(sweep, "arranged", noted)
        return ml.run(*problem, regret=False, **options), kinds == {Interleaved}


def assert_same_bits(*problem):
    result, was_interleaved = eagerly(*problem)
    assert was_interleaved
    xr.testing.assert_identical(result, ml.run(*problem, regret=False))


@pytest.mark.parametrize("algorithm", ["omd", "ogd"])
@pytest.mark.parametrize("setting", SETTINGS.values(), ids=SETTINGS)
@given(seed=st.integers(0, 99), dim=st.integers(2, 27), runs=st.integers(7, 8))
@settings(max_examples=10)
def test_projections_with_step_sizes_from_tiny_to_huge(algorithm, setting, seed, dim, runs):
    rows = noise(seed, dim)
    rows[9] = np.abs(rows[9]) + 1  # At a large step size, no u stays positive.
    etas = [1e-3, 0.1, 1e200, 1, 3, 30, 1e3, 1e8][:runs]
    assert_same_bits(algorithm, *setting(dim), ml.LinearLosses(rows), etas)


@pytest.mark.parametrize("losses", LOSSES.values(), ids=LOSSES)
def test_losses(losses):
    assert_same_bits("omd", *SETTINGS["filled"](11), losses(noise(0, 11)), [0.01, 0.1, 0.5, 2])


def test_a_rule_with_a_memory_under_schedules():
    schedules = [lambda t, c=c: c / np.sqrt(t) for c in (0.1, 1, 10)]
    assert_same_bits("ftrl", *SETTINGS["simplex"](3), ml.LinearLosses(noise(0, 3)), schedules)


def test_the_run_that_diverges_is_named():
    losses = ml.SquaredLosses(np.ones((ROUNDS, 2)), np.ones(ROUNDS))
    with pytest.raises(ml.DivergenceError, match=r"eta = 1e\+30 diverged at round 7"):
        eagerly("ogd", ml.Euclidean(), ml.Unconstrained(2), losses, [0.1, 1e30, 0.2], start=[0, 0])


def test_a_subclass_that_observes_in_its_own_way_is_not_interleaved():
    class Pulled(ml.LinearLosses):
        @ml.kernel
        def observe(self, run, t):
            for i in packs(run.dim):
                store(run.gradient, i, load(run.point, i))
            return total(load(run.point, 0))

    problem = "ogd", ml.Euclidean(), ml.Box(8, -1, 1), Pulled(noise(0, 8)), np.arange(1, 9) / 8
    result, was_interleaved = eagerly(*problem, start=np.ones(8))
    assert not was_interleaved
    np.testing.assert_allclose(result.cumulative_loss.sel(round=2), 8 * (2 - result.eta))


def test_a_users_rule_is_interleaved_unless_it_may_mix_lanes():
    class Doubled(ml.MirrorDescent):
        step = ml.kernel(lambda self, geometry, z, x, g, eta: z - 2 * eta * g)

    class Normalized(ml.MirrorDescent):
        step = ml.kernel(lambda self, geometry, z, x, g, eta: z - eta * g / (1 + total(g * g)))

    problem = ml.Euclidean(), ml.Box(3, -1, 1), ml.LinearLosses(noise(0, 3)), [0.1, 0.2, 0.3]
    assert_same_bits(Doubled(), *problem)
    xr.testing.assert_identical(
        eagerly(Normalized(), *problem)[0], ml.run(Normalized(), *problem, regret=False)
    )
