"""Domains that bound each coordinate by itself."""

from dataclasses import dataclass, field, replace

import numpy as np

from mirrorlab.arguments import Array, number
from mirrorlab.domains.base import Domain
from mirrorlab.geometry.base import Geometry


@dataclass(frozen=True)
class Intervals(Domain):
    low: float
    high: float

    @property
    def bounds(self) -> tuple[float, float]:
        return self.low, self.high

    def linear_minimizer(self, gradient: Array) -> Array:
        indifferent = np.clip(0.0, self.low, self.high)
        return np.select([gradient > 0, gradient < 0], [self.low, self.high], indifferent)


@dataclass(frozen=True)
class Box(Intervals):
    """low ≤ xᵢ ≤ high."""

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "low", number("low", self.low))
        object.__setattr__(self, "high", number("high", self.high))
        if self.low > self.high:
            raise ValueError(f"the domain is empty: low = {self.low:g} > high = {self.high:g}")

    def centre(self) -> Array:
        return np.full(self.dim, (self.low + self.high) / 2)


@dataclass(frozen=True)
class Unconstrained(Intervals):
    """The geometry's own domain, such as x ≥ 0 for the entropy."""

    low: float = field(default=-np.inf, kw_only=True, repr=False)
    high: float = field(default=np.inf, kw_only=True, repr=False)

    def centre(self) -> Array:
        raise ValueError("start is needed: Unconstrained has no centre")

    def within(self, geometry: Geometry) -> Domain:
        return replace(self, low=geometry.low, high=geometry.high)
