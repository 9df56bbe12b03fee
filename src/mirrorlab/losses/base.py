"""What every loss sequence provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from numpy.typing import ArrayLike

from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain
from mirrorlab.kernels.batch import Run
from mirrorlab.kernels.simd import Pack, kernel


class BestFixed(NamedTuple):
    """For each horizon t, the point of the domain with the least loss over rounds 1..t."""

    loss: Array
    point: Array
    gap: Array
    """A certified bound on `loss` less the true minimum; 0 for a closed form."""


class Losses(ABC):
    """A sequence f₁, …, f_T of convex losses. A subclass is a dataclass."""

    rounds: int
    dim: int

    def facing(self, domain: Domain) -> "Losses":
        """The losses as they meet a learner on this domain; an error if they cannot."""
        if self.dim != domain.dim:
            raise ValueError(f"losses have {self.dim} coordinates, but {domain} has {domain.dim}")
        return self

    @abstractmethod
    def blocks(self) -> Iterator["Oracle"]:
        """Consecutive parts of the sequence, so that a long one is never in memory whole."""

    @abstractmethod
    def best_fixed(self, domain: Domain, rounds: ArrayLike) -> BestFixed:
        """The comparator at each of these rising horizons."""


class Oracle(Losses):
    """Losses that the compiled loop evaluates."""

    def blocks(self) -> Iterator["Oracle"]:
        yield self

    @abstractmethod
    def observe(self, run: Run, t: int) -> float:
        """A kernel: write ∇f of row t, from 0, at `run.point` to `run.gradient`; return f."""

    @kernel
    def finish(self, values: Pack) -> Pack:
        """A costly last operation on what `observe` returns, done for several runs at once."""
        return values
