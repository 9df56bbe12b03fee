"""Both sides of Theorem D, for the tempered geometry on [0, 1], played from x = ½.

Gradients lie in [−1, 1]. OGD keeps to [ε, 1] for a floor ε, but is judged against all of [0, 1].
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.claims.measures.cycles import Cyclic
from mirrorlab.domains.boxes import Box
from mirrorlab.geometry.tempered import Tempered
from mirrorlab.learners.online import run
from mirrorlab.losses.linear import LinearLosses

START = 0.5
MULTIPLES = np.geomspace(0.01, 10, 301)
"""Of the floor and the step size that balance the bound's exponents: where its least is sought."""


def exponent(tau: float) -> float:
    """The α in OGD's least worst regret, Θ(T^α)."""
    return (2 - tau) / (3 - tau)


def column(*gradients: float, times: int = 1) -> Array:
    return np.tile(gradients, times)[:, None]


@dataclass(frozen=True)
class TemperedGame:
    tau: float
    rounds: int

    @property
    def geometry(self) -> Tempered:
        return Tempered(self.tau)

    def divergence(self, comparator: Array | float) -> Array:
        return self.geometry.divergence(np.asarray(comparator)[..., None], [START])

    def omd_eta(self) -> float:
        """The step size that minimizes mirror descent's bound."""
        return float(np.sqrt(2 * self.divergence(0.0) / self.rounds))

    def omd_bound(self, eta: float) -> float:
        """The textbook bound, for R″ ≥ 1. Of the two ends, 0 is the further from the start."""
        return float(self.divergence(0.0) / eta + eta * self.rounds / 2)

    def ogd_bound(self, floor: Array | float, eta: Array | float) -> Array:
        """Theorem B, with B(v, u) ≤ ½·(v − u)²·max Φ″. It needs s = η·ε^(τ−1) < 1."""
        tau, room = self.tau, 1 - eta * floor ** (self.tau - 1)

        def against(comparator: Array | float) -> Array:
            # κ falls and then rises with x, so it is largest at an end.
            at_floor, at_top = (
                (1 - tau / 2) * x**tau + tau * comparator * x ** (tau - 1) / (2 * room)
                for x in (floor, 1.0)
            )
            kappa = np.maximum(at_floor, at_top)
            return self.divergence(comparator) / eta + eta * self.rounds * kappa / 2

        with np.errstate(divide="ignore"):
            bound = np.maximum(against(1.0), against(floor) + floor * self.rounds)
        return np.where(room > 0, bound, np.inf)

    def ogd_tuning(self) -> tuple[float, float]:
        """The floor and the step size with the least `ogd_bound`."""
        power = self.rounds ** exponent(self.tau)
        floors, etas = MULTIPLES * power / self.rounds, MULTIPLES / power
        bounds = self.ogd_bound(floors[floors < START, None], etas)
        row, place = np.unravel_index(bounds.argmin(), bounds.shape)
        return float(floors[row]), float(etas[place])

    def walk(self, origin: float, end: float, eta: float) -> Array:
        """The gradients that take OMD from one point to another. They take OGD down no slower."""
        distance = (origin ** (1 - self.tau) - end ** (1 - self.tau)) / (1 - self.tau)
        return column(np.sign(distance), times=int(min(np.ceil(abs(distance) / eta), self.rounds)))

    def bounce(self, floor: float, eta: float) -> Array:
        """A gradient −1 that lifts OGD off its floor, and the smaller one γ that puts it back."""
        a, width = 1 - self.tau / 2, floor ** (1 - self.tau)
        gamma = (width / (width + a * eta)) ** (self.tau / (2 * a))
        return column(-1, min(gamma * (1 + 1e-9), 1))  # So that rounding leaves it no higher.

    def ogd_sequence(self, floor: float, eta: float) -> Cyclic:
        """It punishes a long step at a low floor."""
        down, up = self.walk(START, floor, eta), self.walk(floor, 1, eta)
        return Cyclic(down, self.bounce(floor, eta), up)

    def omd_sequence(self, eta: float) -> Cyclic:
        """It alternates at x = 1, where mirror descent's steps are longest."""
        return Cyclic(self.walk(START, 1, eta), column(1, -1), self.walk(1, 0, eta))

    def regret(self, algorithm: str, floor: float, eta: float, sequence: Cyclic) -> float:
        """Against the better of 0 and 1."""
        domain, start = Box(1, floor, 1), np.array([START])
        paid, total = sequence.totals(algorithm, self.geometry, domain, eta, start, self.rounds)
        return paid - min(total[0], 0)

    def ogd_regrets(self, floor: float, eta: float) -> list[float]:
        """On the gradients 1 and −1, which punish a high floor and a short step, and on bounces."""
        falling, climbing = (steady_path(self, eta, gradient) for gradient in (1, -1))
        high = (falling - floor).clip(0).sum() + floor * self.rounds
        low = self.regret("ogd", floor, eta, self.ogd_sequence(floor, eta))
        return [high, (1 - climbing).sum(), low]


@cache
def steady_path(game: TemperedGame, eta: float, gradient: int) -> Array:
    """OGD's points under one gradient, until it rests at 0 or 1. A floor only cuts them off."""
    walk = game.walk(START, float(gradient < 0), eta)
    losses = LinearLosses(np.vstack([walk, walk])[: game.rounds])  # OGD climbs more slowly.
    problem = game.geometry, Box(1, 0, 1), losses, eta
    return run("ogd", *problem, start=[START], record="all", regret=False).x.values[:, 0]
