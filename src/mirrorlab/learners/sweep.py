"""Feeds the round loop with blocks of losses, for groups of runs on several threads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from mirrorlab.algorithms.update import Update
from mirrorlab.domains.base import Domain
from mirrorlab.kernels.arrangements import arranged
from mirrorlab.kernels.batch import Batch
from mirrorlab.kernels.program import Program
from mirrorlab.kernels.simd import LANES
from mirrorlab.kernels.structs import Flattener
from mirrorlab.learners.driver import drive
from mirrorlab.learners.errors import refuse_round, whole_blocks
from mirrorlab.learners.loop import Loop
from mirrorlab.learners.records import Records
from mirrorlab.learners.step_sizes import StepSizes
from mirrorlab.learners.threads import Job, Progress, Team, thread_limit
from mirrorlab.losses.base import Losses, Oracle
from mirrorlab.losses.function import FunctionLosses

WORK_PER_TURN = 2**22
"""Coordinates × rounds between returns to Python, which reports progress and hears Ctrl-C."""
WORK_PER_THREAD = 2**19
"""With less than this to do, a thread costs more than it saves."""
RECORD_SPACING = 20
"""The fewest rounds for each record at which runs are interleaved. A record takes them apart."""


@dataclass(frozen=True)
class Runs:
    """One run for each of `sizes`."""

    begin: Callable[[slice], tuple[Batch, Update]]
    """Some of the runs at their start, and what steps them."""
    sizes: StepSizes
    domain: Domain
    is_plain: bool = False

    def groups(self, records: Records, threads: int) -> list[Loop]:
        """The fewest loops that the threads can share equally. The last is the largest."""
        runs = len(self.sizes.first)
        count = min(runs, threads * -(-runs // (threads * LANES)))
        parts = [slice(runs * i // count, runs * (i + 1) // count) for i in range(count)]
        return [Loop(*self.begin(p), self.sizes.of_runs(p), records.of_runs(p)) for p in parts]

    def play(
        self,
        losses: Losses,
        records: Records,
        progress: Progress | None = None,
        other_jobs: Sequence[Job] = (),
    ) -> None:
        """Fill `records`. The compiled loop shares its threads with the `other_jobs`."""
        if self.is_plain or isinstance(losses, FunctionLosses):
            return drive(self.groups(records, threads=1), self.domain, losses, progress)
        runs, reported = len(self.sizes.first), 0
        work = runs * max(losses.dim, LANES) * losses.rounds
        threads = max(1, min(thread_limit(), runs + len(other_jobs), work // WORK_PER_THREAD))
        groups, others = self.groups(records, threads), iter(other_jobs)
        is_sparse = RECORD_SPACING * records.count < losses.rounds
        interleaves = is_sparse and groups[-1].batch.runs > 1 and groups[-1].update.can_interleave()
        failures: list[int] = []

        def turns(group: Loop, block: Oracle, flatten: Flattener) -> Job:
            """Play the block, but not past `failures`: the rounds at which any group failed."""
            batch = arranged(group.batch, work, interleaves and block.can_interleave())
            loop = Program(replace(group, batch=batch, losses=block, earlier=group.played), flatten)
            turn = max(1, WORK_PER_TURN // (batch.runs * max(batch.dim, LANES)))
            end = group.played + block.rounds
            while group.played < (end := min([end, *failures])):
                scheduled = group.sizes.prepare(group.played, losses.rounds)
                loop(last := min(group.played + turn, scheduled, end))
                if group.played < last:
                    failures.append(group.played + 1)
                    return
                yield

        def report() -> None:
            nonlocal reported
            if progress and (played := min(group.played for group in groups)) > reported:
                progress(reported := played)

        with Team(threads) as team:
            for block in whole_blocks(losses):
                flatten = Flattener()
                team.share([*others, *(turns(group, block, flatten) for group in groups)], report)
                if failures:
                    earliest = min(groups, key=attrgetter("played"))
                    refuse_round(self.domain, earliest.batch, min(failures), earliest.settled)
                report()
