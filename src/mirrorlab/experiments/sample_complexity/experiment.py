"""How many rows of the n × n Hadamard matrix it takes to learn one of its columns, as n grows."""

from collections.abc import Callable
from functools import cache, partial
from typing import Annotated, Self

import numpy as np
import xarray as xr
from pydantic import AfterValidator, Field, PositiveInt, model_validator

from mirrorlab.claims.experiment import Bundle, Claim, Experiment, Finding, Section
from mirrorlab.claims.fields import Rising
from mirrorlab.claims.glossary import GLOSSARY
from mirrorlab.claims.measures import fits, hadamard_limits
from mirrorlab.claims.measures.linear_neuron import (
    NEURONS,
    HadamardSize,
    Training,
    hadamard,
    power_of_two,
)
from mirrorlab.claims.measures.stacks import by_algorithm
from mirrorlab.claims.verdicts import at_most, near
from mirrorlab.specs.sequences import seed_for

LOG_MULTIPLE = 2
"""On the simplex, each row rules out each wrong column with chance ½ or more. So after 2·log₂ n
rows, the chance that any is left is below 1/n."""
STARTS = {"1/n": 1, "1/n²": 2}
"""Each weight starts at n to minus this power."""
Size = Annotated[int, Field(le=2**20), AfterValidator(power_of_two)]


def crossing(loss: Callable[[int], float], level: float, most: int, guess: int = 1) -> float:
    """The number of examples at which the loss falls to the level, between two whole ones.

    Doubling strides from `guess`, and then bisection, find a k with loss(k − 1) > level ≥ loss(k).
    A straight line joins the two. It is NaN if `most` examples are too few.

    >>> crossing(lambda k: 1 - k / 8, 0.3125, 8)
    5.5
    """
    if loss(0) <= level:
        return 0.0
    few, enough, stride = guess - 1, guess, 1
    while loss(few) <= level:
        few, enough, stride = max(few - stride, 0), few, 2 * stride
    while loss(enough) > level:
        if enough == most:
            return np.nan
        few, enough, stride = enough, min(enough + stride, most), 2 * stride
    while enough - few > 1:
        middle = (few + enough) // 2
        few, enough = (middle, enough) if loss(middle) > level else (few, middle)
    return few + (loss(few) - level) / (loss(few) - loss(enough))


