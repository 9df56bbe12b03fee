"""Feeds the round loop with blocks of losses, for groups of runs on several threads."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from operator import methodcaller

from mirrorlab.algorithms.update import RuleUpdate, Update
from mirrorlab.kernels.arrangements import arranged
from mirrorlab.kernels.batch import Batch, aligned
from mirrorlab.kernels.program import Program
from mirrorlab.kernels.simd import LANES
from mirrorlab.learners.errors import require_finite, whole_blocks
from mirrorlab.learners.loop import Loop, Records
from mirrorlab.learners.step_sizes import StepSizes
from mirrorlab.losses.base import Losses, Oracle

WORK_PER_CALL = 2**24
"""Coordinates × rounds between returns to Python, which reports progress and hears Ctrl-C."""
WORK_PER_THREAD = 2**19
"""With less than this to do, a thread costs more than it saves."""
ROUNDS_TO_SPECIALIZE = 2**18
"""With fewer rounds in all, only the commonest shape, one run of one pack, gets code of its own."""
RECORD_SPACING = 20
"""The fewest rounds for each record at which runs are interleaved."""


def thread_limit() -> int:
    """`$NUMBA_NUM_THREADS`, by default the cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return int(os.environ.get("NUMBA_NUM_THREADS") or cores or 1)


@dataclass
class Group:
    """Up to `LANES` runs that take each round together."""

    batch: Batch
    update: Update
    sizes: StepSizes
    records: Records
    require_inside: Callable[[Batch, int], None]
    is_long: bool
    """Whether it has enough rounds to repay code for its shape."""

    def __post_init__(self) -> None:
        self.cumulative, self.settled, self.pending, self.position = aligned(4 * LANES).reshape(
            4, LANES
        )
        self.pending += 1

    @cached_property
    def may_interleave(self) -> bool:
        # Each record takes the runs apart again.
        is_sparse = RECORD_SPACING * self.records.count < self.records.marks[-2]
        if self.batch.runs == 1 or not is_sparse:
            return False
        return isinstance(self.update, RuleUpdate) and self.update.can_interleave()

    def face(self, block: Oracle, earlier: int) -> None:
        batch = self.batch
        if self.is_long:
            batch = arranged(batch, self.may_interleave and block.can_interleave())
        parts = self.batch, batch, block, self.update, self.sizes, self.records
        self.loop = Program(
            Loop(*parts, earlier, self.cumulative, self.settled, self.pending, self.position)
        )

    def play(self, block: Oracle, earlier: int, last: int) -> None:
        """Play up to round `last`, from a block that follows `earlier` rounds."""
        if self.position[0] == earlier:
            self.face(block, earlier)
        self.loop(last)
        if (t := int(self.position[0]) + 1) <= last:
            self.require_inside(self.batch, t)
            require_finite(self.settled, self.batch, t)
            raise AssertionError(f"the loop stopped at round {t} for no cause")


def sweep(
    start: Callable[[slice], tuple[Batch, Update]],
    losses: Losses,
    records: Records,
    progress: Callable[[int], object] | None,
    sizes: StepSizes,
    require_inside: Callable[[Batch, int], None],
) -> None:
    """Fill `records`. `start` gives the batch and the update for a slice of its runs."""
    runs, width = len(records.x), max(losses.dim, LANES)
    threads = max(1, min(thread_limit(), runs, runs * width * losses.rounds // WORK_PER_THREAD))
    count = min(runs, threads * -(-runs // (threads * LANES)))
    parts = [slice(runs * i // count, runs * (i + 1) // count) for i in range(count)]
    specialize = runs * width == LANES or runs * losses.rounds >= ROUNDS_TO_SPECIALIZE
    groups = []
    for part in parts:
        batch, update = start(part)
        own = sizes.of_runs(part), records.of_runs(part)
        groups.append(Group(batch, update, *own, require_inside, specialize))
    played, stride = 0, max(1, WORK_PER_CALL * count // (runs * width))
    with ThreadPoolExecutor(threads) as pool:
        for block in whole_blocks(losses):
            earlier, end = played, played + block.rounds
            while played < end:
                played = min(played + stride, end, sizes.prepare(played, losses.rounds))
                play = methodcaller("play", block, earlier, played)
                list((pool.map if threads > 1 else map)(play, groups))
                if progress:
                    progress(played)
