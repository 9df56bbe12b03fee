"""The geometry of exponentiated gradient."""

from dataclasses import dataclass

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.geometry.base import Geometry
from mirrorlab.kernels.simd import Pack, kernel


@dataclass(frozen=True)
class Entropy(Geometry):
    """R(x) = x·log x and q(u) = u²/4, for u ≥ 0."""

    low = 0.0
    slow_inverse_link = True

    def regularizer(self, x: Array) -> Array:
        return x * np.log(np.where(x == 0, 1.0, x))

    @kernel
    def link(self, x: Pack) -> Pack:
        return 1.0 + np.log(x)

    @kernel
    def inverse_link(self, z: Pack) -> Pack:
        return np.exp(z - 1.0)

    @kernel
    def dual_slope(self, z: Pack, x: Pack) -> Pack:
        return x

    @kernel
    def q(self, u: Pack) -> Pack:
        return 0.25 * u * u

    def q_inverse(self, x: Array) -> Array:
        return 2 * np.sqrt(x)

    @kernel
    def slope(self, u: Pack, x: Pack) -> Pack:
        return 0.5 * u

    @kernel
    def bend(self, u: Pack, x: Pack) -> Pack:
        return 0.0 * u + 0.5
