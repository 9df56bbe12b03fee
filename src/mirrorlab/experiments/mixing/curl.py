"""The curl of M = (JJᵀ)⁻¹ for a map of the plane, and the losses that expose it.

To first order OGD moves x by −η·M⁻¹g, so leading it round a loop takes gradients that add up to
−(1/η)∮M dx. That is 0 if M is a Hessian. By Stokes's theorem it is otherwise the curl of M's rows,
over the area enclosed.
"""

import numpy as np

from mirrorlab import LinearLosses, MixedMap
from mirrorlab.arguments import Array


def curl(mapping: MixedMap, x: Array) -> Array:
    """∂₁Mᵢ₂ − ∂₂Mᵢ₁ for each row i of M, at each point x."""
    slopes = mapping.metric_slopes(mapping.q_inverse(x))
    return slopes[..., 1, 0] - slopes[..., 0, 1]


def steering(mapping: MixedMap, path: Array, eta: float) -> LinearLosses:
    """The losses that take OGD along the path: ηJᵀg is minus the step in u."""
    u = mapping.q_inverse(path)
    steps = np.diff(u, axis=0)[..., None]
    return LinearLosses(np.linalg.solve(mapping.jacobian(u[:-1]).mT, -steps / eta)[..., 0])
