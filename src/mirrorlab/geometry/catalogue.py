"""The built-in geometries, by the names that configs and commands use."""

from collections.abc import Callable

from mirrorlab.geometry.base import Geometry
from mirrorlab.geometry.entropy import Entropy
from mirrorlab.geometry.euclidean import Euclidean
from mirrorlab.geometry.hypentropy import Hypentropy
from mirrorlab.geometry.log_barrier import LogBarrier
from mirrorlab.geometry.tempered import Tempered

GEOMETRIES: dict[str, Callable[..., Geometry]] = {
    "euclidean": Euclidean,
    "entropy": Entropy,
    "log_barrier": LogBarrier,
    "tempered": Tempered,
    "hypentropy": Hypentropy,
}
