"""Lemma 6's algorithm: mirror descent whose every point is moved by at most C."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mirrorlab.arguments import Array, array, whole
from mirrorlab.domains.projections.update import Update
from mirrorlab.geometry.euclidean import Euclidean
from mirrorlab.kernels.batch import Batch, Run, padded
from mirrorlab.kernels.program import Program
from mirrorlab.kernels.simd import LANES, kernel, lanes, load, spread, store, total
from mirrorlab.learners.learner import Learner

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
FIRST_MIXER, SECOND_MIXER = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@dataclass(frozen=True)
class Perturbation:
    """After each step, move a distance `size` and return to the nearest point of K.

    So ‖rₜ‖₂ ≤ size, and the point stays feasible. The direction is "random", a vector of seeded
    signs; "uphill", along the round's gradient; or "back", towards the start and never past it.
    A list of sizes goes with as many step sizes.
    """

    size: ArrayLike
    direction: str = "uphill"
    seed: int = 0

    def sizes(self, eta: Array) -> Array:
        """C for each step size."""
        size = array("perturbation size", self.size, ndim=(0, 1))
        if size.min() < 0 or size.shape not in ((), eta.shape):
            raise ValueError(
                f"perturbation size must be one number ≥ 0, or one for each eta: {size}"
            )
        return np.broadcast_to(size, eta.shape).ravel()

    def __post_init__(self) -> None:
        if self.direction not in ("random", "uphill", "back"):
            raise ValueError(
                f'direction must be "random", "uphill" or "back", got {self.direction!r}'
            )
        object.__setattr__(self, "seed", whole("seed", self.seed, least=0))

    def around(self, learner: Learner, batch: Batch, update: Program, sizes: Array) -> Program:
        """The update followed by the perturbation, which is a Euclidean step of length C."""
        plain = Learner("omd", Euclidean(), learner.domain)
        _, nudge = plain.update(sizes, batch.point[:, : batch.dim])
        aim = self.direction == "random", self.direction == "back", self.seed % 2**63
        start = padded(batch.point[0])
        return Program(PerturbedUpdate(update.instance, nudge.instance, *aim, start))


@kernel
def scramble(key: np.uint64) -> np.uint64:
    """The SplitMix64 hash."""
    key = (key ^ (key >> np.uint64(30))) * FIRST_MIXER
    key = (key ^ (key >> np.uint64(27))) * SECOND_MIXER
    return key ^ (key >> np.uint64(31))


@dataclass(frozen=True)
class PerturbedUpdate:
    update: Update
    nudge: Update
    is_random: bool
    goes_back: bool
    seed: int
    start: Array

    @kernel
    def execute(self, t: int) -> None:
        batch, nudged = self.update.batch, self.nudge.batch
        self.update.execute(t)
        for index in range(batch.runs):
            self.aim(batch.run(index), nudged.run(index), t)
        self.nudge.execute(t)
        for index in range(batch.runs):
            run, moved = batch.run(index), nudged.run(index)
            if moved.eta > 0.0:  # Otherwise keep the state, which can hold more than its point.
                for i in range(0, run.dim, LANES):
                    x = load(moved.point, i)
                    store(run.point, i, x)
                    store(run.state, i, self.update.projection.chart.state(x))

    @kernel
    def aim(self, run: Run, nudged: Run, t: int) -> None:
        """Put `nudged` at the run's point, with the unit gradient that steps in the direction."""
        if self.is_random:
            stream = scramble(np.uint64(self.seed) + GOLDEN)
            for i in range(run.dim):
                bits = scramble(stream + np.uint64(t * run.dim + i) * GOLDEN)
                run.gradient[i] = 1.0 if bits >> np.uint64(63) else -1.0
        least = 1e-150
        if self.goes_back:
            least += nudged.eta
            for i in range(0, run.dim, LANES):
                way = load(self.start, i) - load(run.point, i)
                store(run.gradient, i, np.where(lanes(i) < run.dim, way, 0.0))
        squares = spread(0.0)
        for i in range(0, run.dim, LANES):
            squares += load(run.gradient, i) * load(run.gradient, i)
        length = np.maximum(np.sqrt(spread(total(squares))), least)
        for i in range(0, run.dim, LANES):
            store(nudged.state, i, load(run.point, i))
            store(nudged.gradient, i, -load(run.gradient, i) / length)
