import numpy as np
import pytest
from numpy.testing import assert_array_equal

import mirrorlab as ml
from mirrorlab.losses.adversaries import PivotAdversary
from mirrorlab.losses.generators import Drifting, RandomSigns, StochasticGap, Switching
from mirrorlab.pipeline.store import storage
from mirrorlab.specs.sequences import FAMILIES, LossSpec, checksum, restore, seed_for, store

ROWS = np.random.default_rng(0).uniform(0.5, 1.5, size=(9, 3))
SEED = seed_for(0, "test")
SEQUENCES = [
    *(LossSpec(name=name, scale=0.3).build(3, t, SEED) for name in FAMILIES for t in (50, 100_001)),
    Switching(3, 300_000).first(200_000),
    PivotAdversary(3, 50, pivot=[0.2, 0.3, 0.5]),
    ml.LinearLosses(ROWS),
    ml.LinearLosses(np.zeros((4, 3))),
    ml.LinearLosses(np.vstack([np.ones((400, 3)), [[1, 300, 0.5]]])),
    ml.PortfolioLosses(ROWS),
    ml.LogisticLosses(ROWS, ROWS[:, 0] > ROWS[:, 1]),
    ml.HingeLosses(ROWS, ROWS[:, 0] > ROWS[:, 1]),
    ml.PortfolioLosses(ROWS, cash=True).repeated(2),
    ml.SquaredLosses(ROWS, ROWS[:, 0] ** 2),
    ml.SquaredLosses(ROWS, ROWS[:, 0] ** 2).repeated(4).first(30),
    ml.QuadraticLosses(ROWS, ROWS.T @ ROWS),
    ml.QuadraticLosses(ROWS[0], [1, 2, 3], rounds=20),
]


@pytest.mark.parametrize("losses", SEQUENCES, ids=lambda losses: type(losses).__name__)
def test_a_sequence_plays_the_same_after_a_trip_to_disk(losses, tmp_path):
    storage.write(tmp_path / "losses.nc", {"sequence": store(losses)})
    restored = restore(storage.read(tmp_path / "losses.nc")["sequence"])
    before, after = (
        ml.run("omd", ml.Euclidean(), ml.FilledSimplex(3), faced, 0.05, regret=False)
        for faced in (losses, restored)
    )
    assert_array_equal(after.x, before.x)
    assert_array_equal(after.cumulative_loss, before.cumulative_loss)


def test_what_is_stored():
    signs = store(RandomSigns(2, 10**5, scale=0.3)).gradients
    assert (signs.dtype, signs.dims) == (np.int8, ("round", "coordinate"))
    assert store(Drifting(2, 100)).gradients.dtype == np.float64
    assert store(ml.LinearLosses(np.ones((10**5 + 1, 1)))).gradients.size == 10**5 + 1
    for streamed in RandomSigns(2, 10**12), RandomSigns(10**4, 10**5), PivotAdversary(2, 10):
        assert store(streamed).nbytes == 0


def test_a_generator_that_has_changed_is_refused(monkeypatch):
    stored, rows = store(RandomSigns(2, 10**6)), RandomSigns.rows
    monkeypatch.setattr(RandomSigns, "rows", lambda *arguments: -rows(*arguments))
    with pytest.raises(ValueError, match="checksum differs"):
        restore(stored)


def test_another_format_is_refused():
    with pytest.raises(ValueError, match="format 2"):
        restore(store(RandomSigns(2, 5)).assign_attrs(losses_format=2))


@pytest.mark.parametrize(
    ("family", "beginning"),
    [(RandomSigns, "22ed4db11b46"), (StochasticGap, "b741e4d07eec"), (Drifting, "6b9a678deada")],
)
def test_seeded_sequences_are_the_same_on_every_machine(family, beginning):
    assert checksum(family(3, 10**6, seed=1, scale=0.3)).startswith(beginning)


def test_a_seed_depends_on_the_root_and_the_labels_alone():
    seeds = [seed_for(0, "a", 1), seed_for(1, "a", 1), seed_for(0, "a1"), seed_for(0, 1, "a")]
    assert len(set(seeds)) == 4
    assert seeds[0] == seed_for(np.int64(0), "a", np.int64(1)) == 6034528653092523292


@pytest.mark.parametrize(
    "given",
    [
        {"name": "switching", "at": 0.3},
        {"name": "Switching", "at": "3e-1"},
        "switching(at=0.3)",
        "switching(0.3)",
    ],
)
def test_ways_to_name_a_family(given):
    spec = LossSpec.model_validate(given)
    assert spec.build(2, 10, seed=5) == Switching(2, 10, at=0.3)
    assert spec.label == "switching(at=0.3)"
    assert LossSpec.model_validate(spec.model_dump(mode="json")) == spec


def test_which_families_are_seeded():
    seeded = {name for name in FAMILIES if LossSpec.model_validate(name).is_seeded}
    assert seeded == {"random_signs", "stochastic_gap", "drifting"}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("random_sign", "Did you mean 'random_signs'"),
        ({"name": "drifting", "peroid": 5}, "Did you mean 'period'"),
        ({"name": "constant", "seed": 5}, "unknown parameter of constant 'seed'"),
        ({"name": "switching", "att": "soon"}, "Did you mean 'at'"),
        ({"name": "switching", "at": 2}, "at must be between 0 and 1"),
        ({"name": "switching", "at": "soon"}, "at must be real"),
        ({"name": "constant", "scale": [1, 2]}, "scale must be a single number"),
        ({"name": "drifting", "period": 2.5}, "period must be a whole number"),
        ({"at": 0.5}, "name"),
    ],
)
def test_mistakes_are_named(given, message):
    with pytest.raises(ValueError, match=message):
        LossSpec.model_validate(given)
