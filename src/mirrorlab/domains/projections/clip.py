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
    def step(self, run: Run) -> None:
        """Take the gradient step and project, in place."""
        for i in range(0, run.dim, LANES):
            z = np.clip(self.chart.advance(run, i), self.low, self.high)
            store(run.state, i, z)
            store(run.point, i, self.chart.point(z))
