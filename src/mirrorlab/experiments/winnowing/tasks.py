"""Winnow, Hedge and EGU regression from Amid and Warmuth's "Winnowing with Gradient Descent".

"omd" is the original. Their reparameterized step u ← u ⊙ (1 − ηℓ) on w = u ⊙ u is "ogd" with the
entropy at the step size 2η. The comparator r is 1 on the first k coordinates, or the first expert.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mirrorlab import Entropy, Learner, LinearLosses, Simplex, Unconstrained, run
from mirrorlab.arguments import Array

LabelledRows = tuple[np.ndarray, np.ndarray]
"""One row of features or experts' losses a round, and one label."""
Example = tuple[Array, float]

MARGIN = 1e-6
"""How far an adversary stays from a threshold, so that rounding decides nothing."""
NOISE = 0.1
"""The standard deviation of a random regression label."""


class Score(NamedTuple):
    measured: float
    bound: float


def fill(weights: Array, amount: float) -> Array:
    """Features in [0, 1] with weights·features = amount, or all ones. The lightest go first."""
    order = np.argsort(weights, kind="stable")
    features, rising = np.empty_like(weights), weights[order]
    features[order] = np.clip((amount - rising.cumsum() + rising) / rising, 0, 1)
    return features


@dataclass(frozen=True)
class Task(ABC):
    """One learner in n dimensions, k of them relevant, at a multiple of its tuned step size."""

    algorithm: str
    n: int
    k: int
    step_factor: float = 1

    @staticmethod
    @abstractmethod
    def random(n: int, k: int, random: np.random.Generator, rounds: int) -> LabelledRows: ...

    @abstractmethod
    def score(self, features: Array, labels: Array) -> Score: ...


class Neuron(Task):
    """A linear predictor. Its adversary sees the weights, and makes the sequence as it plays."""

    ETA: ClassVar[dict[str, float]]

    @abstractmethod
    def loss(self, output: float, label: float) -> tuple[float, float]:
        """The loss, and the multiple of the features that the update takes for its gradient."""

    @abstractmethod
    def hardest(self, weights: Array) -> Example | None:
        """The adversary's next example, unless it has none left."""

    @property
    def relative_entropy(self) -> float:
        """From the comparator to the uniform start of the same total weight."""
        return self.k * np.log(self.n / self.k)

    def learner(self) -> Learner:
        eta, start = self.step_factor * self.ETA[self.algorithm], np.full(self.n, self.k / self.n)
        return Learner(self.algorithm, Entropy(), Unconstrained(self.n), eta, start)

    def learn(self, learner: Learner, features: Array, label: float) -> float:
        """Play one round, and return its loss."""
        loss, slope = self.loss(float(learner.x @ features), label)
        if slope:
            learner.update(slope * features)
        return loss

    def total(self, features: Array, labels: Array) -> float:
        learner = self.learner()
        return sum(self.learn(learner, *example) for example in zip(features, labels, strict=True))

    def adversarial(self, rounds: int) -> LabelledRows:
        """A sequence of at most this length, made to come near the bound."""
        learner = self.learner()
        shown: list[Example] = []
        while len(shown) < rounds and (example := self.hardest(learner.x)):
            shown.append(example)
            self.learn(learner, *example)
        return np.array([x for x, _ in shown]), np.array([y for _, y in shown])


