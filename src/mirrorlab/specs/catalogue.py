"""The classes that a config can name. Each is imported when used, so a job depends on no other."""

import re
from collections.abc import Iterator, Mapping

import mirrorlab as ml


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|-", "_", name).lower()


class Catalogue(Mapping[str, type]):
    """Public classes, under names such as `log_barrier` for `ml.LogBarrier`."""

    def __init__(self, *classes: str, suffix: str = "") -> None:
        self._classes = {snake_case(name): name + suffix for name in classes}

    def __getitem__(self, name: str) -> type:
        return getattr(ml, self._classes[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._classes)

    def __len__(self) -> int:
        return len(self._classes)

    def name_of(self, kind: type) -> str | None:
        """The name of exactly this class, if it has one."""
        namesakes = (name for name in self if self._classes[name] == kind.__name__)
        return next((name for name in namesakes if self[name] is kind), None)


GEOMETRIES = Catalogue("Euclidean", "Entropy", "LogBarrier", "Tempered", "Hypentropy")
DOMAINS = Catalogue(
    "Box", "FilledSimplex", "Simplex", "PositiveBall", "L1Ball", "L2Ball", "Unconstrained"
)
FAMILIES = Catalogue(
    "Constant",
    "RandomSigns",
    "StochasticGap",
    "Switching",
    "Alternating",
    "Drifting",
    "PivotAdversary",
    "LeaderAdversary",
)
"""The losses that are made from their settings."""
TABLES = Catalogue(
    "Linear", "Squared", "Portfolio", "Quadratic", "Logistic", "Hinge", suffix="Losses"
)
"""The losses that are made of arrays."""
