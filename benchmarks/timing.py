"""Random data, clocks and tables."""

import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numba
import numpy as np
from xarray import Dataset


class Race(NamedTuple):
    """A call of `ml.run` that still takes options, and a plain loop that gives its total loss."""

    ours: Callable[..., Dataset]
    plain: Callable[[], float]


def noise(rounds: int, dim: int, low: float = -1.0, high: float = 1.0) -> np.ndarray:
    return np.random.default_rng(0).uniform(low, high, (rounds, dim))


def seconds(call: Callable[[], object], repeats: int = 3, *, is_warm: bool = False) -> float:
    """The least wall time of some calls, after one that warms up unless it `is_warm`."""
    if not is_warm:
        call()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def cycles_per_second() -> float:
    """From a chain of integer multiplications, which take 3 cycles each on current processors."""

    @numba.njit
    def square_often(x: int, count: int) -> int:
        for _ in range(count):
            x *= x
        return x

    return 3 * 10**7 / seconds(lambda: square_often(3, 10**7))


def command(*words: object, **options: Any) -> str:
    """The output of a command that must succeed."""
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    if done.returncode:
        raise RuntimeError(f"{words} failed:\n{done.stderr}")
    return done.stdout


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table."""
    print(f"\n### {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(f"{c:.3g}" if isinstance(c, float) else str(c) for c in row), "|")
