"""Linear losses that are made as they are played, so that their length costs no memory."""

import zlib
from abc import abstractmethod
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from mirrorlab.arguments import Array, positive, whole
from mirrorlab.domains.base import Domain
from mirrorlab.kernels.snapshot import is_users
from mirrorlab.losses.base import BestFixed, Losses
from mirrorlab.losses.linear import LinearLosses, best_linear, linear_loss

BLOCK = 2**17
"""The numbers in a block: few enough for the cache, and enough to hide the calls from Python."""


@dataclass
class Generated(Losses):
    """fₜ(x) = gₜ·x with ‖gₜ‖∞ ≤ scale.

    gₜ is a function of t and the settings, in integer and correctly rounded arithmetic alone. So it
    is the same on every processor, and however the sequence is cut into blocks.
    """

    is_seeded: ClassVar[bool] = True
    """Whether the seed changes the sequence."""

    dim: int
    rounds: int
    seed: int = 0
    scale: float = 1.0
    checksums: dict[tuple[int, int], int] | None = field(
        default=None, init=False, repr=False, compare=False
    )
    """Of the blocks that a `watched` copy has given."""

    def __post_init__(self) -> None:
        self.dim, self.rounds = whole("dim", self.dim), whole("rounds", self.rounds)
        self.seed, self.scale = whole("seed", self.seed, least=0), positive("scale", self.scale)

    @abstractmethod
    def rows(self, start: int, stop: int) -> Array:
        """The gradients of rounds start + 1 to stop."""

    def draws(self, start: int, stop: int, dtype: str) -> np.ndarray:
        """A slice of the seed's endless stream of uniform integers of this type."""
        in_word = 8 // np.dtype(dtype).itemsize
        skipped, first = divmod(start, in_word)
        words = (
            np.random.PCG64(self.seed).advance(skipped).random_raw(stop // in_word + 1 - skipped)
        )
        return words.astype("<u8", copy=False).view(dtype)[first:][: stop - start]

    def for_domain(self, domain: Domain) -> Losses:
        super().for_domain(domain)
        return self.watched()

    def watched(self) -> "Generated":
        """For a user's family, a copy that refuses to give other rows for the same rounds."""
        if not is_users(type(self)) or self.checksums is not None:
            return self
        watched = copy(self)
        watched.checksums = {}
        for _ in range(2):
            next(watched.blocks())
        return watched

    def blocks(self) -> Iterator[LinearLosses]:
        step = max(1, BLOCK // self.dim)
        for start in range(0, self.rounds, step):
            yield self.block(start, min(start + step, self.rounds))

    def block(self, start: int, stop: int) -> LinearLosses:
        """The rounds start + 1 to stop, checked."""
        block = LinearLosses(self.rows(start, stop), copy=False)
        call = f"{type(self).__name__}.rows({start}, {stop})"
        if (found := block.gradients.shape) != (shape := (stop - start, self.dim)):
            raise ValueError(f"{call} must have the shape {shape}, got {found}")
        if self.checksums is not None:
            checksum = zlib.crc32(block.gradients.data)
            if self.checksums.setdefault((start, stop), checksum) != checksum:
                raise ValueError(
                    f"{call} gave other rows when it was called again. They must depend on the "
                    "rounds and the settings alone: draw with self.draws, or use LinearLosses"
                )
        return block

    def sums(self, ends: np.ndarray) -> Array:
        """g₁ + … + gₜ for each t of the rising `ends`."""
        sums, earlier, played = np.empty((len(ends), self.dim)), np.zeros(self.dim), 0
        for block in self.blocks():
            inside = slice(*ends.searchsorted([played, played + block.rounds], side="right"))
            marks = np.union1d(ends[inside] - played, block.rounds)
            running = earlier + block.sums(marks)
            sums[inside], earlier = running[: len(ends[inside])], running[-1]
            if (played := played + block.rounds) >= ends[-1]:
                break
        return sums

    def best_fixed(self, domain: Domain, rounds: ArrayLike) -> BestFixed:
        super().for_domain(domain)
        return best_linear(domain, self.watched().sums(self.horizons(rounds)))

    def _summed(self, x: Array) -> tuple[Array, Array]:
        return linear_loss(self.watched().sums(np.array([self.rounds]))[0], x)
