"""Opponents that know nothing of the learner, and find the effects that grow with the horizon.

A turn in the middle beats a learner that has grown slow, and square waves one with momentum. Sizes
that differ with the sign beat one that normalizes its steps: it follows the frequent gradients,
while the comparator follows their sum.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.losses.generated import Generated
from mirrorlab.losses.generators import Alternating, Constant, Switching
from mirrorlab.worst_regret.candidates import extreme_points
from mirrorlab.worst_regret.game import Game
from mirrorlab.worst_regret.pursuit import pursuit
from mirrorlab.worst_regret.strongest import Opponent, Strongest

Pattern = Callable[[Game], Opponent]

REHEARSAL = 1000
"""The horizon at which patterns are ranked."""
GENERATORS = Alternating, Constant, Switching, partial(Switching, at=0.25)
WAVES = [
    *((k, k, 1.0) for k in (2, 4, 8, 16, 32, 64)),
    *((1, k, share / k) for k in (2, 4, 8, 16, 32, 128) for share in (0.3, 0.6)),
    *((k, 3 * k, 0.1) for k in (4, 16, 64)),
]
"""So many rounds of a gradient, and so many of its opposite, at this share of its size."""


def wave(direction: Array, rounds: int, against: int, size: float, game: Game) -> Array:
    sizes = np.resize(np.repeat([1.0, -size], [rounds, against]), game.rounds)
    return np.outer(sizes, game.gradient_bound * direction)


def turn(direction: Array, share: float, game: Game) -> Array:
    return wave(direction, int(share * game.rounds), game.rounds, 1.0, game)


def pivot(point: Array, sizes: tuple[float, float], game: Game) -> Opponent:
    above, below = game.gradient_bound * np.array(sizes)
    return replace(pursuit(game, point[None], np.zeros(1)), above=above, below=below)


def generated(family: Callable[..., Generated], game: Game) -> Array:
    return family(game.domain.dim, game.rounds, scale=game.gradient_bound).rows(0, game.rounds)


def patterns(game: Game) -> list[Pattern]:
    """The last ones are only for a rule that may treat large and small gradients differently."""
    dim, centre = game.domain.dim, game.domain.centre()
    signs = [np.ones(dim), np.resize([1.0, -1.0], dim), np.where(np.arange(dim), -1.0, 1.0)]
    directions = np.unique([*signs, *np.negative(signs)], axis=0)
    extremes = extreme_points(game.domain, game.start)
    # For OMD and OGD at one step size, no turn has been seen to beat a route.
    turns = () if game.name and game.is_memoryless else (1, 0.25, 0.5)
    found: list[Pattern] = [
        *(partial(turn, *each) for each in product(directions, turns)),
        *(partial(generated, family) for family in GENERATORS),
        *(partial(pivot, point, (1, 1)) for point in [centre, *extremes]),
    ]
    if game.name is None:
        near = [centre + share * (each - centre) for each in extremes for share in (0.9, 0.999)]
        uneven = (1, 1), (1, 1e-6), (1e-6, 1), (1, 0.3), (0.3, 1)
        found += [partial(pivot, *each) for each in product(near, uneven)]
        found += [partial(wave, direction, *each) for direction in directions for each in WAVES]
    return found


def promising(game: Game, count: int) -> Iterator[Opponent]:
    """So many patterns: those that do best in a short game with the same η·√T."""
    found = patterns(game)
    if count < len(found) and game.rounds > REHEARSAL:
        eta = game.eta * (game.rounds / REHEARSAL) ** 0.5
        short = replace(game, eta=eta, rounds=REHEARSAL)
        regrets = np.array(Strongest(short).face(each(short) for each in found), np.float32)
        found = [found[index] for index in np.argsort(-regrets, kind="stable")[:count]]
    yield from (each(game) for each in found)
