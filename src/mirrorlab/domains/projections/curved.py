"""The search where each coordinate needs a root of its own for every λ."""

import numpy as np

from mirrorlab.domains.projections.depth import FACTOR
from mirrorlab.domains.projections.search import ALL_STEPS, EXACT, Search
from mirrorlab.kernels.batch import Run, packs
from mirrorlab.kernels.simd import (
    Pack,
    clamp,
    every,
    inside,
    kernel,
    kernel_class,
    lanes,
    load,
    spread,
    store,
    total,
)

LINEAR = 1e-8
"""Over a relative step this small, x is linear in z to within rounding."""
NEARLY_FLAT = 1.1
"""For a smaller p, the normal p·x^(p−1) still counts where x itself underflows."""


@kernel_class
class CurvedSearch(Search):
    """Solves z + λ·n(z) = v by Newton's method inside a bracket. K′ is convex, so n rises."""

    steepest: float
    """The largest |n|, which is at a bound."""

    @kernel
    def first_multiplier(self, run: Run, overshoot: float) -> float:
        """No smaller λ brings every coordinate within its bound."""
        return max(overshoot, 0.0) / self.steepest

    @kernel
    def is_slack(self, run: Run) -> bool:
        """λ = 0 needs no derivatives. A curved constraint is never an equality."""
        sums = spread(0.0)
        for i in packs(run.dim):
            z = clamp(load(run.target, i), self.low, self.high)
            x = self.coordinates.point(z)
            store(run.state, i, z)
            store(run.point, i, x)
            sums += np.where(inside(i, run.dim), self.constraint.terms(np.abs(x))[0], 0.0)
        return total(sums) <= self.constraint.level

    @kernel
    def terms(
        self, run: Run, i: int, z: Pack, x: Pack, slope: Pack, speed: Pack
    ) -> tuple[Pack, Pack, Pack]:
        """c(|x|), c′(|x|) and c″(|x|)·slope·speed."""
        term, first, second = self.constraint.terms(np.abs(x))
        return term, first, second * slope * speed

    @kernel
    def solve(self, run: Run, i: int, multiplier: float, change: float) -> tuple[Pack, Pack]:
        v = load(run.target, i)
        sign, low, high = self.limits(v)
        # `scratch` holds −dz/dλ from the last λ.
        z = v if change != change else load(run.state, i) - change * load(run.scratch, i)
        left, right = spread(-np.inf), spread(np.inf)
        attempt = 0
        while True:
            z = clamp(z, low, high)
            x = self.coordinates.point(z)
            slope, speed, speed_slope = self.coordinates.rates(z, x)
            term, first, bend = self.terms(run, i, z, x, slope, speed)
            normal = sign * first * speed
            give = 1.0 / (1.0 + multiplier * (bend + sign * first * speed_slope))
            residual = (z - v) + multiplier * normal
            held = ((z <= low) & ~(residual < 0.0)) | ((z >= high) & ~(residual > 0.0))
            stuck = (
                held | (np.abs(residual) <= EXACT * np.abs(v)) | (right - left <= EXACT * np.abs(z))
            )
            fall = np.where(stuck, 0.0, residual * give)
            done = stuck | (np.abs(fall * slope) < LINEAR * np.abs(x)) | (lanes(i) >= run.dim)
            attempt += 1
            if every(done) or attempt == ALL_STEPS:
                break
            left, right = np.where(residual < 0.0, z, left), np.where(residual > 0.0, z, right)
            middle = 0.5 * (np.maximum(left, low) + np.minimum(right, high))
            z = np.where(done | ((z - fall > left) & (z - fall < right)), z - fall, middle)
        fall = clamp(fall, z - high, np.where(held, 0.0, z - low))
        drift = np.where(held & (sign * residual > 0.0), 0.0, normal * give)
        store(run.state, i, z - fall)
        store(run.point, i, x - fall * slope)
        store(run.scratch, i, drift)
        rise = sign * first * slope
        return term - rise * fall, rise * drift


@kernel_class
class LogarithmicSearch(CurvedSearch):
    """For the entropy, whose states give log x at any depth, and whose slope·speed is x."""

    is_dual: bool

    @kernel
    def terms(
        self, run: Run, i: int, z: Pack, x: Pack, slope: Pack, speed: Pack
    ) -> tuple[Pack, Pack, Pack]:
        p, lost = self.constraint.p, load(run.depth, i) * np.log(FACTOR)
        log_x = z - 1.0 if self.is_dual else 2.0 * (np.log(0.5 * z) - lost)
        lowered = np.exp((p - 1.0) * log_x)
        return lowered * x, p * lowered, (p - 1.0) * p * lowered
