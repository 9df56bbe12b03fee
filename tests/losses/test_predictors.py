import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mirrorlab.domains.boxes import Unconstrained
from mirrorlab.geometry.entropy import Entropy
from mirrorlab.learners.online import run
from mirrorlab.losses.predictors import ClippedSquaredLosses, MistakeLosses

cases = given(st.sampled_from(["omd", "ogd"]), st.integers(1, 19), st.integers(0, 2**32))


def play(algorithm, losses, eta, start):
    domain = Unconstrained(losses.dim)
    return run(algorithm, Entropy(), domain, losses, eta, start=start, record="all", regret=False)


def factor(algorithm, push):
    return np.exp(-push) if algorithm == "omd" else (1 - push / 2) ** 2


@cases
def test_mistake_losses_give_the_textbook_winnow(algorithm, dim, seed):
    random = np.random.default_rng(seed)
    features, labels = random.random((30, dim)), random.choice([-1, 1], 30)
    weights, mistakes = np.full(dim, 1 / dim), 0
    played = play(algorithm, MistakeLosses(features, labels, 0.4), 0.9, weights)
    for t, (row, label) in enumerate(zip(features, labels, strict=True)):
        np.testing.assert_allclose(played.x.values[t], weights, rtol=1e-11)
        if (1 if row @ weights >= 0.4 else -1) != label:
            weights, mistakes = weights * factor(algorithm, -0.9 * label * row), mistakes + 1
        assert played.cumulative_loss.values[t] == mistakes


@cases
def test_clipped_losses_give_the_textbook_egu(algorithm, dim, seed):
    random = np.random.default_rng(seed)
    features, labels = random.random((30, dim)), 1.5 * random.random(30)
    weights, loss = np.ones(dim), 0
    played = play(algorithm, ClippedSquaredLosses(features, labels, 1.5), 0.2, weights)
    for t, (row, label) in enumerate(zip(features, labels, strict=True)):
        np.testing.assert_allclose(played.x.values[t], weights, rtol=1e-11)
        error = min(row @ weights, 1.5) - label
        weights, loss = weights * factor(algorithm, 0.4 * error * row), loss + error**2
        assert played.cumulative_loss.values[t] == pytest.approx(loss)


def test_a_score_on_the_threshold_is_called_positive():
    played = play("ogd", MistakeLosses([[1], [1]], [1, -1], threshold=0.25), 1, [0.25])
    assert played.cumulative_loss.values.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("family", "arguments", "cause"),
    [
        (MistakeLosses, ([[1], [1]], [1, 0], 0.5), "targets must be −1 or 1, got 0"),
        (MistakeLosses, ([[1], [1]], [1], 0.5), "2 rows"),
        (MistakeLosses, ([[1]], [1], np.nan), "threshold must be finite"),
        (ClippedSquaredLosses, ([[1]], [2], 1), "exceed the ceiling 1, got 2"),
        (ClippedSquaredLosses, ([[1]], [0], 0), "ceiling must be positive"),
    ],
)
def test_bad_arguments_are_named(family, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        family(*arguments)


def test_regret_is_refused_with_a_way_out():
    with pytest.raises(ValueError, match="regret=False"):
        run("omd", Entropy(), Unconstrained(1), MistakeLosses([[1]], [1], 0.5), 1, start=[1])
