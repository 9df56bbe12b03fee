"""Feeds the round loop with blocks of losses, for groups of runs on several threads."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from mirrorlab.algorithms.update import RuleUpdate, Update
from mirrorlab.kernels.arrangements import arranged
from mirrorlab.kernels.batch import Batch, aligned
from mirrorlab.kernels.program import Program
from mirrorlab.kernels.simd import LANES
from mirrorlab.learners.errors import require_finite, whole_blocks
from mirrorlab.learners.loop import Loop, Records
from mirrorlab.learners.step_sizes import StepSizes
from mirrorlab.learners.threads import WORK_PER_THREAD, team, thread_limit
from mirrorlab.losses.base import Losses, Oracle

WORK_PER_CALL = 2**24
"""Coordinates × rounds between returns to Python, which reports progress and hears Ctrl-C."""
RECORD_SPACING = 20
"""The fewest rounds for each record at which runs are interleaved."""


@dataclass
class Group:
    """Up to `LANES` runs that take each round together."""

    batch: Batch
    update: Update
    sizes: StepSizes
    records: Records
    require_inside: Callable[[Batch, int], None]
    work: int
    """The coordinates × rounds of the whole sweep."""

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

    def facing(self, block: Oracle, earlier: int) -> Program[Loop]:
        """Its loop for a block that follows `earlier` rounds."""
        if self.position[0] == earlier:
            batch = arranged(self.batch, self.work, self.may_interleave and block.can_interleave())
            parts = self.batch, batch, block, self.update, self.sizes, self.records
            self.loop = Program(
                Loop(*parts, earlier, self.cumulative, self.settled, self.pending, self.position)
            )
        return self.loop

    def require_played(self, last: int) -> None:
        """An error that says why, if the loop stopped before round `last`."""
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
    work = runs * width * losses.rounds
    threads = max(1, min(thread_limit(), runs, work // WORK_PER_THREAD))
    count = min(runs, threads * -(-runs // (threads * LANES)))
    parts = [slice(runs * i // count, runs * (i + 1) // count) for i in range(count)]
    groups = []
    for part in parts:
        batch, update = start(part)
        own = sizes.of_runs(part), records.of_runs(part)
        groups.append(Group(batch, update, *own, require_inside, work))
    played, stride = 0, max(1, WORK_PER_CALL * count // (runs * width))
    with team(threads) as share:
        for block in whole_blocks(losses):
            earlier, end = played, played + block.rounds
            while played < end:
                played = min(played + stride, end, sizes.prepare(played, losses.rounds))
                share(partial(group.facing(block, earlier), played) for group in groups)
                for group in groups:
                    group.require_played(played)
                if progress:
                    progress(played)
