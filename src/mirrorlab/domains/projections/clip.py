"""The projection onto a box, from which the others derive."""

from mirrorlab.geometry.coordinates import Coordinates
from mirrorlab.kernels.batch import Batch, Run, packs
from mirrorlab.kernels.simd import (
    LANES,
    Pack,
    clamp,
    interleaves,
    kernel,
    kernel_class,
    load,
    store,
)

STRIP = 16 * LANES
"""So many numbers take both passes while they are in the nearest cache."""


@kernel_class
class Step:
    """What is to be projected. It is asked pack by pack, so step and projection share one pass."""

    @kernel
    def unprojected(self, run: Run, i: int) -> Pack:
        """The pack of states at i. This step was taken beforehand, and left in the state."""
        return load(run.state, i)


@kernel_class
class Clip:
    """Keeps each state in [low, high], so a step beyond the link's range lands on a bound.

    A projection is `enforce_bounds` and then `enforce_constraint`. Together they write the run's
    state and point.
    """

    coordinates: Coordinates
    low: float
    high: float

    @interleaves
    @kernel
    def enforce_bounds(self, run: Run, step: Step) -> None:
        """Take the step, and do what each coordinate can do alone."""
        for i in packs(run.dim):
            z = clamp(step.unprojected(run, i), self.low, self.high)
            store(run.state, i, z)
            store(run.point, i, self.coordinates.point(z))

    @interleaves
    @kernel
    def enforce_constraint(self, run: Run) -> None:
        """Enforce the constraint across the coordinates, if there is one."""

    @kernel
    def is_feasible(self, batch: Batch) -> bool:
        """Whether every run's point is in K."""
        return True


class TwoPassClip(Clip):
    """For a slow point. The processor overlaps more packs if their chains are cut in two."""

    @interleaves
    @kernel
    def enforce_bounds(self, run: Run, step: Step) -> None:
        end = packs(run.dim).stop
        for first in range(0, end, STRIP):
            strip = range(first, min(first + STRIP, end), LANES)
            for i in strip:
                store(run.state, i, clamp(step.unprojected(run, i), self.low, self.high))
            for i in strip:
                store(run.point, i, self.coordinates.point(load(run.state, i)))
