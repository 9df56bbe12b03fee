"""Steps a batch one round a call, by a compiled rule or a plain one."""

import numpy as np

from mirrorlab.algorithms.plain_update import PlainUpdate
from mirrorlab.algorithms.update import Update
from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain
from mirrorlab.kernels.batch import SCRATCH, Batch, packs
from mirrorlab.kernels.program import Program
from mirrorlab.kernels.simd import every, inside, kernel, kernel_class, load, store
from mirrorlab.learners.errors import refuse_round


@kernel_class
class CheckedUpdate:
    update: Update
    batch: Batch
    low: float
    high: float
    is_valid: Array

    @kernel
    def execute(self, t: int) -> None:
        self.update.execute(self.batch, t)
        is_valid = self.update.is_feasible(self.batch)
        for index in range(self.batch.runs):
            run = self.batch.run(index)
            for i in packs(run.dim):
                x = load(run.point, i)
                is_valid &= every((np.abs(x) < np.inf) | ~inside(i, run.dim))
                store(run.scratch, i, np.clip(x, self.low, self.high))
        self.is_valid[0] = is_valid


class Stepper:
    """Write a row of `gradients` for each run, call this, and read the rows of `points`."""

    def __init__(self, batch: Batch, update: Update, domain: Domain) -> None:
        self.batch, self.update, self.domain = batch, update, domain
        self.plain_runs = update.runs if isinstance(update, PlainUpdate) else []
        self.eta, self.gradients = batch.eta, batch.gradient[:, : batch.dim]
        self.points = batch.rows[SCRATCH, :, : batch.dim]
        """Within the domain's bounds, which rounding in q or the link may pass."""
        self.is_valid = np.zeros(1)
        self.program = Program(CheckedUpdate(update, batch, *domain.bounds, self.is_valid))

    def attempt(self, t: int = 1) -> bool:
        """Take the step after round t, and say whether all points are finite and in the domain."""
        for index, run in enumerate(self.plain_runs):
            run.step(self.eta.item(index))
        self.program(t)
        return bool(self.is_valid.item())

    def __call__(self, t: int = 1) -> None:
        if not self.attempt(t):
            refuse_round(self.domain, self.batch, t + 1)
