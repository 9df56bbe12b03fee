"""Amid and Warmuth's "the same regret bounds hold", for Winnow, Hedge and EGU regression."""

from itertools import product
from typing import Annotated, Self

import numpy as np
import xarray as xr
from pydantic import Field, PositiveInt, model_validator

from mirrorlab.claims.experiment import Bundle, Claim, Experiment, Finding, Section
from mirrorlab.claims.glossary import GLOSSARY
from mirrorlab.claims.measures.stacks import by_algorithm
from mirrorlab.claims.verdicts import at_most
from mirrorlab.experiments.winnowing.tasks import TASKS, Hedge, Neuron, Score
from mirrorlab.specs.sequences import seed_for

LARGEST = 2048
"""Every sequence is held whole, with n numbers a round."""
CONTROL_STEP_FACTOR = 0.1
"""A control's share of the right step size."""
QUOTE = (
    "these reparameterizations closely track the original multiplicative updates by proving in "
    "each case the same online regret bounds (albeit in some cases, with slightly different "
    "constants)"
)
STATEMENTS = {
    "winnow": "With k of n features relevant, Winnow makes at most 7.18·k·log(n/k) mistakes, and "
    "its reparameterization at most 5.66·k·log(n/k). Here k = {relevant}.",
    "hedge": "If the best of n experts loses L, Hedge has regret at most √(2L·log n) + log n, and "
    "its reparameterization at most 2√(L·log n) + log n.",
    "egu-regression": "For features and labels in [0, 1], the clipped squared loss of EGU, and of "
    "its reparameterization, is at most 3 times the sum of a comparator's loss and its relative "
    "entropy from the start.",
}


class Winnowing(Experiment):
    """Each algorithm's share of its bound, on random sequences and against an adversary.

    The fixed sequences are stored. One that depends on the learner's weights is made as it plays.
    """

    sizes: list[Annotated[int, Field(le=LARGEST)]] = Field(
        min_length=1, description="The dimensions n, rising."
    )
    relevant: PositiveInt = Field(description="The number k of ones in the comparator.")
    seeds: PositiveInt = Field(description="Random sequences for each problem and size.")
    rounds: PositiveInt = Field(description="The length of a random sequence.")
    adversary_rounds: PositiveInt = Field(description="The most that an adversary may play.")

    def claims(self, check: Bundle) -> list[Claim]:
        shares = check["scores"].share
        tuned = shares.drop_sel(sequence="control")
        control = shares.sel(sequence="control", algorithm="ogd")

        def within_bound(shares: xr.DataArray) -> Finding:
            return at_most((shares.max(skipna=False), 0), 1)

        return [
            Section.AMID.claim(
                id=name,
                source="Winnowing with Gradient Descent, abstract",
                quote=QUOTE,
                statement=statement.format(relevant=self.relevant),
                quantity="largest share of its bound that either algorithm uses",
                interval="none: exact for these sequences",
                finding=within_bound(tuned.sel(problem=name)),
                control=(
                    f"The reparameterization at {CONTROL_STEP_FACTOR:g} times its step size",
                    within_bound(control.sel(problem=name)),
                ),
            )
            for name, statement in STATEMENTS.items()
        ]

    @model_validator(mode="after")
    def _has_irrelevant_features(self) -> Self:
        if (np.diff([2 * self.relevant - 1, *self.sizes]) <= 0).any():
            raise ValueError(f"sizes must rise, from at least 2·relevant = {2 * self.relevant}")
        return self

    def losses(self) -> Bundle:
        stored = {}
        for (name, kind), n in product(TASKS.items(), self.sizes):
            random = np.random.default_rng(seed_for(self.seed, name, n))
            drawn = (kind.random(n, self.relevant, random, self.rounds) for _ in range(self.seeds))
            features, labels = map(np.array, zip(*drawn, strict=True))
            stored[f"{name}-{n}"] = xr.Dataset(
                {
                    "doubled_features": (("seed", "round", "coordinate"), np.int8(2 * features)),
                    "labels": (("seed", "round"), labels),
                }
            )
        for n in self.sizes:
            rotating = Hedge.rotating(n, self.adversary_rounds)
            stored[f"rotating-{n}"] = xr.Dataset({"losses": (("round", "coordinate"), rotating)})
        return stored

    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        def against_adversary(name: str, n: int, step_factor: float) -> Score:
            task = TASKS[name](algorithm, n, self.relevant, step_factor)
            if isinstance(task, Neuron):
                return task.score(*task.adversarial(self.adversary_rounds))
            rotating = losses[f"rotating-{n}"].losses.values
            return task.score(rotating.astype(float), np.zeros(len(rotating)))

        def scores(name: str, n: int) -> list[Score]:
            task, stored = TASKS[name](algorithm, n, self.relevant), losses[f"{name}-{n}"]
            return [
                *(against_adversary(name, n, factor) for factor in (1, CONTROL_STEP_FACTOR)),
                *map(task.score, stored.doubled_features.values / 2, stored.labels.values),
            ]

        found = np.array([[scores(name, n) for n in self.sizes] for name in TASKS])
        sequences = ["adversarial", "control", *(f"random {i + 1}" for i in range(self.seeds))]
        labels = {"problem": list(TASKS), "n": self.sizes, "sequence": sequences}
        table = {field: (tuple(labels), found[..., i]) for i, field in enumerate(Score._fields)}
        return {"scores": xr.Dataset(table, labels)}

    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        scores = by_algorithm(runs, "scores")
        return {"scores": scores.assign(share=scores.measured / scores.bound)}

    long_names = GLOSSARY | {
        "doubled_features": "twice the features, or twice the experts' losses",
        "labels": "label",
        "losses": "experts' losses",
        "problem": "learning problem",
        "n": "dimension n",
        "sequence": "sequence of examples",
        "measured": "mistakes of Winnow, regret of Hedge, or loss of the regression",
        "bound": "Amid and Warmuth's bound on what is measured",
        "share": "what is measured over its bound",
    }
