"""The work on which mirrorlab and jaxopt are compared."""

from dataclasses import dataclass
from itertools import product

import numpy as np

LOW, HIGH, TAU = 0.01, 1.0, 0.5
SHAPES = [(2, 1), (10, 1), (50, 1), (3_000, 1), (10, 16), (10, 64), (37, 6), (100, 64)]
"""Pairs of dimension and number of step sizes."""
OTHER_SHAPES = [
    *[(5, 1), (20, 1), (200, 1), (20_000, 1), (3, 32)],
    *[(20, 2), (64, 24), (300, 8), (700, 4), (1_000, 32)],
]
"""A check on shapes that the code was not tuned for."""


@dataclass(frozen=True)
class Cell:
    """The entropy plays on the simplex. The others play on a box, which jaxopt can project onto."""

    geometry: str
    algorithm: str
    loss: str
    dim: int
    runs: int

    @property
    def rounds(self) -> int:
        return min(1_000_000, 12_000_000 // self.dim, 40_000_000 // (self.dim * self.runs))

    @property
    def etas(self) -> np.ndarray:
        return np.geomspace(1, 0.01, self.runs) / np.sqrt(self.rounds)

    @property
    def start(self) -> np.ndarray:
        return np.full(self.dim, 1 / self.dim if self.geometry == "entropy" else (LOW + HIGH) / 2)

    def rows(self) -> np.ndarray:
        low, high = (-1, 1) if self.loss == "linear" else (0.5, 1.5)
        return np.random.default_rng(0).uniform(low, high, (self.rounds, self.dim))


FAMILIES = list(
    product(["entropy", "log barrier", "tempered"], ["omd", "ogd"], ["linear", "portfolio"])
)
