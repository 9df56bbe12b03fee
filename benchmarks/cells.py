"""The work on which the three implementations are compared."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

LOW, HIGH, TAU = 0.01, 1.0, 0.5
SHAPES = [(2, 1), (10, 1), (10, 16), (10, 64), (100, 16), (100, 64), (10_000, 1)]
"""Pairs of dimension and number of step sizes."""


@dataclass(frozen=True)
class Cell:
    """The entropy plays on the simplex. The others play on a box, which jaxopt can project onto."""

    algorithm: str
    geometry: str
    loss: str
    dim: int
    runs: int

    @property
    def family(self) -> tuple[str, str, str]:
        return self.geometry, self.algorithm.upper(), self.loss

    @property
    def rounds(self) -> int:
        return min(2_000_000, 40_000_000 // (self.dim * self.runs))

    @property
    def etas(self) -> np.ndarray:
        return np.geomspace(1, 0.01, self.runs) / np.sqrt(self.rounds)

    @property
    def start(self) -> np.ndarray:
        return np.full(self.dim, 1 / self.dim if self.geometry == "entropy" else (LOW + HIGH) / 2)

    def rows(self) -> np.ndarray:
        low, high = (-1, 1) if self.loss == "linear" else (0.5, 1.5)
        return np.random.default_rng(0).uniform(low, high, (self.rounds, self.dim))

    def setting(self) -> tuple[Any, Any]:
        import mirrorlab as ml

        if self.geometry == "entropy":
            return ml.Entropy(), ml.Simplex(self.dim)
        geometry = ml.LogBarrier() if self.geometry == "log barrier" else ml.Tempered(TAU)
        return geometry, ml.Box(self.dim, LOW, HIGH)


CELLS = [
    Cell(algorithm, geometry, loss, *shape)
    for geometry, algorithm, loss, shape in product(
        ["entropy", "log barrier", "tempered"], ["omd", "ogd"], ["linear", "portfolio"], SHAPES
    )
]
