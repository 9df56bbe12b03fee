"""`worst_case`: the regret of the worst sequence found, and the bound over all sequences."""

from dataclasses import dataclass, field

from numpy.typing import ArrayLike

from mirrorlab.algorithms.rule import Rule
from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain
from mirrorlab.geometry.base import Map
from mirrorlab.learners.step_sizes import Schedule
from mirrorlab.losses.linear import LinearLosses
from mirrorlab.worst_regret.attack import worst_sequence
from mirrorlab.worst_regret.bounds import is_proved
from mirrorlab.worst_regret.game import Game


@dataclass(frozen=True, eq=False)
class WorstCase:
    """The worst regret lies between `regret` and `upper_bound`."""

    regret: float
    """What `run` gives on `LinearLosses(gradient)`."""
    upper_bound: float
    """Over all sequences."""
    gradient: Array = field(repr=False)
    """One row a round."""
    comparator: Array
    """The best fixed point for that sequence."""
    proved: bool
    """Whether `upper_bound` rests on no numerical search, and on no class of the user's."""


def worst_case(
    algorithm: str | Rule,
    geometry: Map,
    domain: Domain,
    eta: float | Schedule,
    rounds: int,
    gradient_bound: float = 1.0,
    start: ArrayLike | None = None,
) -> WorstCase:
    """The most regret that losses with ‖gₜ‖∞ ≤ `gradient_bound` can force in `rounds` rounds.

    Projected gradient descent on [0, 1], from 0 and at η = 1/√T, has the worst regret √T:

    >>> from mirrorlab import Box, Euclidean
    >>> worst = worst_case("ogd", Euclidean(), Box(1, 0, 1), eta=0.25, rounds=16, start=[0])
    >>> round(worst.regret, 6), round(worst.upper_bound, 6)
    (4.0, 4.0)
    """
    game = Game.of(algorithm, geometry, domain, eta, rounds, gradient_bound, start)
    gradient, _, bound = worst_sequence(game)
    if game.is_point:
        return WorstCase(0.0, bound, gradient, game.start, is_proved(game))
    regret, comparator = game.play(LinearLosses(gradient, copy=False))
    return WorstCase(regret, bound, gradient, comparator, is_proved(game))
