"""The worst regret on grids of cases, where both algorithms face the worst sequence of each.

Every gradient has ‖g‖∞ ≤ 1. The worst regret of a case lies in a *bracket*: from `attained`, the
most that a stored sequence forces, to `upper_bound`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context
from functools import cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np
import xarray as xr

from mirrorlab.algorithms.catalogue import PAPER_ALGORITHMS
from mirrorlab.arguments import Array
from mirrorlab.claims.experiment import Bracket, Bundle, LazyBundle
from mirrorlab.claims.measures.constants import constants
from mirrorlab.claims.measures.fits import portable
from mirrorlab.claims.verdicts import brackets
from mirrorlab.domains.base import Domain
from mirrorlab.domains.boxes import Box
from mirrorlab.geometry.base import Geometry
from mirrorlab.losses.linear import LinearLosses
from mirrorlab.specs.problems import Problem
from mirrorlab.specs.sequences import restore, store
from mirrorlab.worst_regret import bounds
from mirrorlab.worst_regret.attack import require_size, worst_sequence
from mirrorlab.worst_regret.game import Game

BRACKET = "from the regret that a sequence attains to the bound over all sequences"
HORIZONS = [300, 3000, 30_000, 300_000]
SLACK = 2
"""The multiple of a rate's leading term that the worst regret is allowed."""
SEARCH_CORES = 4
"""For `Experiment.loss_cores`, where the losses are `worst_sequences`."""


class Case(NamedTuple):
    geometry: Geometry
    domain: Domain
    eta: float
    rounds: int

    @classmethod
    def tuned(
        cls,
        geometry: Geometry,
        domain: Domain,
        rounds: int,
        power: float = 0.5,
        factor: float = 1.0,
    ) -> "Case":
        """η = factor·c·T^(−power), where c/√T minimizes mirror descent's textbook bound."""
        scale = factor * constants(geometry, domain).step_scale(domain.dim**0.5)
        return cls(geometry, domain, portable(scale * rounds**-power).item(), rounds)

    def game(self, algorithm: str) -> Game:
        return Game.of(algorithm, *self)

    def first_term(self) -> float:
        """D₁/η, the first term of mirror descent's textbook bound."""
        return constants(self.geometry, self.domain).radius / self.eta

    def stored(self, gradients: Array) -> xr.Dataset:
        """These linear losses, with the case as their attributes."""
        case = self._asdict() | {"geometry": str(self.geometry), "domain": str(self.domain)}
        return store(LinearLosses(gradients, copy=False)).assign_attrs(case)

    def formula(self, algorithm: str) -> float:
        """The worst regret in the limit of small steps."""
        return bounds.formula(self.game(algorithm), algorithm)


@cache
def at_own_step(algorithm: str, geometry: Geometry, box: Box, rounds: int) -> Case:
    """At the step size that minimizes the algorithm's own formula, to two decimals of log₁₀ η.

    That is the larger of a/η + b·η for the two ends of the box. So it is least at the minimum of
    one of them, or where they cross.
    """
    cells = constants(geometry, box).geometry
    a = cells.divergence(np.array(box.bounds), box.centre()[:1]).high
    b = rounds / 2 * bounds.kappa(cells, algorithm).max(axis=1)
    with np.errstate(all="ignore"):
        candidates = np.sqrt(np.append(a / b, -np.diff(a) / np.diff(b)))
    etas = np.nan_to_num(candidates).clip(1e-12, 10)[:, None]
    best = etas[(a / etas + b * etas).max(axis=1).argmin(), 0]
    return Case(geometry, box, portable(10 ** np.log10(best).round(2)).item(), rounds)


@dataclass(frozen=True)
class Cases:
    """A case for each combination of the axes' values, which `case` takes in order."""

    case: Callable[..., Case]
    axes: dict[str, Sequence[object]]
    algorithms: tuple[str, ...] = PAPER_ALGORITHMS

    def __iter__(self) -> Iterator[Case]:
        return (self.case(*values) for values in product(*self.axes.values()))

    def labelled(self, values: Sequence[float]) -> xr.DataArray:
        """One value a case, along the axes."""
        shape = [len(labels) for labels in self.axes.values()]
        return xr.DataArray(np.reshape(values, shape), self.axes, dims=list(self.axes))

    def by_algorithm(self, values: Callable[[str], Sequence[float]]) -> xr.DataArray:
        """Each algorithm's values, `labelled`."""
        each = [self.labelled(values(name)) for name in self.algorithms]
        return xr.concat(each, xr.DataArray(list(self.algorithms), dims="algorithm"))

    def formulas(self, of: Callable[[Case, str], float] = Case.formula) -> xr.DataArray:
        return self.by_algorithm(lambda name: [of(case, name) for case in self])


def worst_sequences(grids: dict[str, Cases]) -> LazyBundle:
    """Each algorithm's worst sequence in each case. One that is too large is refused at once."""

    def search(case: Case, target: str) -> xr.Dataset:
        gradient, regret, bound = worst_sequence(case.game(target))
        found = {"worst_for": target, "regret": regret, "upper_bound": rounded_up(bound)}
        return case.stored(gradient).assign_attrs(found)

    searches: dict[str, Callable[[], xr.Dataset]] = {}
    for name, grid in grids.items():
        for (index, case), target in product(enumerate(grid), grid.algorithms):
            require_size(case.rounds, case.domain.dim)
            searches[f"{name}-{index}-{target}"] = cache(partial(search, case, target))
    return LazyBundle(searches)


def worst_regrets(grids: dict[str, Cases], algorithm: str, losses: Bundle) -> Bundle:
    """For each grid, the algorithm's `regret` on the `worst_sequences`, and its bracket."""

    def regret(case: Case, sequence: xr.Dataset) -> float:
        if sequence.worst_for == algorithm:  # The search has played it.
            return sequence.regret
        return case.game(algorithm).play(restore(sequence))[0]

    def bracket(name: str, grid: Cases) -> xr.Dataset:
        def worst_for(target: str) -> list[xr.Dataset]:
            return [losses[f"{name}-{index}-{target}"] for index, _ in enumerate(grid)]

        regrets = grid.by_algorithm(lambda target: [*map(regret, grid, worst_for(target))])
        found = {
            "regret": regrets.rename(algorithm="worst_for"),
            "attained": regrets.max("algorithm"),
            "upper_bound": grid.labelled([each.upper_bound for each in worst_for(algorithm)]),
        }
        return xr.Dataset(found)

    return {key: bracket(key, grid) for key, grid in grids.items() if algorithm in grid.algorithms}


def shares(worst: xr.Dataset, limit: xr.DataArray) -> list[Bracket]:
    """Each bracket as a multiple of its limit."""
    return brackets(worst.attained / limit, worst.upper_bound / limit)


def meets_assumptions(setting: Problem) -> bool:
    """Assumption 1 also asks for a convex K′, which a curved q denies to the true simplex."""
    geometry, domain = setting.build()
    found, rule = constants(geometry, domain), domain.constraint
    return found.met and not (rule and rule.equality and found.derivatives["R‴"] > 1e-9)


def rounded_up(bound: float) -> float:
    """To four digits, which is as tight as the bound's cells make it."""
    return float(Context(4, ROUND_CEILING).create_decimal(f"{bound:.9g}"))
