"""The step sizes of some runs: constants, or schedules that are functions of the round."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import field
from threading import Lock
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mirrorlab.arguments import Array, array
from mirrorlab.kernels.simd import kernel, kernel_class

Schedule: TypeAlias = Callable[[Array], ArrayLike]
Eta: TypeAlias = ArrayLike | Schedule | Sequence[Schedule]

WINDOW = 2**15
"""The rounds of a schedule that are in memory at a time."""
FIRST_WINDOW = np.arange(1.0, WINDOW + 1)
LONG_LIST = 30
"""From this many rounds on, a list with a step size for each round is likely a schedule."""


@kernel_class
class StepSizes:
    """A constant step size for each run."""

    first: Array
    """η₁ of each run."""

    def of_runs(self, part: slice) -> "StepSizes":
        return StepSizes(self.first[part])

    def prepare(self, played: int, rounds: int) -> int:
        """Get ready for the rounds after `played`, and return the last one that is ready."""
        return rounds

    @kernel
    def apply(self, eta: Array, runs: int, t: int) -> None:
        """Write the step sizes of round t to `eta`."""

    def recorded(self, rounds: np.ndarray) -> dict[str, Array]:
        """What a result says of the step sizes at these rounds, with one row a run."""
        return {}


@kernel_class
class Schedules(StepSizes):
    """The step after round t uses ηₜ."""

    functions: tuple[Schedule, ...]
    window: Array
    """A row for each run, with the current `WINDOW` of its step sizes."""
    lock: AbstractContextManager[object] = field(default_factory=Lock)
    """A user's functions need not be safe on two threads."""

    def of_runs(self, part: slice) -> "Schedules":
        return Schedules(self.first[part], self.functions[part], self.window[part], self.lock)

    def prepare(self, played: int, rounds: int) -> int:
        last = min(rounds, (played // WINDOW + 1) * WINDOW)
        if played % WINDOW == 0:
            t = FIRST_WINDOW[: last - played]
            for row, function in zip(self.window, self.functions, strict=True):
                with self.lock:
                    row[: len(t)] = evaluate(function, t, played, horizon=rounds)
        return last

    @kernel
    def apply(self, eta: Array, runs: int, t: int) -> None:
        for index in range(runs):
            eta[index] = self.window[index * WINDOW + ((t - 1) & (WINDOW - 1))]

    def recorded(self, rounds: np.ndarray) -> dict[str, Array]:
        sizes = [evaluate(each, 1.0 * rounds, horizon=rounds[-1]) for each in self.functions]
        return {"step_size": np.array(sizes)}


def evaluate(schedule: Schedule, t: Array, earlier: int = 0, horizon: float = np.inf) -> Array:
    """The step sizes of the rounds `earlier` + t, checked. No step follows the `horizon`."""
    try:
        with np.errstate(all="ignore"):
            sizes = np.asarray(schedule(earlier + t)).astype(float, casting="same_kind", copy=False)
        sizes = np.broadcast_to(sizes, t.shape)
    except Exception as error:
        raise ValueError(
            "eta must take an array of rounds t, which are floats from 1, and return a step size "
            f"for each, as NumPy's functions do. It gave {type(error).__name__}: {error}"
        ) from error
    if not (sizes.min() >= 0 and sizes.max() < np.inf):
        is_valid = (sizes >= 0) & (sizes < np.inf)
        if (is_wrong := ~is_valid & (earlier + t < horizon)).any():
            size, place = sizes[is_wrong][0], earlier + t[is_wrong][0]
            raise ValueError(
                f"eta must be finite and not negative, got {size:g} at t = {place:.0f}"
            )
        return np.where(is_valid, sizes, 0.0)
    return sizes


def constant_sizes(eta: ArrayLike) -> Array:
    """One positive step size, or a list of them."""
    checked = array("eta", eta, ndim=(0, 1))
    if checked.min() <= 0:
        raise ValueError(f"eta must be positive, got {checked.min():g}")
    return checked


def step_sizes(eta: Eta, rounds: int) -> tuple[StepSizes, bool]:
    """What `run` is given as eta, and whether that is a sweep."""
    if isinstance(eta, str) and re.search(r"\bt\b", eta):
        raise ValueError(
            f"eta is the text {eta!r}. For a schedule, give a function of t, such as "
            "eta=lambda t: 0.5 / np.sqrt(t)"
        )
    listed = eta if isinstance(eta, list | tuple) else [eta]
    functions: tuple[Schedule, ...] = tuple(item for item in listed if callable(item))
    if functions:
        if len(functions) < len(listed):
            raise ValueError("eta must list numbers or functions of t, and not both")
        first = np.concatenate([evaluate(f, np.ones(1), horizon=rounds) for f in functions])
        return Schedules(first, functions, np.empty((len(first), WINDOW))), listed is eta
    sizes = constant_sizes(eta)  # type: ignore[arg-type]
    # The step after the last round is never played, so a schedule may well lack it.
    fits_rounds = rounds >= LONG_LIST and sizes.size in (rounds - 1, rounds)
    if fits_rounds and getattr(eta, "dims", None) != ("eta",):
        raise ValueError(
            f"eta lists {sizes.size} step sizes for {rounds} rounds. For a schedule, give a "
            'function of t, such as eta=lambda t: sizes.take(t.astype(int) - 1, mode="clip"). '
            f'For a sweep of {sizes.size} runs, give eta=xarray.DataArray(sizes, dims="eta")'
        )
    return StepSizes(sizes.flatten()), sizes.ndim == 1
