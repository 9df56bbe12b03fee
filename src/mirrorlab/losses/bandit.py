"""Bandit feedback on the non-convex losses f∘q: one value a round, and no gradient."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mirrorlab.arguments import Array, array, positive
from mirrorlab.domains.base import Domain
from mirrorlab.domains.boxes import Box
from mirrorlab.geometry.base import Geometry
from mirrorlab.kernels.batch import Run
from mirrorlab.kernels.simd import LANES, kernel, largest, load, load_row, offset, spread, store
from mirrorlab.losses.base import BestFixed, Losses, Oracle


def sphere(random: np.random.Generator, rounds: int, dim: int) -> Array:
    """One uniformly random unit vector a round."""
    normal = random.standard_normal((rounds, dim))
    return normal / np.sqrt((normal * normal) @ np.ones((dim, 1)))


class BanditLosses(Losses):
    """At u, the learner pays f(q(u + δv)) and is told (d/δ)·f(q(u + δv))·v, for a unit vector v.

    For a uniform v this is, in the mean, the gradient of f∘q averaged over the ball of radius δ.
    So one-point OGD is `run("ogd", Euclidean(), bandit.shrunk, bandit, eta)`, whose points are u.
    Its regret is against the best point of the whole box.
    """

    def __init__(
        self, geometry: Geometry, box: Domain, losses: Losses, delta: float, directions: ArrayLike
    ) -> None:
        if not isinstance(box, Box):
            raise ValueError(f"bandit feedback needs a Box, got {box}")
        self.geometry, self.box, self.losses = geometry.on(*box.bounds), box, losses.for_domain(box)
        self.delta, self.directions = positive("delta", delta), array("directions", directions, 2)
        self.rounds, self.dim = losses.rounds, box.dim
        if self.directions.shape != (self.rounds, self.dim):
            raise ValueError(f"directions must be {self.rounds} rows of {self.dim} numbers")
        low, high = self.geometry.q_inverse(np.array(box.bounds))
        if 2 * self.delta > high - low:
            raise ValueError(f"delta must be at most {(high - low) / 2:g}, half the side in u")
        self.shrunk = Box(box.dim, low + self.delta, max(high - self.delta, low + self.delta))

    def shapes(self) -> dict[str, tuple[int, ...]]:
        return {"directions": (self.losses.rounds, self.box.dim)}

    def blocks(self) -> Iterator[Oracle]:
        earlier = 0
        for block in self.losses.blocks():
            directions = self.directions[earlier:]
            yield Probe(self.geometry, block, self.delta, directions, block.rounds, self.dim)
            earlier += block.rounds

    def best_fixed(self, domain: Domain, rounds: ArrayLike) -> BestFixed:
        best = self.losses.best_fixed(self.box, rounds)
        return best._replace(point=self.geometry.q_inverse(best.point))


@dataclass(eq=False)
class Probe(Oracle):
    """One block of `BanditLosses`."""

    geometry: Geometry
    losses: Oracle
    delta: float
    directions: Array
    rounds: int
    dim: int

    @kernel
    def observe(self, run: Run, t: int) -> float:
        direction, x = offset(self.directions, t * self.dim), run.scratch
        for i in range(0, self.dim, LANES):
            u = load(run.point, i) + self.delta * load_row(direction, i, self.dim)
            store(x, i, self.geometry.q(u))
        played = Run(
            run.dim,
            run.eta,
            run.state,
            x,
            run.gradient,
            run.memory,
            run.target,
            x,
            run.depth,
            run.extra,
            run.spacing,
            run.upcoming,
        )
        value = largest(self.losses.finish(spread(self.losses.observe(played, t))))
        for i in range(0, self.dim, LANES):
            store(run.gradient, i, self.dim / self.delta * value * load_row(direction, i, self.dim))
        return value

    def best_fixed(self, domain: Domain, rounds: ArrayLike) -> BestFixed:
        raise ValueError("a block of bandit losses has no comparator of its own")
