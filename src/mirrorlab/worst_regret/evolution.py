"""A seeded evolutionary search over whole sequences, which needs nothing of a learner but runs.

It is for large steps, coupled coordinates and rules with a memory, where no formula guides. Its
effort is fixed, so a long game is solved on a short horizon, and a stretch of that is repeated.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.worst_regret.game import Game
from mirrorlab.worst_regret.strongest import Strongest

SHORT, LONGEST_CYCLE, TRIAL_ROUNDS = 20, 8, 120
"""The short horizon, the longest stretch that is repeated, and the horizon that picks it."""
EXHAUSTED = 12
"""With at most so many numbers, every sequence of signs is tried."""
BROOD = 256
"""The sequences that are played side by side."""
LINEAGES = 64, 32, 16, 8, 4, 2
"""How many sequences are improved independently in each stage. The best go on."""


def evolved(game: Game, seed: Array, steps: int) -> Array:
    """The strongest sequence found from `seed` and from random ones, in about so many steps.

    Like the other sequences in this file, it is in units of the gradients' bound.
    """
    random, generations = np.random.default_rng(0), steps // (BROOD * game.rounds * len(LINEAGES))
    if seed.size <= EXHAUSTED:
        first = np.reshape([*product([1.0, -1.0], repeat=seed.size)], (-1, *seed.shape))
    else:
        first = random.choice([-1.0, 1.0], (BROOD, *seed.shape))
    parents = np.array([seed / game.gradient_bound, *first])
    regrets = scores(game, parents)
    for count in LINEAGES:
        kept = np.resize(np.argsort(-regrets, kind="stable"), count)
        parents, regrets, own = parents[kept], regrets[kept], np.arange(count)
        for _ in range(generations):
            children = mutated(parents.repeat(BROOD // count, axis=0), random)
            found = scores(game, children).reshape(count, -1)
            best = found.argmax(axis=1)
            is_kept = found[own, best] >= regrets
            parents[is_kept] = children[(own * found.shape[1] + best)[is_kept]]
            regrets = np.maximum(regrets, found[own, best])
    return parents[regrets.argmax()]


def scores(game: Game, sequences: Array) -> np.ndarray:
    """Regrets in single precision, so that their last bits do not steer the search."""
    return game.regrets(game.gradient_bound * sequences).astype(np.float32)


def mutated(parents: Array, random: np.random.Generator) -> Array:
    """Each with one change to a stretch of rounds, in one coordinate or in all."""
    count, rounds, dim = parents.shape

    def draw(options: int) -> np.ndarray:
        return random.integers(options, size=(count, 1, 1))

    t, i, kind = np.arange(rounds)[:, None], np.arange(dim), draw(8)
    begin, one, other = draw(rounds), draw(dim), draw(dim)
    length = np.array([1, 1, 1, 2, 2, 3, 4, rounds])[draw(8)]
    during = (t >= begin) & (t < begin + length)
    chosen = during & ((i == one) | (draw(3) == 0))
    # The stretch may repeat the rounds before it, skip ahead, or exchange two coordinates.
    lag = np.array([-2, -1, 1, 2, 3])[draw(5)]
    source = np.where((kind < 2) & np.where(kind == 0, during, t >= begin), (t - lag) % rounds, t)
    exchanged = np.where(i == one, other, np.where(i == other, one, i))
    coordinate = np.where((kind == 2) & (t >= begin) & (during | (draw(2) == 0)), exchanged, i)
    children = parents[np.arange(count)[:, None, None], source, coordinate]
    # Or else its entries change, in one of five ways.
    chosen &= kind >= 3
    old, noise = children[chosen], random.uniform(-1, 1, parents.shape)[chosen]
    changes = -old, np.sign(noise), old + noise, old + noise / 10, noise * 1e-6
    children[chosen] = np.choose(kind[chosen.nonzero()[0], 0, 0] - 3, changes).clip(-1, 1)
    return children


def repeating(short: Array, first: int, period: int, rounds: int) -> Array:
    """`short`, with its rounds from `first` repeated so as to last `rounds`. The rest are 0."""
    repeats, rest = divmod(rounds - len(short), period)
    cycle = np.tile(short[first : first + period], (repeats, 1))
    return np.vstack([short[:first], cycle, short[first:], np.zeros((rest, short.shape[1]))])


def searched(best: Strongest, steps: int) -> Iterator[Array]:
    """Sequences that may improve on the best so far, for about so many steps of the learner."""
    game, trial = best.game, replace(best.game, rounds=min(best.game.rounds, TRIAL_ROUNDS))
    cycles = [(t, k) for k in range(1, LONGEST_CYCLE + 1) for t in range(SHORT - k + 1)]
    if game.rounds > SHORT and steps > 2 * len(cycles) * trial.rounds:
        steps //= 2
        short = evolved(replace(game, rounds=SHORT), best.gradient[:SHORT], steps)
        regrets = scores(
            trial, np.array([repeating(short, *each, trial.rounds) for each in cycles])
        )
        yield game.gradient_bound * repeating(short, *cycles[regrets.argmax()], game.rounds)
    if steps >= BROOD * game.rounds * len(LINEAGES):
        yield game.gradient_bound * evolved(game, best.gradient, steps)
