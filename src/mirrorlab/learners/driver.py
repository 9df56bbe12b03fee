"""The round loop in Python, for runs whose loss or update cannot be compiled.

It plays the same `Batch` and fills the same `Records` as the compiled loop, so either half of a
round may still be a compiled program.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from time import monotonic
from typing import Protocol

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.kernels.batch import Batch
from mirrorlab.kernels.program import Program
from mirrorlab.kernels.simd import kernel, largest, spread
from mirrorlab.learners.errors import require_finite, whole_blocks
from mirrorlab.learners.loop import Records
from mirrorlab.learners.step_sizes import StepSizes
from mirrorlab.learners.threads import SECONDS_PER_REPORT
from mirrorlab.losses.base import Losses, Oracle
from mirrorlab.losses.function import FunctionLosses

Stepper = Callable[[int], None]
"""Moves a batch's points against its gradients, after the round that it is told."""


class NumPyRule(Protocol):
    """An algorithm whose step couples the coordinates. The first axis holds the runs."""

    def state(self, x: Array) -> Array:
        """The state that plays x."""

    def step(self, state: Array, g: Array, eta: Array, /) -> tuple[Array, Array]:
        """The next state, and the point that it plays."""


def numpy_update(
    rule: NumPyRule, eta: Array, x: Array, shape: tuple[int, ...]
) -> tuple[Batch, Stepper]:
    """A run from x for each step size, and what steps them. A point has this shape."""
    rows = x.reshape(-1, np.prod(shape))
    batch = Batch.of(eta, rule.state(x).reshape(rows.shape), rows)
    state, point, gradient = (
        part[:, : batch.dim].reshape(-1, *shape, copy=False)
        for part in (batch.state, batch.point, batch.gradient)
    )
    size = batch.eta.reshape(-1, *[1] * len(shape))

    def update(_: int) -> None:
        state[:], point[:] = rule.step(state, gradient, size)

    return batch, update


@dataclass(frozen=True)
class Evaluate:
    """One round of compiled losses, for a batch of any size."""

    losses: Oracle
    batch: Batch
    values: Array

    @kernel
    def execute(self, t: int) -> None:
        for index in range(self.batch.runs):
            value = self.losses.observe(self.batch.run(index), t)
            self.values[index] = largest(self.losses.finish(spread(value)))


def observations(losses: Losses, batch: Batch) -> Iterator[Array]:
    """Each round's loss at every run's point. The gradients are left in the batch."""
    values, dim = np.zeros(batch.runs), batch.dim
    if isinstance(losses, FunctionLosses):
        for t in range(1, losses.rounds + 1):
            for run in range(batch.runs):
                values[run], batch.gradient[run, :dim] = losses.at(batch.point[run, :dim], t)
            yield values
        return
    for block in whole_blocks(losses):
        evaluate = Program(Evaluate(block, batch, values))
        for row in range(block.rounds):
            evaluate(row)
            yield values


def drive(
    batch: Batch,
    update: Stepper,
    losses: Losses,
    records: Records,
    progress: Callable[[int], object] | None = None,
    sizes: StepSizes | None = None,
    require_inside: Callable[[Batch, int], None] | None = None,
) -> None:
    """Fill `records`: in each round observe the loss, record, and update."""
    x, cumulative = batch.point[:, : batch.dim], np.zeros(batch.runs)
    sizes, mark, reported = sizes or StepSizes(batch.eta), 0, monotonic()
    for t, values in enumerate(observations(losses, batch), start=1):
        cumulative += values
        require_finite(cumulative, batch, t)
        if t == records.marks[mark]:
            kept = batch.rows[records.places.astype(int), :, : batch.dim].swapaxes(0, 1)
            records.cumulative_loss[:, mark], records.vectors[:, :, mark] = cumulative, kept
            records.x[:, mark] = x.clip(records.low, records.high)
            mark += 1
        sizes.prepare(t - 1, losses.rounds)
        if t < losses.rounds:
            sizes.apply(batch.eta, batch.runs, t)
            update(t)
            require_finite(x, batch, t + 1)
            if require_inside:
                require_inside(batch, t + 1)
        if progress and (t == losses.rounds or monotonic() > reported + SECONDS_PER_REPORT):
            progress(t)
            reported = monotonic()
