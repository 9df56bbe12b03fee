"""What every domain provides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from mirrorlab.arguments import Array, whole
from mirrorlab.geometry.base import Map
from mirrorlab.kernels.simd import Pack, kernel, positive_power
from mirrorlab.kernels.snapshot import is_users

SLACK = 2e-7
"""How far outside a domain a given point may be, relative to the bound: float32's rounding."""
DEFINING = {"bounds", "constraint", "linear_minimizer", "spare", "raised"}
"""What makes a domain the set that it is."""


@dataclass(frozen=True)
class Constraint:
    """Σ|xᵢ|ᵖ ≤ level, or = level."""

    p: float = 1.0
    level: float = 1.0
    equality: bool = False

    @kernel
    def terms(self, size: Pack) -> tuple[Pack, Pack, Pack]:
        """c(s) = sᵖ at s = |x|, and its first two derivatives."""
        if self.p == 1.0:
            return size, 0.0 * size + 1.0, 0.0 * size
        lowered = positive_power(size, self.p - 1.0)
        first = self.p * lowered
        return lowered * size, first, (self.p - 1.0) * first / np.maximum(size, 1e-300)


@dataclass(frozen=True)
class Domain(ABC):
    """A convex set K that treats all coordinates alike."""

    dim: int

    def __init_subclass__(cls) -> None:
        if is_users(cls) and (changed := sorted(vars(cls).keys() & DEFINING)):
            raise ValueError(
                f"{cls.__name__} may not override {changed[0]}: the projections and the solvers "
                "are derived for the built-in sets alone"
            )

    def __post_init__(self) -> None:
        object.__setattr__(self, "dim", whole("dim", self.dim))

    @property
    @abstractmethod
    def bounds(self) -> tuple[float, float]:
        """The least and the greatest value of a coordinate in K."""

    @property
    def constraint(self) -> Constraint | None:
        return None

    @abstractmethod
    def centre(self) -> Array:
        """The default start."""

    @abstractmethod
    def linear_minimizer(self, gradient: Array) -> Array:
        """argmin over K of g·x, for each g along the last axis. Infinite where there is none."""

    def within(self, geometry: Map) -> "Domain":
        """The set that this domain stands for under a geometry."""
        return self

    def admit(self, name: str, x: Array) -> Array:
        """The points x, along the last axis, without rounding's excess; an error if outside K."""
        if x.shape[-1] != self.dim:
            raise ValueError(f"{name} has {x.shape[-1]} coordinates, but {self} has {self.dim}")
        low, high = self.bounds
        admitted = np.clip(x, low, high)
        stray = np.abs(x - admitted) > SLACK * np.maximum(np.abs(admitted), SLACK**0.5)
        if stray.any():
            cause = f"it has the value {x[stray][0]:.12g}, which is not in [{low:g}, {high:g}]"
            raise ValueError(f"{name} is outside the domain {self}: {cause}")
        if rule := self.constraint:
            sums = np.atleast_1d((np.abs(x) ** rule.p).sum(axis=-1))
            excess = np.abs(sums - rule.level) if rule.equality else sums - rule.level
            if excess.max() > SLACK * rule.level:
                total = "sum" if rule.p == 1 and low >= 0 else f"Σ|xᵢ|^{rule.p:g}"
                cause = f"its {total} is {sums[excess.argmax()]:.12g}, against {rule.level:g}"
                raise ValueError(f"{name} is outside the domain {self}: {cause}")
        return admitted