class Winnow(Neuron):
    """Mistakes, where r·x ≥ ½ on positives and 0 on negatives."""

    ETA: ClassVar = {"omd": 1.28, "ogd": 2 * 0.85}
    THRESHOLD: ClassVar = {"omd": 0.19, "ogd": 0.18}
    BOUND: ClassVar = {"omd": 7.18, "ogd": 5.66}
    """As a multiple of k·log(n/k)."""

    @staticmethod
    def random(n: int, k: int, random: np.random.Generator, rounds: int) -> LabelledRows:
        """Half the examples have one relevant feature at ½. The others are 1 with chance ¼."""
        features, positive = 1.0 * (random.random((rounds, n)) < 0.25), random.random(rounds) < 0.5
        features[:, :k] = np.eye(k)[random.integers(k, size=rounds)] / 2
        features[~positive, :k] = 0
        return features, np.where(positive, 1.0, -1.0)

    def loss(self, output: float, label: float) -> tuple[float, float]:
        is_mistake = (output >= self.THRESHOLD[self.algorithm]) != (label > 0)
        return (1, -label) if is_mistake else (0, 0)

    def hardest(self, weights: Array) -> Example | None:
        """Each example is just on the wrong side of the threshold, until no mistake is left."""
        threshold, k = self.THRESHOLD[self.algorithm], self.k
        features, weakest = np.zeros(self.n), weights[:k].argmin()
        if (room := threshold - MARGIN - weights[weakest] / 2) > 0:
            features[weakest], features[k:] = 0.5, fill(weights[k:], room)
            return features, 1.0
        features[k:] = fill(weights[k:], threshold + MARGIN)
        return (features, -1.0) if weights[k:].sum() > threshold + MARGIN else None

    def score(self, features: Array, labels: Array) -> Score:
        bound = self.BOUND[self.algorithm] * self.relative_entropy
        return Score(self.total(features, labels), bound)


class Hedge(Task):
    """Regret, tuned to the best expert's loss L and to D = log n."""

    TEAMS: ClassVar = 16

    @staticmethod
    def random(n: int, k: int, random: np.random.Generator, rounds: int) -> LabelledRows:
        """Fair coins."""
        return 1.0 * (random.random((rounds, n)) < 0.5), np.zeros(rounds)

    @classmethod
    def rotating(cls, n: int, rounds: int) -> NDArray[np.int8]:
        """Teams of experts lose in turn, so the leaders always do. Halfway, one is let off."""
        teams = min(cls.TEAMS, n)
        losses = np.arange(rounds)[:, None] % teams == np.arange(n) % teams
        losses[rounds // 2 :, 0] = 0
        return losses.astype(np.int8)

    def score(self, features: Array, labels: Array) -> Score:
        best, diameter = features.sum(axis=0).min(), np.log(self.n)
        most = max(best, 1)  # Any L above the best loss will do, and 0 gives no step size.
        eta, multiple = {
            "omd": (np.log1p(np.sqrt(2 * diameter / most)), np.sqrt(2)),
            "ogd": (2 / (1 + np.sqrt(most / diameter)), 2),
        }[self.algorithm]
        problem = Entropy(), Simplex(self.n), LinearLosses(features), self.step_factor * eta
        played = run(self.algorithm, *problem, record=[1], regret=False)
        regret = played.cumulative_loss.values[-1] - best
        return Score(regret, multiple * np.sqrt(most * diameter) + diameter)


class Regression(Neuron):
    """The clipped squared loss with X = Y = 1."""

    ETA: ClassVar = {"omd": 1 / 3, "ogd": 1 / 3}
    TARGET_WEIGHT: ClassVar = 0.9

    @staticmethod
    def random(n: int, k: int, random: np.random.Generator, rounds: int) -> LabelledRows:
        """Features are 1 with chance 1/2k, and the labels are r·x with noise, within [0, 1]."""
        features = 1.0 * (random.random((rounds, n)) < 0.5 / k)
        labels = features[:, :k].sum(axis=1) + random.normal(0, NOISE, rounds)
        return features, labels.clip(0, 1)

    def loss(self, output: float, label: float) -> tuple[float, float]:
        """The update takes the slope of the square, also where the output is clipped."""
        error = min(output, 1) - label
        return error**2, 2 * error

    def hardest(self, weights: Array) -> Example | None:
        """Positives raise irrelevant weights too, and then negatives meet them. r loses nothing."""
        k = self.k
        features, weakest = np.zeros(self.n), weights[:k].argmin()
        if weights[weakest] < self.TARGET_WEIGHT:
            features[weakest], features[k:] = 1, fill(weights[k:], max(0.5 - weights[weakest], 0))
            return features, 1.0
        features[k:] = fill(weights[k:], 1)
        return (features, 0.0) if weights[k:].sum() > 1 - self.TARGET_WEIGHT else None

    def score(self, features: Array, labels: Array) -> Score:
        best = ((features[:, : self.k].sum(axis=1) - labels) ** 2).sum()
        return Score(self.total(features, labels), 3 * (best + self.relative_entropy))


TASKS: dict[str, type[Task]] = {"winnow": Winnow, "hedge": Hedge, "egu-regression": Regression}
