"""The coordinates in which each algorithm keeps its state.

Both algorithms move a state z against `speed`·ηg and then project. OMD has z = R′(x) and speed 1;
OGD has z = u and speed q′(u). Everything else about them is shared.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from mirrorlab.geometry.base import Geometry
from mirrorlab.kernels.batch import Run
from mirrorlab.kernels.simd import Pack, kernel, load

LEAST_PARAMETER = 1e-280


@dataclass(frozen=True)
class Chart(ABC):
    geometry: Geometry

    @abstractmethod
    def state(self, x: Pack) -> Pack:
        """The state that plays x."""

    @abstractmethod
    def point(self, z: Pack) -> Pack:
        """The point that the state z plays."""

    @abstractmethod
    def rates(self, z: Pack, x: Pack) -> tuple[Pack, Pack, Pack]:
        """dx/dz, the speed, and the speed's derivative in z."""

    @abstractmethod
    def advance(self, run: Run, i: int) -> Pack:
        """The pack of states at i after the gradient step, before any projection."""


class DualChart(Chart):
    """Algorithm 1, online mirror descent."""

    @kernel
    def state(self, x: Pack) -> Pack:
        return self.geometry.link(x)

    @kernel
    def point(self, z: Pack) -> Pack:
        return self.geometry.inverse_link(z)

    @kernel
    def rates(self, z: Pack, x: Pack) -> tuple[Pack, Pack, Pack]:
        return self.geometry.dual_slope(z, x), 1.0, 0.0

    @kernel
    def advance(self, run: Run, i: int) -> Pack:
        return load(run.state, i) - run.eta * load(run.gradient, i)


class ParameterChart(Chart):
    """Algorithm 2, online gradient descent on f∘q. It never calls the link."""

    def state(self, x: Pack) -> Pack:
        return self.geometry.q_inverse(x)

    @kernel
    def point(self, z: Pack) -> Pack:
        return self.geometry.q(z)

    @kernel
    def rates(self, z: Pack, x: Pack) -> tuple[Pack, Pack, Pack]:
        slope = self.geometry.slope(z, x)
        return slope, slope, self.geometry.bend(z, x)

    @kernel
    def advance(self, run: Run, i: int) -> Pack:
        u = load(run.state, i)
        push = run.eta * load(run.gradient, i) * self.geometry.slope(u, load(run.point, i))
        # A decaying u is held above the denormals, where it would be slow and never grow back.
        fading = (np.abs(u) < LEAST_PARAMETER) & ~(u == 0.0)
        return np.where(fading, LEAST_PARAMETER, u) - push


CHARTS: dict[str, type[Chart]] = {"omd": DualChart, "ogd": ParameterChart}
