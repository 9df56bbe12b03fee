"""Training a linear neuron until it fits its examples, as in Amid and Warmuth's experiments."""

from typing import Annotated, NamedTuple

import numpy as np
import scipy.linalg
from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt

from mirrorlab import Entropy, Euclidean, SquaredLosses, Unconstrained, run
from mirrorlab.arguments import Array
from mirrorlab.specs.settings import Settings

NEURONS = ("gd", "egu", "reparameterized")
FIRST_STEPS = 2**12
"""The first stretch of training. A shorter one would cost more to start than to play."""
LARGEST = 4096
"""The matrix is held whole, and multiplied for every fit."""


def power_of_two(size: int) -> int:
    if size < 2 or size & (size - 1):
        raise ValueError(f"Sylvester's Hadamard matrix needs a size of 2, 4, 8, …, got {size}")
    return size


HadamardSize = Annotated[int, Field(le=LARGEST), AfterValidator(power_of_two)]


def hadamard(order: np.ndarray) -> np.ndarray:
    """Sylvester's matrix with its rows in this order.

    >>> hadamard(np.array([1, 0])).tolist()
    [[1, -1], [1, 1]]
    """
    return scipy.linalg.hadamard(len(order), np.int8)[order]


class Fit(NamedTuple):
    weights: Array
    loss: float
    """The mean squared error on all rows."""
    residual: float
    """The mean squared error on the rows trained on."""


class Training(Settings):
    """Single-example steps on ½(a·w − y)², through the examples in order, again and again.

    Each stretch of whole passes is twice as long as the last. Training stops after the first one
    that brings the residual down to `tolerance`, or that reaches `most_steps` in all. Gradient
    descent starts at 0 and takes η = 1/n, which fits the example at hand. The others start at 1/n.
    """

    egu_eta: PositiveFloat = Field(description="EGU's step size.")
    reparameterized_eta: PositiveFloat = Field(description="The step size of OGD on w = u²/4.")
    tolerance: PositiveFloat = Field(description="The mean squared error that counts as a fit.")
    most_steps: PositiveInt = Field(description="Where training gives up.")

    def fit(
        self, neuron: str, matrix: np.ndarray, column: int, examples: int, start: float = 0.0
    ) -> Fit:
        """Learn a column of a ±1 matrix from its first rows, with one of `NEURONS`.

        A positive `start` replaces the weights 1/n of EGU and its reparameterization.
        """
        size = matrix.shape[1]
        algorithm, geometry, eta, start = {
            "gd": ("ogd", Euclidean(), 1 / size, 0.0),
            "egu": ("omd", Entropy(), self.egu_eta, start or 1 / size),
            "reparameterized": ("ogd", Entropy(), self.reparameterized_eta, start or 1 / size),
        }[neuron]
        seen = SquaredLosses(matrix[:examples], matrix[:examples, column])
        weights, residual = np.full(size, start), np.inf
        steps, passes = 0, -(-min(FIRST_STEPS, self.most_steps) // examples)
        while residual > self.tolerance and steps < self.most_steps:
            # The point after the last step is the one played in one more round.
            last = passes * examples + 1
            problem = geometry, Unconstrained(size), seen.repeated(passes + 1).first(last)
            played = run(algorithm, *problem, eta, start=weights, record=[last], regret=False)
            weights = played.x.values[-1]
            residual = np.mean((seen.features @ weights - seen.targets) ** 2)
            steps, passes = steps + passes * examples, 2 * passes
        loss = np.mean((matrix @ weights - matrix[:, column]) ** 2)
        return Fit(weights, float(loss), float(residual))
