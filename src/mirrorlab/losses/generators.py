"""The families of generated linear losses. Each has gradients of both signs."""

from dataclasses import dataclass

import numpy as np

from mirrorlab.arguments import Array, number, whole
from mirrorlab.losses.generated import Generated

SIGNS = 1.0 - 2.0 * np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
"""The eight signs that each byte stands for."""


def fraction(name: str, value: float) -> float:
    """One number in [0, 1]."""
    if not 0 <= (checked := number(name, value)) <= 1:
        raise ValueError(f"{name} must be between 0 and 1, got {checked:g}")
    return checked


def cycle(pattern: np.ndarray, count: int) -> np.ndarray:
    """`count` rows that go round those of `pattern`. Short rows are copied many at a time."""
    longer = np.tile(pattern, (1 + 256 // pattern.size, 1))
    return np.tile(longer, (-(-count // len(longer)), 1))[:count]


@dataclass
class Constant(Generated):
    """Every gₜ is the ramp that falls evenly from +scale to −scale along the coordinates."""

    is_seeded = False

    def rows(self, start: int, stop: int) -> Array:
        return cycle(self.scale * np.linspace([1], [-1], self.dim, axis=1), stop - start)


@dataclass
class Switching(Constant):
    """Half of `Constant`'s ramp for the first at·horizon rounds, and then minus the whole ramp.

    So at the default, the early leader is the worst point in the end. `horizon` is by default
    `rounds`; `first` keeps it, and so keeps the round of the switch.
    """

    at: float = 0.5
    horizon: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.at = fraction("at", self.at)
        self.horizon = self.rounds if self.horizon is None else whole("horizon", self.horizon)

    def rows(self, start: int, stop: int) -> Array:
        rows = super().rows(start, stop)
        before = max(round(self.at * (self.horizon or self.rounds)) - start, 0)
        rows[:before] *= 0.5
        rows[before:] *= -1.0
        return rows


@dataclass
class Alternating(Generated):
    """gₜᵢ = scale·(−1)ᵗ⁺ⁱ, so that in one dimension it is +scale, −scale, ….

    With three coordinates or more and a `lead` above 0, the last is steady at −lead·scale. A
    learner must then find it among the swings of the rest, which on the simplex costs plain
    gradient descent about `dim` at any step size.
    """

    is_seeded = False

    lead: float = 0.25

    def __post_init__(self) -> None:
        super().__post_init__()
        self.lead = fraction("lead", self.lead)

    def rows(self, start: int, stop: int) -> Array:
        pair = 1.0 - 2.0 * (np.add.outer([start, start + 1], np.arange(self.dim)) & 1)
        if self.lead and self.dim >= 3:
            pair[:, -1] = -self.lead
        return cycle(self.scale * pair, stop - start)


@dataclass
class RandomSigns(Generated):
    """Each gₜᵢ is ±scale by a fair coin."""

    def rows(self, start: int, stop: int) -> Array:
        first, last = start * self.dim, stop * self.dim
        signs = (self.scale * SIGNS).take(self.draws(first // 8, last // 8 + 1, "u1"), axis=0)
        return signs.ravel()[first % 8 :][: last - first].reshape(-1, self.dim)


@dataclass
class StochasticGap(Generated):
    """Each gₜᵢ is ±scale by a biased coin, whose odds are rounded to 16 bits.

    The mean is −gap·scale/2 in the first coordinate, and +gap·scale/2 in the others.
    """

    gap: float = 0.2

    def __post_init__(self) -> None:
        super().__post_init__()
        self.gap = fraction("gap", self.gap)

    def rows(self, start: int, stop: int) -> Array:
        draws = self.draws(start * self.dim, stop * self.dim, "<i2").reshape(-1, self.dim)
        bias = round(self.gap * 2**14)
        negative = draws < -bias
        negative[:, 0] = draws[:, 0] < bias
        signs = (self.scale * SIGNS).take(np.packbits(negative), axis=0)
        return signs.ravel()[: draws.size].reshape(draws.shape)


@dataclass
class Drifting(Generated):
    """gₜ moves straight to a new random point of [−scale, scale]ᵈ every `period` rounds."""

    period: int = 1000

    def __post_init__(self) -> None:
        super().__post_init__()
        self.period = whole("period", self.period)

    def rows(self, start: int, stop: int) -> Array:
        first, last = start // self.period, (stop - 1) // self.period + 2
        draws = self.draws(first * self.dim, last * self.dim, "<i2").reshape(-1, self.dim)
        knots = (draws + 0.5) * (self.scale / 2**15)
        knot_rounds = np.arange(first, last) * self.period
        lengths = np.diff(knot_rounds.clip(start, stop))
        elapsed = np.arange(start, stop, dtype=float) - knot_rounds[:-1].repeat(lengths)
        rows = (np.diff(knots, axis=0) / self.period).repeat(lengths, axis=0)
        rows *= elapsed[:, None]
        rows += knots[:-1].repeat(lengths, axis=0)
        return rows
