"""Losses that were changed after they were made, and users' families that break their contract."""

from dataclasses import dataclass

import numpy as np
import pytest

import mirrorlab as ml
from mirrorlab.kernels.program import Program
from mirrorlab.kernels.simd import kernel, load, load_row, offset, spread, store, take, total
from mirrorlab.losses import generated
from mirrorlab.losses.base import Oracle
from mirrorlab.losses.generated import Generated

ROWS = np.random.default_rng(0).uniform(0.5, 1.5, (20, 3))
FAMILIES = {
    "gradients": lambda: ml.LinearLosses(ROWS),
    "relatives": lambda: ml.PortfolioLosses(ROWS),
    "targets": lambda: ml.SquaredLosses(ROWS, ROWS[:, 0]),
    "curvature": lambda: ml.QuadraticLosses(ROWS, np.eye(3)),
    "features": lambda: ml.SquaredLosses(ROWS, np.ones(20)),
}
CHANGES = {
    "more rounds": lambda losses, name: setattr(losses, "rounds", 10**9),
    "fewer rounds": lambda losses, name: setattr(losses, "rounds", 5),
    "another dim": lambda losses, name: setattr(losses, "dim", 2),
    "rebound": lambda losses, name: setattr(losses, name, getattr(losses, name)[:2]),
    "a list": lambda losses, name: setattr(losses, name, getattr(losses, name).tolist()),
    "resized": lambda losses, name: getattr(losses, name).resize(2, refcheck=False),
    "reshaped": lambda losses, name: (a := getattr(losses, name)).resize(a.size, 1),
}


def play(losses, **options):
    return ml.run("omd", ml.Entropy(), ml.Simplex(losses.dim), losses, 0.1, **options)


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_changed_losses_are_refused(name, change):
    change(losses := FAMILIES[name](), name)
    for use in lambda: play(losses, regret=False), lambda: losses.first(2):
        with pytest.raises(ValueError, match="must have the shape"):
            use()


def test_a_changed_epoch_is_refused():
    losses = ml.LinearLosses(ROWS).repeated(2)
    losses.epoch.rounds = 10**9
    with pytest.raises(ValueError, match="must have the shape"):
        play(losses, regret=False)


def test_arrays_outlive_a_change_during_the_run():
    losses = ml.LinearLosses(ROWS)

    def shrink(_):
        losses.gradients.resize(1)

    with pytest.raises(ValueError, match="cannot resize"):
        play(losses, progress=shrink)


@dataclass
class Levels(Oracle):
    values: np.ndarray
    dim: int
    rounds: int

    @kernel
    def observe(self, run, t):
        return self.values[t]

    def best_fixed(self, domain, rounds):
        raise NotImplementedError


def test_a_users_loss_cannot_read_past_its_array():
    losses = Levels(np.arange(5.0), 2, 5)
    assert play(losses, regret=False).cumulative_loss[-1] == 10
    losses.rounds = 10**9
    with pytest.raises(ValueError, match="outside one of its class's arrays"):
        play(losses, regret=False)


@dataclass
class Access:
    values: np.ndarray
    way: int

    @kernel
    def execute(self, i):
        if self.way == 0:
            self.values[i] = -1.0
        elif self.way == 1:
            store(self.values, i, spread(-1.0))
        elif self.way == 2:
            self.values[0] = total(load(self.values, i))
        elif self.way == 3:
            self.values[0] = total(load_row(offset(self.values, i), 0, 3))
        else:
            self.values[0] = total(take(self.values, spread(i)))


@pytest.mark.parametrize(("way", "last"), list(enumerate([9, 2, 2, 7, 9])))
def test_each_kind_of_access_reaches_the_end_and_no_further(way, last):
    access = Program(Access(values := np.ones(10), way))
    access(last)
    assert (values != 1).any()
    for outside in last + 1, -1, 2**62:
        with pytest.raises(ValueError, match="outside"):
            access(outside)


@dataclass
class Forgetful(Generated):
    """Draws from its own generator, from the round `onset` on."""

    onset: int = 0
    random = np.random.default_rng(0)

    def rows(self, start, stop):
        return self.random.normal(size=(stop - start, self.dim)) * (start >= self.onset)


@pytest.mark.parametrize(("onset", "regret"), [(0, True), (0, False), (50, True)])
def test_rows_must_be_a_function_of_the_round(onset, regret, monkeypatch):
    monkeypatch.setattr(generated, "BLOCK", 60)
    with pytest.raises(ValueError, match="gave other rows"):
        play(Forgetful(3, 100, onset=onset), regret=regret)


def test_rows_that_are_seeded_by_the_round_are_scored_as_played():
    class Seeded(Generated):
        def rows(self, start, stop):
            return np.random.default_rng([self.seed, start]).normal(size=(stop - start, self.dim))

    losses = Seeded(3, 100)
    for losses.seed in range(2):
        assert play(losses).equals(play(ml.LinearLosses(losses.rows(0, 100))))


@pytest.mark.parametrize("shape", [(9, 3), (10, 2)])
def test_rows_of_another_shape_are_refused(shape):
    class Misshapen(Generated):
        def rows(self, start, stop):
            return np.ones(shape)

    with pytest.raises(ValueError, match=r"rows\(0, 10\) must have the shape \(10, 3\)"):
        play(Misshapen(3, 10))
