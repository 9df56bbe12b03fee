"""The worst gradient at each point of an interval, by dynamic programming.

For an end c, the most regret that k more rounds can force from x is

    V₀(x) = 0,    Vₖ(x) = max over g of g·(x − c) + Vₖ₋₁(x⁺).

V is kept on a grid and interpolated, which can err either way. So it only guides the choice of
each gradient, and the regret is that of the real run.
"""

from collections.abc import Iterator

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.kernels.batch import padded
from mirrorlab.kernels.program import Program
from mirrorlab.kernels.simd import LANES, kernel, kernel_class, load, offset, spread, store, take
from mirrorlab.worst_regret.game import Game
from mirrorlab.worst_regret.pursuit import Policy, Pursuit, pursuit
from mirrorlab.worst_regret.routes import Route
from mirrorlab.worst_regret.strongest import Strongest

LOOKAHEAD = 1000
"""The most rounds that are planned. Any earlier one is played as the first of those is."""
HOLDING_LOOKAHEAD, LEAST_HOLD = 200, 30
"""For the rounds between a route's walks, if there are so many."""
KEEPS_UP = 0.95
"""A policy under this share of the best regret sees too little to be tried against the far end."""
EVEN_STATES, EDGE_STATES = 1001, 400
"""The grid is even in u, and has more states at each end, spaced geometrically."""
TINY = 1e-6
"""The least size of a gradient, for rules that see only its sign."""


def face_policies(best: Strongest, route: Route, sizes: int, enough: float) -> None:
    """On an interval, play the best policy against each end. Gradients have so many `sizes`.

    Before those comes the route with a policy for the rounds between its walks, which may take
    longer than a policy looks ahead. That one's V₀ is the potential, which the last walk collects.
    It also serves several coordinates, where they are held clear of the constraint.
    """
    game = best.game
    line, aim = game.coordinate(game.start[0]), max(route.comparator, key=abs)
    states, timetable = padded(grid_of(line)), route.timetable(game)
    fixed = np.outer([*np.linspace(1, 1 / sizes, sizes), TINY], [1, -1]).reshape(-1, 1)
    gradients = line.gradient_bound * np.vstack([fixed + 0 * states, landings(line, states)])
    # A point plays as the nearest state, or else as its neighbour towards the nearer end, whose
    # steps do not overshoot that end.
    before = np.r_[-np.inf, states[:-1]]
    cautious = np.where(states < states[[0, -1]].mean(), states, np.nextafter(before, np.inf))
    after = line.step(states[:, None], gradients[..., None])[..., 0]
    left = (np.searchsorted(states, after) - 1).clip(0, len(states) - 2)
    share = ((after - states[left]) / np.diff(states)[left].clip(1e-300)).clip(0, 1)
    moves = gradients, left.astype(float), share, len(gradients), len(states)

    def planned(c: float, rows: int, last: Array, since: int, until: int) -> Iterator[Pursuit]:
        table = np.empty((rows, len(states)))
        Program(Backward(table, np.tile(last, (2, 1)), states - c, *moves))(rows)
        for borders in (states + before) / 2, cautious:
            yield pursuit(game, *timetable, Policy(table, borders, *table.shape, since, until))

    arrival, departure = route.holding(game)
    if departure - arrival > LEAST_HOLD and (game.rounds > LOOKAHEAD or not game.is_box):
        potential = line.potential(np.array([aim]), states[:, None]).clip(max=1e100)
        best.face(planned(aim, HOLDING_LOOKAHEAD, potential, arrival, departure), enough)
    for end in sorted(line.domain.bounds, key=lambda end: abs(end - aim)) if game.is_box else ():
        whole = planned(end, min(line.rounds, LOOKAHEAD), np.zeros(len(states)), 0, game.rounds)
        if max(best.face(whole, enough), default=-np.inf) < KEEPS_UP * best.regret:
            break


def landings(line: Game, states: Array) -> Array:
    """The shares of a full gradient that just reach each end. A clipped step wastes regret."""
    signs, ends = np.array([[1.0], [-1.0]]), states[[0, -1], None]
    share = np.zeros((2, len(states)))
    for bit in 0.5 ** np.arange(1, 11):
        gradient = line.gradient_bound * signs * (share + bit)
        after = line.step(states[:, None], gradient[..., None])[..., 0]
        share += bit * (signs * (after - ends) > 1e-12 * np.abs(ends))
    return signs * share


@kernel_class
class Backward:
    """Fills the rows of `table` from the last. The two rows of `values` take turns to hold V."""

    table: Array
    values: Array
    gains: Array
    """x − c at each state."""
    gradients: Array
    left: Array
    share: Array
    """Like `gradients`, with `count` rows of `states`: x⁺ lies this share of the way from the state
    `left` to the next."""
    count: int
    states: int

    @kernel
    def execute(self, rows: int) -> None:
        for t in range(rows - 1, -1, -1):
            later = offset(self.values, (t & 1) * self.states)
            now = offset(self.values, (1 - (t & 1)) * self.states)
            chosen = offset(self.table, t * self.states)
            for row in range(0, self.count * self.states, self.states):
                for i in range(0, self.states, LANES):
                    left, share = load(self.left, row + i), load(self.share, row + i)
                    ahead = (1.0 - share) * take(later, left) + share * take(offset(later, 1), left)
                    gradient = load(self.gradients, row + i)
                    value = gradient * load(self.gains, i) + ahead
                    best = load(now, i) if row else spread(-np.inf)
                    is_better = value - 1e-11 * np.abs(value) > best
                    store(now, i, np.where(is_better, value, best))
                    store(chosen, i, np.where(is_better, gradient, load(chosen, i)))


@np.errstate(divide="ignore")
def grid_of(line: Game) -> Array:
    """Rising points. An end where the link is infinite is left out: it would be a false trap."""
    geometry, (low, high) = line.local, line.playable
    edge = np.geomspace(1e-6, 0.2, EDGE_STATES)
    shares = np.r_[np.linspace(0, 1, EVEN_STATES), edge, 1 - edge]
    u = np.interp(shares, [0, 1], geometry.q_inverse(np.array([low, high])))
    x = np.unique(geometry.q(u).clip(low, high))
    return x[np.isfinite(geometry.link(x))]