class SampleComplexity(Experiment):
    """The examples that GD, EGU, reparameterized EGU and normalized EG need, in random orders.

    Reparameterized EGU is trained. The weights at which the others end are computed directly.
    """

    algorithms = (*NEURONS, "normalized")
    long_names = GLOSSARY | {
        "n": "side n of the Hadamard matrix",
        "order": "index of the random row order",
        "order_seed": "seed of the random row order",
        "start": "starting weight of EGU and reparameterized EGU",
        "level": "mean squared error to reach, on all rows",
        "examples": "examples needed to reach the level",
    }

    sizes: Rising[Size] = Field(description="The sides n.")
    largest_trained: HadamardSize = Field(
        default=256, description="The largest n at which reparameterized EGU is trained."
    )
    levels: list[Annotated[float, Field(gt=0, lt=1)]] = Field(
        min_length=1, description="Average losses to reach, falling. The last is judged and drawn."
    )
    orders: PositiveInt = Field(description="Random row orders at each size.")
    target_column: PositiveInt = Field(description="The labels. Column 0 is constant.")
    training: Training

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if (np.diff(self.levels) >= 0).any():
            raise ValueError("levels must fall")
        if self.target_column >= self.sizes[0]:
            raise ValueError(f"target_column must be below the least size, {self.sizes[0]}")
        if self.largest_trained < self.sizes[0]:
            raise ValueError(f"largest_trained must be at least the least size, {self.sizes[0]}")
        return self

    def claims(self, check: Bundle) -> list[Claim]:
        level, largest = self.levels[-1], f"{self.sizes[-1]:,}"
        counts = check["needed"].examples.sel(level=level).transpose(..., "start", "n", "order")

        def growth(neuron: str) -> Finding:
            means = counts.sel(algorithm=neuron).mean("order", skipna=False)
            return at_most([fits.exponent(np.log(self.sizes), each) for each in means], 2)

        def within_multiple(neuron: str, start: str = "1/n") -> Finding:
            ratios = counts.sel(algorithm=neuron, start=start) / np.log2(counts.n)
            return at_most([fits.mean(orders) for orders in ratios], LOG_MULTIPLE)

        def follows_limit(neuron: str) -> Finding:
            ratios = counts.sel(algorithm=neuron) / counts.sel(algorithm="egu")
            trained = ratios.sel(n=slice(self.largest_trained)).values.reshape(-1, self.orders)
            return near([fits.mean(orders) for orders in trained], 1, 0.1)

        row = partial(Section.AMID.claim, source="Hadamard experiment")
        essentially = (
            "Discretizations learn Hadamard with Backprop with essentially O(log n) examples"
        )
        multiple = partial(
            row,
            quantity="largest mean count ÷ log₂ n",
            interval="95% interval of the mean over row orders",
        )
        few = (
            f"reaches a loss of {level:g} from at most {LOG_MULTIPLE}·log₂ n examples on "
            f"average, at each n up to {largest}. The factor {LOG_MULTIPLE} is ours."
        )
        return [
            row(
                id="sample-complexity",
                quote=essentially,
                statement=f"From weights of 1/n or 1/n², and up to n = {largest}, the examples "
                f"that EGU needs for a loss of {level:g} grow no faster than log² n. That is our "
                "reading of “essentially”. A small power of n would pass this test too, but "
                "Theorem E rules it out.",
                quantity="exponent of the count in log n",
                interval=fits.MISFIT,
                finding=growth("egu"),
                control=("Plain gradient descent", growth("gd")),
            ),
            multiple(
                id="sample-complexity-small-start",
                quote=essentially,
                statement=f"From weights of 1/n², EGU {few}",
                finding=within_multiple("egu", "1/n²"),
                control=("Weights that start at 1/n", within_multiple("egu")),
            ),
            row(
                id="sample-complexity-reparameterized",
                quote="Discretization of reparameterized EGU as GD sample efficiently learns "
                "Hadamard problem",
                statement=f"At η = {self.training.reparameterized_eta:g}, reparameterized EGU "
                "needs as many examples as EGU's limit, from both starts, at each n up to "
                f"{min(self.largest_trained, self.sizes[-1]):,}.",
                quantity="mean ratio of the two counts that is furthest from 1",
                interval="95% interval of the mean over row orders",
                finding=follows_limit("reparameterized"),
                control=("Plain gradient descent", follows_limit("gd")),
            ),
            multiple(
                id="sample-complexity-normalized",
                quote="EG family converges in log(n) many examples",
                statement=f"Normalized EG {few}",
                finding=within_multiple("normalized"),
                control=("Plain gradient descent", within_multiple("gd")),
            ),
        ]

    def losses(self) -> Bundle:
        seeds = []
        for size in self.sizes:
            random = np.random.default_rng(seed_for(self.seed, "sample-complexity", size))
            seeds.append(random.integers(2**31, size=self.orders))
        return {"orders": xr.Dataset({"order_seed": (("n", "order"), seeds)}, {"n": self.sizes})}

    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        counts = np.full((len(STARTS), len(self.sizes), self.orders, len(self.levels)), np.nan)
        for (row, index), seed in np.ndenumerate(losses["orders"].order_seed):
            size = self.sizes[row]
            if algorithm == "reparameterized" and size > self.largest_trained:
                break
            order = np.random.default_rng(seed).permutation(size)
            for found, power in zip(counts[:, row], STARTS.values(), strict=True):
                guesses = found[index - 1]
                if algorithm == "reparameterized":  # A limit costs far less than training.
                    guesses = self.needed("egu", order, size**-power, guesses)
                found[index] = self.needed(algorithm, order, size**-power, guesses)
        needed = {"examples": (("start", "n", "order", "level"), counts)}
        labels = {"start": list(STARTS), "n": self.sizes, "level": self.levels}
        return {"needed": xr.Dataset(needed, labels)}

    def needed(
        self, neuron: str, order: np.ndarray, start: float, guesses: np.ndarray
    ) -> list[float]:
        """The examples for each level; NaN where that rests on training that gave up.

        `guesses`, such as another order's counts, shorten the search. Only EGU and its
        reparameterization depend on the `start`.
        """
        size = len(order)

        @cache
        def loss(examples: int) -> float:
            rows = order[:examples]
            if neuron == "gd":
                return hadamard_limits.loss(hadamard_limits.gd_limit(rows, size))
            if neuron == "normalized":
                return hadamard_limits.loss(hadamard_limits.normalized_limit(rows, size))
            if neuron == "egu" or not examples:
                return hadamard_limits.loss(hadamard_limits.egu_limit(rows, size, start))
            matrix = hadamard(order).astype(float)
            fit = self.training.fit(neuron, matrix, self.target_column, examples, start)
            return fit.loss if fit.residual <= self.training.tolerance else np.nan

        return [
            crossing(loss, level, size, int(guess))
            for level, guess in zip(self.levels, np.fmax(np.ceil(guesses), 1), strict=True)
        ]

    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        return {"needed": by_algorithm(runs, "needed")}
