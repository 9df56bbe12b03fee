"""Which rounds a run records, and what it keeps of them."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mirrorlab.arguments import Array, array
from mirrorlab.domains.base import Domain
from mirrorlab.kernels.batch import Batch, packs
from mirrorlab.kernels.simd import kernel, kernel_class, load, offset, store_row

DEFAULT_RECORDS = 100
RECORD_LIMIT = 4 * 2**30
"""The most bytes of points that a run may record."""


@lru_cache(maxsize=16)
def log_spaced(rounds: int) -> Array:
    """Every round at first, until the logarithmic spacing is wider than one."""
    steady = np.arange(1, min(rounds, DEFAULT_RECORDS) + 1)
    return np.maximum(np.geomspace(1, rounds, len(steady)).round(), steady)


def recorded_rounds(record: str | ArrayLike | None, rounds: int, width: int) -> NDArray[np.int64]:
    """The rising rounds that `record` names, ending at T. Each holds `width` numbers."""
    if isinstance(record, str):
        if record != "all":
            raise ValueError(f'record must be "all" or a list of rounds, got {record!r}')
        marks = None
    elif record is None:
        marks = log_spaced(rounds)
    else:
        marks = array("record", record, ndim=1)
        if marks.min() < 1 or marks.max() > rounds or (marks % 1).any():
            raise ValueError(f"record must list whole rounds from 1 to {rounds}")
    size = 8 * width * (rounds if marks is None else len(marks))
    if size > RECORD_LIMIT:
        raise ValueError(
            f"record asks for {size / 2**30:.1f} GiB of points, and the limit is "
            f"{RECORD_LIMIT / 2**30:g} GiB. Record fewer rounds or step sizes"
        )
    return np.arange(1, rounds + 1) if marks is None else np.union1d(marks, rounds).astype(np.int64)


@kernel_class
class Records:
    """What is kept of the runs at the rounds `marks`, which end with a 0."""

    marks: Array
    count: int
    cumulative_loss: Array
    kept: int
    places: Array
    """Where in a batch the `kept` vectors are. The first is the point."""
    vectors: Array
    """By run, place, mark and coordinate."""
    low: float
    high: float
    """Rounding in q or the link may put a point beyond these bounds, so it is clipped to them."""
    named: list[list[dict[str, Array]]]
    """By run and mark, what a plain rule keeps."""

    @classmethod
    def empty(cls, runs: int, rounds: np.ndarray, domain: Domain, places: list[int]) -> "Records":
        count, kept = len(rounds), len(places)
        loss, vectors = np.empty((runs, count)), np.empty((runs, kept, count, domain.dim))
        marks, (low, high) = np.append(rounds, 0.0), map(float, domain.bounds)
        named: list[list[dict[str, Array]]] = [[] for _ in range(runs)]
        return cls(marks, count, loss, kept, np.array(places, float), vectors, low, high, named)

    def of_runs(self, part: slice) -> "Records":
        """A view of some of the runs."""
        loss, vectors = self.cumulative_loss[part], self.vectors[part]
        return replace(self, cumulative_loss=loss, vectors=vectors, named=self.named[part])

    @kernel
    def write(self, batch: Batch, cumulative: Array, mark: int) -> None:
        for index in range(batch.runs):
            self.cumulative_loss[index * self.count + mark] = cumulative[index]
            for k in range(self.kept):
                vector = batch.row(int(self.places[k]), index)
                row = (index * self.kept + k) * self.count + mark
                for i in packs(batch.stride):
                    pack = load(vector, i)
                    pack = np.clip(pack, self.low, self.high) if k == 0 else pack
                    store_row(offset(self.vectors, row * batch.dim), i, batch.dim, pack)
