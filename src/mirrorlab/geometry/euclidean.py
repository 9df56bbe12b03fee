"""The geometry of plain gradient descent."""

from dataclasses import dataclass

from mirrorlab.arguments import Array
from mirrorlab.geometry.base import Geometry
from mirrorlab.kernels.simd import Pack, kernel


@dataclass(frozen=True)
class Euclidean(Geometry):
    """R(x) = x²/2 and q(u) = u: both algorithms are projected gradient descent."""

    def regularizer(self, x: Array) -> Array:
        return x * x / 2

    @kernel
    def link(self, x: Pack) -> Pack:
        return x

    @kernel
    def inverse_link(self, z: Pack) -> Pack:
        return z

    @kernel
    def dual_slope(self, z: Pack, x: Pack) -> Pack:
        return 0.0 * x + 1.0

    @kernel
    def q(self, u: Pack) -> Pack:
        return u

    def q_inverse(self, x: Array) -> Array:
        return x

    @kernel
    def slope(self, u: Pack, x: Pack) -> Pack:
        return 0.0 * x + 1.0

    @kernel
    def bend(self, u: Pack, x: Pack) -> Pack:
        return 0.0 * x
