"""The two baselines that serve experiments as controls.

"gd"          Plain gradient descent on x, which ignores the geometry.
"mismatched"  OGD on q(√2·u), whose q′² is 2/R″, against Assumption 1. It plays the points of OGD
              on q at twice the step size.
"""

from mirrorlab.geometry.base import Geometry
from mirrorlab.geometry.euclidean import Euclidean

MISMATCH = 2.0
MISMATCHED = f"A mismatched q, with q′² = {MISMATCH:g}/R″"


def learner(algorithm: str, geometry: Geometry) -> tuple[str, Geometry]:
    """The first two arguments of `run`, for an algorithm or for "gd"."""
    return ("ogd", Euclidean()) if algorithm == "gd" else (algorithm, geometry)
