"""Perturbed mirror descent: Algorithm 𝒜 of Lemma 6.

    for t = 1, …, T do
        Predict xₜ
        Observe ∇fₜ(xₜ)
        Update  xₜ₊₁ = rₜ + argmin over x in K of ∇fₜ(xₜ)·(x − xₜ) + D_R(x‖xₜ)/η,  with ‖rₜ‖₂ ≤ C

The lemma allows any such rₜ. Here it is a move of length C, followed by the Euclidean projection,
which can only shorten it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mirrorlab.algorithms.update import RuleUpdate, Update
from mirrorlab.arguments import Array, array, whole
from mirrorlab.domains.base import Domain
from mirrorlab.domains.projections.clip import Clip, Step
from mirrorlab.domains.projections.euclidean import euclidean
from mirrorlab.kernels.batch import Batch, Run, packs
from mirrorlab.kernels.simd import (
    inside,
    kernel,
    kernel_class,
    load,
    load_row,
    spread,
    store,
    total,
)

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

    def around(
        self, update: RuleUpdate, domain: Domain, start: Array, sizes: Array
    ) -> "PerturbedUpdate":
        """The update followed by a perturbation of each run."""
        direction = self.direction == "random", self.direction == "back", self.seed % 2**63
        return PerturbedUpdate(update, euclidean(domain), np.array(sizes), *direction, start)


@kernel_class
class PerturbedUpdate(Update, Step):
    mirror_descent: RuleUpdate
    projection: Clip
    sizes: Array
    is_random: bool
    goes_back: bool
    seed: int
    start: Array

    @kernel
    def execute(self, batch: Batch, t: int) -> None:
        self.mirror_descent.execute(batch, t)  # The argmin.
        if self.is_random:
            self.draw_signs(batch, t)
        # In stages, so that the processor overlaps the runs. With a size of 0 a run keeps its
        # state, which can hold more than its point.
        for index in range(batch.size()):
            if self.sizes[index] > 0.0:
                self.push(batch.run(index), self.sizes[index])
        for index in range(batch.size()):
            if self.sizes[index] > 0.0:
                self.projection.enforce_constraint(batch.run(index))
        dual = self.mirror_descent.projection.coordinates
        for index in range(batch.size()):
            run = batch.run(index)
            if self.sizes[index] > 0.0:
                for i in packs(run.dim):
                    store(run.state, i, dual.state(load(run.point, i)))

    @kernel
    def draw_signs(self, batch: Batch, t: int) -> None:
        """Put the same random signs in every run's `gradient`."""
        stream, dim = scramble(np.uint64(self.seed) + GOLDEN), batch.run(0).dim
        for i in range(dim):
            bits = scramble(stream + np.uint64(t * dim + i) * GOLDEN)
            for index in range(batch.size()):
                batch.run(index).gradient[i] = 1.0 if bits >> np.uint64(63) else -1.0

    @kernel
    def push(self, run: Run, size: float) -> None:
        """Move the run's point along its `gradient`, or back, and begin its projection."""
        squares, least = spread(0.0), 1e-150 + (size if self.goes_back else 0.0)
        for i in packs(run.dim):
            if self.goes_back:
                way = load_row(self.start, i, run.dim) - load(run.point, i)
                store(run.gradient, i, np.where(inside(i, run.dim), way, 0.0))
            squares += load(run.gradient, i) * load(run.gradient, i)
        length = np.maximum(np.sqrt(spread(total(squares))), least)
        for i in packs(run.dim):
            store(run.state, i, load(run.point, i) + size * (load(run.gradient, i) / length))
        self.projection.enforce_bounds(run, self)


@kernel
def scramble(key: np.uint64) -> np.uint64:
    """The SplitMix64 hash."""
    key = (key ^ (key >> np.uint64(30))) * FIRST_MIXER
    key = (key ^ (key >> np.uint64(27))) * SECOND_MIXER
    return key ^ (key >> np.uint64(31))
