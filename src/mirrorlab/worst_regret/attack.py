"""The search for the worst sequence. Cheap stages come first, and a closed bracket ends it."""

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.worst_regret.bounds import upper_bound
from mirrorlab.worst_regret.dynamic_programming import LOOKAHEAD, face_policies
from mirrorlab.worst_regret.evolution import SHORT, searched
from mirrorlab.worst_regret.game import Game
from mirrorlab.worst_regret.patterns import promising
from mirrorlab.worst_regret.routes import routes, variations
from mirrorlab.worst_regret.strongest import CLOSED, Strongest

MOST_NUMBERS = 10**9
"""Of a sequence, which then takes 8 GB."""
TRIAL_ROUNDS, MOST_TRIALS = 300_000, 8
"""Each kind of opponent is tried for about this many rounds in all."""
SEARCH_STEPS, PLAIN_SEARCH_STEPS = 1_000_000, 100_000
"""The learner's steps in the evolutionary search, if it is compiled and if not."""
MOST_SIZES = 20
"""Of the gradients in dynamic programming. A narrow gap gets fewer."""
PLAIN_COST = 100
"""A round in NumPy counts as so many compiled ones."""
NARROW, WIDE = 0.02, 0.25
"""Between these gaps, that search of a long game goes from no effort to all of it."""


def worst_sequence(game: Game) -> tuple[Array, float, float]:
    """The gradients that force the most regret found, that regret, and the upper bound."""
    require_size(game.rounds, game.domain.dim)
    if game.is_point:
        return np.zeros((game.rounds, game.domain.dim)), 0.0, 0.0
    if not game.is_separable:
        return attack(game)
    # Each coordinate is a game of its own, and those that start alike get the same column.
    starts, kinds = np.unique(game.start, return_inverse=True)
    columns, *ends = zip(*(attack(game.coordinate(start)) for start in starts), strict=True)
    regret, bound = (float(np.take(end, kinds).sum()) for end in ends)
    return np.hstack(columns).take(kinds, axis=1), regret, bound


def require_size(rounds: int, dim: int) -> None:
    if rounds * dim > MOST_NUMBERS:
        raise ValueError(
            f"{rounds:,} rounds of {dim:,} coordinates are too many for the worst case: "
            f"its sequence may have {MOST_NUMBERS:,} numbers"
        )


def attack(game: Game) -> tuple[Array, float, float]:
    best = Strongest(game, upper_bound(game))
    cost = PLAIN_COST if game.setup.is_plain else 1 + game.domain.dim // 8
    trials = min(1 + TRIAL_ROUNDS // (game.rounds * cost), MOST_TRIALS)
    is_programmed = game.is_tabular and game.is_box
    is_solved = is_programmed and game.rounds <= LOOKAHEAD
    if game.is_projected:
        tried = routes(game)[:trials]
        adversaries = (each.adversary(game) for each in tried)
        regrets = [best.play(next(adversaries)), *best.face(adversaries, NARROW)]
        route = tried[np.array(regrets, np.float32).argmax()]
        enough = CLOSED if is_solved else NARROW / 2 if is_programmed else WIDE / 2
        if game.is_tabular and best.gap > enough:
            sizes = round(np.interp(best.gap, [0, WIDE / 2], [1, MOST_SIZES]))
            face_policies(best, route, sizes, enough)
        if not is_solved:
            best.face(variations(game, route, trials // 3), NARROW)
    if not is_programmed:
        best.face(promising(game, 3 + 3 * TRIAL_ROUNDS // (game.rounds * cost)), NARROW)
    if game.rounds <= SHORT or not is_programmed:
        steps = PLAIN_SEARCH_STEPS if game.setup.is_plain else SEARCH_STEPS // cost
        effort = np.interp(best.gap, [NARROW, WIDE], [game.rounds <= SHORT, 1])
        best.face(searched(best, int(effort * steps)), 1e-6 if effort else 1)
    return best.gradient, best.regret, best.bound
