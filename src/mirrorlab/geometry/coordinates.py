"""The coordinates in which an algorithm keeps its state: z = R′(x) for OMD, and z = u for OGD.

A force f on x moves the state by `speed`·f, with speed 1 or q′(u). That is all that a projection
needs to know of an algorithm.
"""

from abc import ABC, abstractmethod

from mirrorlab.geometry.base import Geometry
from mirrorlab.kernels.simd import Pack, kernel, kernel_class


@kernel_class
class Coordinates(ABC):
    geometry: Geometry

    @property
    @abstractmethod
    def is_slow(self) -> bool:
        """Whether `point` takes an exponential, a power or a lookup."""

    @abstractmethod
    def state(self, x: Pack) -> Pack:
        """The state that plays x."""

    @abstractmethod
    def point(self, z: Pack) -> Pack:
        """The point that the state z plays."""

    @abstractmethod
    def rates(self, z: Pack, x: Pack) -> tuple[Pack, Pack, Pack]:
        """dx/dz, the speed, and the speed's derivative in z."""


class DualCoordinates(Coordinates):
    """z = R′(x)."""

    @property
    def is_slow(self) -> bool:
        return self.geometry.slow_inverse_link

    @kernel
    def state(self, x: Pack) -> Pack:
        return self.geometry.link(x)

    @kernel
    def point(self, z: Pack) -> Pack:
        return self.geometry.inverse_link(z)

    @kernel
    def rates(self, z: Pack, x: Pack) -> tuple[Pack, Pack, Pack]:
        return self.geometry.dual_slope(z, x), 1.0, 0.0


class ParameterCoordinates(Coordinates):
    """z = q⁻¹(x). They never call the link."""

    @property
    def is_slow(self) -> bool:
        return self.geometry.slow_q

    def state(self, x: Pack) -> Pack:
        return self.geometry.q_inverse(x)

    @kernel
    def point(self, z: Pack) -> Pack:
        return self.geometry.q(z)

    @kernel
    def rates(self, z: Pack, x: Pack) -> tuple[Pack, Pack, Pack]:
        slope = self.geometry.slope(z, x)
        return slope, slope, self.geometry.bend(z, x)
