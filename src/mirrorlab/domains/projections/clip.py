"""The projection onto a box."""

from dataclasses import dataclass

import numpy as np

from mirrorlab.geometry.charts import Chart
from mirrorlab.kernels.batch import Run
from mirrorlab.kernels.simd import LANES, kernel, store


@dataclass(frozen=True)
class Clip:
    """Keeps each state in [low, high], so a step beyond the link's range lands on a bound."""

    chart: Chart
    low: float
    high: float

    @kernel
    def move(self, run: Run) -> None:
        """Take the gradient step, and do what each coordinate can do alone."""
        for i in range(0, run.dim, LANES):
            z = np.clip(self.chart.advance(run, i), self.low, self.high)
            store(run.state, i, z)
            store(run.point, i, self.chart.point(z))

    @kernel
    def couple(self, run: Run) -> None:
        """Enforce the constraint across the coordinates, if there is one."""
