"""The game between a learner and the losses, and the potential that accounts for its regret."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from mirrorlab.algorithms.catalogue import RULES
from mirrorlab.algorithms.rule import Rule
from mirrorlab.arguments import Array, positive, whole
from mirrorlab.domains.base import Domain
from mirrorlab.domains.boxes import Box
from mirrorlab.domains.projections.euclidean import project
from mirrorlab.domains.projections.unprojected import NoProjection
from mirrorlab.geometry.base import Geometry, Map
from mirrorlab.kernels.simd import is_kernel
from mirrorlab.learners.online import run
from mirrorlab.learners.setup import Setup
from mirrorlab.learners.single_step import step
from mirrorlab.learners.step_sizes import Schedule, evaluate
from mirrorlab.losses.base import Losses
from mirrorlab.worst_regret.enclosure import Enclosure, enclosure
from mirrorlab.worst_regret.relaxation import is_box

MARGIN = 1e-12
"""An end of the range that q only tends to is approached within this share of the domain."""


@dataclass(frozen=True, eq=False)
class Game:
    """T rounds of linear losses with ‖gₜ‖∞ ≤ `gradient_bound`. Points lie along the last axis."""

    algorithm: str | Rule
    geometry: Map
    domain: Domain
    eta: float
    """The step size, or the mean of a schedule."""
    rounds: int
    gradient_bound: float
    start: Array
    schedule: Schedule | None = None

    @classmethod
    def of(
        cls,
        algorithm: str | Rule,
        geometry: Map,
        domain: Domain,
        eta: float | Schedule,
        rounds: int,
        gradient_bound: float = 1.0,
        start: ArrayLike | None = None,
    ) -> "Game":
        """The game, or an error that says why its worst case is not found here."""
        setup, rounds = Setup(algorithm, geometry, domain), whole("rounds", rounds)
        if not np.isfinite(setup.domain.bounds).all():
            raise ValueError(f"the worst case needs a bounded domain: on {domain} it is infinite")
        rest = rounds, positive("gradient_bound", gradient_bound), setup.start(start)
        if not callable(eta):
            return cls(algorithm, geometry, setup.domain, positive("eta", eta), *rest)
        mean = evaluate(eta, np.linspace(1, rounds, 1000).round(), horizon=rounds).mean()
        return cls(algorithm, geometry, setup.domain, float(mean or 1), *rest, eta)

    @cached_property
    def setup(self) -> Setup:
        return Setup(self.algorithm, self.geometry, self.domain)

    @cached_property
    def local(self) -> Geometry:
        """The geometry as the learner evaluates it on this domain."""
        assert isinstance(self.geometry, Geometry)
        return self.geometry.on(*self.domain.bounds)

    @cached_property
    def enclosure(self) -> Enclosure:
        assert isinstance(self.geometry, Geometry)
        return enclosure(self.geometry, *self.domain.bounds)

    @cached_property
    def playable(self) -> tuple[float, float]:
        """The bounds of a coordinate from which the learner can step."""
        ends = np.array(self.domain.bounds)
        with np.errstate(divide="ignore"):
            is_open = ~np.isfinite(self.local.q_inverse(ends))
        low, high = ends + is_open * MARGIN * (ends[::-1] - ends)
        return float(low), float(high)

    @property
    def name(self) -> str | None:
        """The name of a built-in algorithm, however it was given."""
        same = (name for name, rule in RULES.items() if type(rule) is type(self.algorithm))
        return self.algorithm if isinstance(self.algorithm, str) else next(same, None)

    @property
    def is_box(self) -> bool:
        return is_box(self.domain)

    @property
    def is_projected(self) -> bool:
        """Whether the learner has a state for each coordinate, which it projects."""
        return not isinstance(self.setup.projection, NoProjection)

    @property
    def is_separable(self) -> bool:
        """Whether no coordinate affects another. A rule in NumPy may let them, even on a box."""
        return self.is_box and self.is_projected and is_kernel(type(self.setup.rule).step)

    @property
    def is_memoryless(self) -> bool:
        """Whether the next point depends on x and g alone."""
        return self.setup.memoryless and not self.schedule

    @property
    def is_tabular(self) -> bool:
        """Whether it is memoryless and compiled, so that its steps can fill a table."""
        return self.is_memoryless and not self.setup.is_plain

    @property
    def step_sizes(self) -> Array:
        t = np.arange(1.0, self.rounds + 1)
        return evaluate(self.schedule or (lambda _: self.eta), t, horizon=self.rounds)

    @property
    def is_point(self) -> bool:
        return np.ptp(self.domain.bounds) == 0

    def coordinate(self, start: float) -> "Game":
        """The game of one coordinate of a box, which is independent of the others."""
        return replace(self, domain=Box(1, *self.domain.bounds), start=np.array([start]))

    def step(self, x: Array, gradient: Array) -> Array:
        x, gradient = np.broadcast_arrays(x.clip(*self.playable), gradient)
        # On a box, many points step fastest as the coordinates of one.
        domain = self.domain if self.domain.constraint else Box(x.size, *self.domain.bounds)
        rows = x.reshape(-1, domain.dim), gradient.reshape(-1, domain.dim)
        return step(self.algorithm, self.geometry, domain, *rows, self.eta).reshape(x.shape)

    def potential(self, comparator: Array, x: Array) -> Array:
        """D_R(c‖x)/η."""
        return self.local.divergence(comparator, x) / self.eta

    def excess(self, comparator: Array, x: Array, gradient: Array, after: Array) -> Array:
        """A round's regret against c, plus the rise of the potential: the part that never cancels.

        It is −∞ where the potential is infinite before the step, since no round leads there
        without an infinite excess of its own.
        """
        before = self.potential(comparator, x)
        with np.errstate(invalid="ignore"):
            rise = self.potential(comparator, after) - before
        return np.where(before < np.inf, (gradient * (x - comparator)).sum(axis=-1) + rise, -np.inf)

    def play(self, losses: Losses) -> tuple[float, Array]:
        """The regret on these losses, and their best fixed point."""
        problem = self.algorithm, self.geometry, self.domain, losses, self.schedule or self.eta
        result = run(*problem, start=self.start, record=[self.rounds])
        return float(result.regret[-1]), result.best_fixed_point.values

    def regret(self, losses: Losses) -> float:
        """It is −∞ for a run that is refused, as one is that leaves its domain."""
        try:
            return self.play(losses)[0]
        except ValueError:
            return -np.inf

    @np.errstate(all="ignore")
    def regrets(self, sequences: Array) -> Array:
        """The `regret` on each of many sequences, from runs that advance side by side."""
        runs, totals = (
            self.setup.stepper(np.ones(len(sequences)), self.start),
            sequences.sum(axis=1),
        )
        regrets = (
            (self.start * sequences[:, 0]) - self.domain.linear_minimizer(totals) * totals
        ).sum(axis=-1)
        for t, eta in enumerate(self.step_sizes[:-1], start=1):
            runs.eta[:], runs.gradients[:] = eta, sequences[:, t - 1]
            if not runs.attempt(t):
                x = runs.batch.point[:, : self.domain.dim]
                is_inside = np.isclose(project(self.domain, np.nan_to_num(x)), x, 1e-9, 1e-12)
                regrets[~is_inside.all(axis=-1)] = np.nan
            regrets += np.einsum("ij,ij->i", sequences[:, t], runs.points)
        return np.where(np.isnan(regrets), -np.inf, regrets)
