"""Two maps x = q(u) of the plane, and the losses that expose the curl of M = (JJᵀ)⁻¹.

To first order OGD moves x by −η·M⁻¹g, so leading it round a loop takes gradients that add up to
−(1/η)∮M dx. That is 0 if M is a Hessian. By Stokes's theorem it is otherwise the curl of M's rows,
over the area enclosed.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mirrorlab.arguments import Array


class PlaneMap(NamedTuple):
    """Its functions take many points at once, with their coordinates last."""

    q: Callable[[Array], Array]
    q_inverse: Callable[[Array], Array]
    pullback: Callable[[Array, Array], Array]
    """Jᵀg, for the Jacobian J of q at u."""

    def step(self, x: Array, gradient: Array, eta: Array | float) -> Array:
        """OGD's next point."""
        u = self.q_inverse(x)
        return self.q(u - eta * self.pullback(u, gradient))

    def steering(self, path: Array) -> Array:
        """The T gradients that take OGD along the path at η = T^(−1/2): ηJᵀg undoes a step in u."""
        u, eta = self.q_inverse(path), (len(path) - 1) ** -0.5
        transposed = np.stack([self.pullback(u[:-1], axis) for axis in np.eye(2)], axis=-1)
        return np.linalg.solve(transposed, -np.diff(u, axis=0)[..., None] / eta)[..., 0]


def mixed_sinh(matrix: Array) -> PlaneMap:
    """x = A·sinh(u). Its mirror map is that of sinh, in the coordinates A⁻¹x."""
    return PlaneMap(
        q=lambda u: np.sinh(u) @ matrix.T,
        q_inverse=lambda x: np.arcsinh(x @ np.linalg.inv(matrix).T),
        pullback=lambda u, g: np.cosh(u) * (g @ matrix),
    )


def shear(c: float) -> PlaneMap:
    """x = (u₁, u₂ + c·u₁²). The first row of M has the curl −2c everywhere, and the second none."""
    return PlaneMap(
        q=lambda u: u + u[..., :1] ** 2 * [0, c],
        q_inverse=lambda x: x - x[..., :1] ** 2 * [0, c],
        pullback=lambda u, g: g + u[..., :1] * g[..., 1:] * [2 * c, 0],
    )
