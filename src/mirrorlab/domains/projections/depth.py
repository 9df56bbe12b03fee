"""Follows a parameter u that decays towards an end of its range at which q′ = 0.

Each step there multiplies the distance w from the end by about 1 − ηg·q″. Floats would soon lose w,
and the coordinate would come back at the wrong time, or never. So w is kept large enough, and the
run's `depth` counts the factors by which it is too large. The point x shows none of that.

For the entropy the steps are linear in w and the factors are powers of two, so this is exact. For
any other geometry or rule, a coordinate that comes back from a depth is an error.
"""

from dataclasses import replace

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.domains.projections.clip import Clip
from mirrorlab.geometry.base import Geometry
from mirrorlab.geometry.coordinates import ParameterCoordinates
from mirrorlab.geometry.entropy import Entropy
from mirrorlab.kernels.batch import Batch, Run, packs
from mirrorlab.kernels.simd import Pack, every, kernel, kernel_class, load, store

LEAST, FACTOR = 2.0**-930, 2.0**120
"""The least w at the end u = 0, and the factor of one level of depth."""
RESOLVED, VISIBLE = 2.0**-33, 2.0**-18
"""Relative to any other end: the least w that a small step moves, and a w that x begins to show."""
LEAP = 2.0**-60
"""A deep w that is suddenly this large has had something added, and has forgotten its depth."""
PERIOD, MARGIN = 8, 2.0**504
"""Runs are looked at every so many rounds, until some w is within this factor of the least. A step
and its rescaling divide w by at most 2⁶³, short of making it 0."""


@kernel
def levelled(w: Pack, depth: Pack, least: float, factor: float) -> tuple[Pack, Pack]:
    """The same w·factor^(−depth), with w ≥ least, and w ≤ least·factor² unless the depth is 0."""
    while True:
        sinks, rises = (w > 0.0) & (w < least), (w > least * factor * factor) & (depth > 0.0)
        if every(~(sinks | rises)):
            return w, np.where(w > 0.0, depth, 0.0)
        w = np.where(sinks, w * factor, np.where(rises, w * (1.0 / factor), w))
        depth = np.where(sinks, depth + 1.0, np.where(rises, depth - 1.0, depth))


@kernel_class
class NoDepth:
    """For a state that has no such end."""

    def fresh(self) -> "NoDepth":
        """The same, for another batch."""
        return self

    @kernel
    def follow(self, batch: Batch, t: int) -> None:
        pass


@kernel_class
class Depth(NoDepth):
    """Keeps the depth at one end. It is positive at a lower end, and negative at an upper one."""

    other_end: NoDepth
    geometry: Geometry
    end: float
    way: float
    """+1 at a lower end, and −1 at an upper one."""
    least: float
    factor: float
    leap: float
    may_add: bool
    """Whether a leap is right, as it is if the rule may add to w, and w was negligible."""
    is_exact: bool
    is_close: Array
    """Whether some w is so small that every round must be looked at."""

    def fresh(self) -> "Depth":
        return replace(self, other_end=self.other_end.fresh(), is_close=np.ones(1))

    @kernel
    def follow(self, batch: Batch, t: int) -> None:
        """After the step and the projection of round t."""
        self.other_end.follow(batch, t)
        if t % PERIOD and not self.is_close[0]:
            return
        close, is_far = self.least * MARGIN, True
        for index in range(batch.size()):
            run = batch.run(index)
            for i in packs(run.dim):
                w, depth = self.way * (load(run.state, i) - self.end), self.way * load(run.depth, i)
                is_small = (w > 0.0) & (w < close)
                if not every(~(is_small | (depth > 0.0))):
                    is_far = False
                    self.level(run, i, w, depth)
        self.is_close[0] = not is_far

    @kernel
    def level(self, run: Run, i: int, w: Pack, before: Pack) -> None:
        has_leapt = (before > 0.0) & (w > self.leap)
        moved, depth = levelled(w, np.where(has_leapt, 0.0, before), self.least, self.factor)
        if every((depth == before) | (before < 0.0)):
            return
        is_back = (before > 0.0) & (depth == 0.0) & (w > 0.0)
        is_lost = is_back & ~((has_leapt & self.may_add) | (~has_leapt & self.is_exact))
        u = np.where(is_lost, np.nan, self.end + self.way * moved)
        stays = (moved == w) & ~is_lost
        store(run.state, i, np.where(stays, load(run.state, i), u))
        store(run.point, i, np.where(stays, load(run.point, i), self.geometry.q(u)))
        depth = np.where(is_lost, np.inf, np.where(before < 0.0, before, depth))
        store(run.depth, i, self.way * depth)


@np.errstate(all="ignore")
def depths(onto: Clip, shift: float, is_built_in: bool) -> NoDepth:
    """A depth at each of the projection's bounds at which q′ = 0. The rule sees u + shift."""
    found, geometry = NoDepth(), onto.coordinates.geometry
    if not isinstance(onto.coordinates, ParameterCoordinates) or onto.low == onto.high:
        return found
    is_exact = is_built_in and type(geometry) is Entropy
    for end, way in (onto.low, 1.0), (onto.high, -1.0):
        size = max(abs(end), abs(end + shift))
        if np.isfinite(end) and (least := least_distance(geometry, end, way, size)):
            room = np.log2((VISIBLE * size or LEAP) / least) // 3
            factor = min(FACTOR, 2.0 ** max(float(room), 3))
            leap = least * factor**3 if size else max(LEAP, least * factor**2 / VISIBLE)
            flags = not (is_built_in or size), is_exact, np.ones(1)
            found = Depth(found, geometry, end, way, least, factor, leap, *flags)
    return found


def least_distance(geometry: Geometry, end: float, way: float, size: float) -> float | None:
    """The least w at which steps are still right, or None unless q′ is 0 at this end."""

    def slopes(w: Array) -> Array:
        return geometry.slope(end + way * w, geometry.q(end + way * w))

    ladder = np.array([RESOLVED * size]) if size else LEAST * 2.0 ** np.arange(0, 780, 30)
    at_end, *near = slopes(np.append(0.0, ladder * (1.0 if size else 2.0**-40)))
    # The slope must not underflow either, as one that is worked out from x can.
    if not len(usable := ladder[np.greater(near, max(2 * at_end, 1e-300))]):
        return None
    # A table's last piece takes q′ for linear in w. That is wrong if it is another power before.
    x = geometry.q(np.array(end))
    tabulated = abs(float(geometry.q_inverse(x + way * (2e-30 + 2e-13 * abs(x)))) - end)
    both = np.array([usable[0], tabulated])
    powers = np.log2(slopes(2 * both) / slopes(both))
    return float(both.max() if np.ptp(powers) > 1e-4 else usable[0])
