import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mirrorlab.experiments.winnowing.experiment import Winnowing
from mirrorlab.experiments.winnowing.plot import draw
from mirrorlab.experiments.winnowing.tasks import Hedge, Regression, Winnow, fill

SETTINGS = {"sizes": [16, 32], "relevant": 2, "seeds": 2, "rounds": 60, "adversary_rounds": 1600}
both = pytest.mark.parametrize("algorithm", ["omd", "ogd"])


def test_every_bound_holds_and_every_control_breaks_it(perform):
    check, claims = perform(Winnowing(**SETTINGS))
    verdicts = [claim.finding.verdict for claim in claims.values()]
    assert verdicts == 3 * ["holds"]
    assert {claim.control_finding.verdict for claim in claims.values()} == {"fails"}
    assert min(claim.finding.value for claim in claims.values()) > 0.5
    draw(check).draw_without_rendering()


def test_hedge_faces_the_stored_sequence():
    experiment = Winnowing(**SETTINGS)
    losses = experiment.losses()
    losses["rotating-16"] *= 0
    regret = experiment.run("omd", losses)["scores"].measured.sel(
        problem="hedge", sequence="adversarial"
    )
    assert regret.sel(n=16) == 0 < regret.sel(n=32)


@both
def test_winnow_s_examples_have_the_margin_and_the_adversary_s_are_all_mistakes(algorithm):
    winnow = Winnow(algorithm, 40, 3)
    forced = winnow.adversarial(1000)
    for features, labels in [forced, Winnow.random(40, 3, np.random.default_rng(0), 50)]:
        assert 0 <= features.min() <= features.max() <= 1
        np.testing.assert_array_equal(features[:, :3].sum(axis=1), (labels > 0) / 2)
    assert winnow.score(*forced).measured == len(forced[1])


def factor(algorithm, push):
    return np.exp(-push) if algorithm == "omd" else (1 - push / 2) ** 2


@both
@given(st.integers(2, 19), st.integers(0, 2**32))
def test_winnow_is_the_textbook_s(algorithm, n, seed):
    random = np.random.default_rng(seed)
    features, labels = random.random((30, n)), random.choice([-1, 1], 30)
    eta, threshold = {"omd": (1.28, 0.19), "ogd": (1.7, 0.18)}[algorithm]
    winnow, weights, mistakes = Winnow(algorithm, n, 1), np.full(n, 1 / n), 0
    learner = winnow.learner()
    for row, label in zip(features, labels, strict=True):
        np.testing.assert_allclose(learner.x, weights, rtol=1e-11)
        if is_mistake := (1 if row @ weights >= threshold else -1) != label:
            weights, mistakes = weights * factor(algorithm, -eta * label * row), mistakes + 1
        assert winnow.learn(learner, row, label) == is_mistake
    assert winnow.total(features, labels) == mistakes


@both
@given(st.integers(4, 19), st.integers(0, 2**32))
def test_the_regression_is_the_textbook_egu(algorithm, n, seed):
    random = np.random.default_rng(seed)
    features, labels = random.random((30, n)), random.random(30)
    regression, weights, loss = Regression(algorithm, n, 2), np.full(n, 2 / n), 0
    learner = regression.learner()
    for row, label in zip(features, labels, strict=True):
        np.testing.assert_allclose(learner.x, weights, rtol=1e-11)
        error = min(row @ weights, 1) - label
        weights, loss = weights * factor(algorithm, 2 / 3 * error * row), loss + error**2
        assert regression.learn(learner, row, label) == pytest.approx(error**2)
    assert regression.total(features, labels) == pytest.approx(loss)


def test_an_output_on_the_threshold_is_called_positive():
    assert [Winnow("ogd", 2, 1).loss(0.18, label)[0] for label in (1, -1)] == [0, 1]


@both
def test_hedge_s_regret_is_that_of_the_product_formula(algorithm):
    losses, labels = Hedge.random(6, 1, np.random.default_rng(0), 80)
    best, log = losses.sum(axis=0).min(), np.log(6)
    if algorithm == "omd":
        factors, bound = (1 + np.sqrt(2 * log / best)) ** -losses, np.sqrt(2 * best * log) + log
    else:
        factors, bound = (
            (1 - losses / (1 + np.sqrt(best / log))) ** 2,
            2 * np.sqrt(best * log) + log,
        )
    weights = factors.cumprod(axis=0) / factors
    regret = ((weights * losses).sum(axis=1) / weights.sum(axis=1)).sum() - best
    assert Hedge(algorithm, 6, 1).score(losses, labels) == pytest.approx((regret, bound))


@both
@given(st.integers(2, 12), st.integers(0, 2**32))
def test_the_regression_bound_holds_whatever_the_labels(algorithm, n, seed):
    random = np.random.default_rng(seed)
    score = Regression(algorithm, n, 1).score(random.random((40, n)), random.random(40))
    assert 0 < score.measured <= score.bound


@given(st.lists(st.floats(0.001, 10), min_size=1, max_size=9), st.floats(0, 30))
def test_fill_reaches_the_amount_or_uses_every_weight(weights, amount):
    features = fill(np.array(weights), amount)
    assert features @ weights == pytest.approx(min(amount, sum(weights)), abs=1e-9)


@pytest.mark.parametrize("sizes", [[3, 16], [32, 16]])
def test_wrong_sizes_are_refused(sizes):
    with pytest.raises(ValueError, match="from at least 2·relevant = 4"):
        Winnowing(**SETTINGS | {"sizes": sizes})
