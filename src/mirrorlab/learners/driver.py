"""The round loop in Python, for runs whose loss or rule is not compiled.

The compiled loop still observes and records, one round a call, and a `Stepper` does the rest.
"""

from dataclasses import dataclass, replace
from time import monotonic

import numpy as np
from numpy.typing import ArrayLike

from mirrorlab.algorithms.update import Update
from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain
from mirrorlab.kernels.batch import MEMORY, POINT, Run
from mirrorlab.kernels.program import Program
from mirrorlab.kernels.simd import kernel
from mirrorlab.learners.errors import refuse_round, whole_blocks
from mirrorlab.learners.loop import Loop
from mirrorlab.learners.stepper import Stepper
from mirrorlab.learners.threads import SECONDS_PER_REPORT, Progress
from mirrorlab.losses.base import BestFixed, Losses, Oracle
from mirrorlab.losses.function import FunctionLosses


@dataclass(eq=False)
class Reported(Oracle):
    """Losses that Python has evaluated. The value is the first number of a run's memory."""

    rounds: int
    dim: int

    @kernel
    def observe(self, run: Run, t: int) -> float:
        return run.memory[0]

    def best_fixed(self, domain: Domain, rounds: ArrayLike) -> BestFixed:
        raise NotImplementedError


def loss_rows(group: Loop) -> list[tuple[Array, ...]]:
    """The point, the gradient and the memory of each run."""
    return list(zip(*group.batch.rows[POINT : MEMORY + 1, :, : group.batch.dim], strict=True))


def drive(groups: list[Loop], domain: Domain, losses: Losses, progress: Progress | None) -> None:
    """Fill the groups' records. In each round, every run takes its turn."""
    function = losses.at if isinstance(losses, FunctionLosses) else None
    blocks = [Reported(losses.rounds, losses.dim)] if function else whole_blocks(losses)
    steppers = [Stepper(group.batch, group.update, domain) for group in groups]
    marks, scheduled, reported = set(groups[0].records.marks.tolist()), 0, monotonic()
    for block in blocks:
        played = groups[0].played
        loops = [Program(replace(g, update=Update(), losses=block, earlier=played)) for g in groups]
        turns = list(zip(groups, loops, steppers, map(loss_rows, groups), strict=True))
        for t in range(played + 1, played + block.rounds + 1):
            if t > scheduled:
                scheduled = min(group.sizes.prepare(t - 1, losses.rounds) for group in groups)
            for group, loop, stepper, own in turns:
                if function:
                    for x, gradient, memory in own:
                        memory[0], gradient[:] = function(x, t)
                loop(t)
                if group.position.item(0) < t:
                    refuse_round(domain, group.batch, t, group.settled)
                if t in marks:
                    for named, run in zip(group.records.named, stepper.plain_runs, strict=False):
                        named.append({name: np.array(v) for name, v in run.named().items()})
                if t < losses.rounds:
                    stepper(t)
            if progress and (t == losses.rounds or monotonic() > reported + SECONDS_PER_REPORT):
                progress(t)
                reported = monotonic()
