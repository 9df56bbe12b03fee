"""The worst regret from above, and its limit for small steps.

The potential D_R(c‖xₜ)/η is never negative, and its changes telescope. So for every sequence,

    regret against c ≤ D_R(c‖x₁)/η + T·max over x and g of the excess,

where the excess is g·(x − c) + (D_R(c‖x⁺) − D_R(c‖x))/η and x⁺ is the point after the step.
"""

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain
from mirrorlab.formulas.intervals import Interval
from mirrorlab.kernels.snapshot import is_users
from mirrorlab.worst_regret.enclosure import Enclosure, is_built_in
from mirrorlab.worst_regret.excess import descent_excess, mirror_excess
from mirrorlab.worst_regret.game import Game
from mirrorlab.worst_regret.relaxation import ROUNDING, Relaxed, chords, comparators, relaxed, usage
from mirrorlab.worst_regret.suprema import peak

CHORDS = 24
"""The pieces into which the range of a schedule is cut."""
NEGLIGIBLE = 5e-4


def is_proved(game: Game) -> bool:
    """Whether `upper_bound` rests on no numerical search, and on no code of the user's."""
    return game.name is not None and is_built_in(game.geometry) and not is_users(type(game.domain))


def upper_bound(game: Game) -> float:
    """The telescoping bound, or the trivial one if that is lower."""
    if game.is_point:
        return 0.0
    return min(trivial_bound(game), telescoping_bound(game))


def telescoping_bound(game: Game) -> float:
    """It is ∞ where none is established."""
    if game.name is None or not game.is_projected:
        return searched_bound(game) if game.is_separable and game.is_memoryless else np.inf
    geometry = game.enclosure
    if is_proved(game) and not geometry.is_rigorous:
        return np.inf
    if not game.is_memoryless:
        return textbook_bound(game, geometry)
    is_mirror = game.name == "omd" or geometry.tau == 0
    return (mirror_bound if is_mirror else descent_bound)(game, geometry) / game.eta


def trivial_bound(game: Game) -> float:
    """What no learner exceeds: T·‖g‖∞ times a bound on the domain's ℓ₁ diameter."""
    domain, (low, high) = game.domain, game.domain.bounds
    radius = np.abs(domain.linear_minimizer(-np.ones(domain.dim)) - low * (low > 0)).sum()
    diameter = domain.dim * (high - low) if game.is_box else 2 * float(radius)
    return game.rounds * game.gradient_bound * diameter


def telescoped(game: Game, geometry: Enclosure, excess: Array, inward: float = 0.0) -> Relaxed:
    """The most of D_R(c‖x₁) + T·Σᵢ excess, from its rows against the two bounds.

    In D_R, each c is moved this share of the way `inward`, to the centre.
    """
    starts, counts = np.unique(game.start, return_counts=True)
    c = (1 - inward) * comparators(game.domain) + inward * game.domain.centre()[0]
    potentials = geometry.divergence(c, starts[:, None]).high
    table = excess[:1] if np.array_equal(*excess) else chords(game.domain, excess)
    return relaxed(game.domain, geometry.cells.x, game.rounds * table, potentials, counts)


def start_potential(game: Game, geometry: Enclosure) -> float:
    """The most of D_R(c‖x₁)."""
    return telescoped(game, geometry, np.zeros((2, len(geometry.edges) - 1))).value


def most_weight(game: Game, geometry: Enclosure) -> float:
    """The most of Σ1/R″(xᵢ), by Jensen's inequality where that is concave in h."""
    dim, rule, tau = game.domain.dim, game.domain.constraint, geometry.tau
    if rule and tau is not None and tau <= rule.p:
        return dim * (rule.level / dim) ** (tau / rule.p) * (1 + ROUNDING)
    return relaxed(game.domain, geometry.cells.x, (geometry.cells.slope**2).high[None]).value


def descent_bound(game: Game, geometry: Enclosure) -> float:
    excess = descent_excess(geometry, game.domain, game.eta * game.gradient_bound)
    return telescoped(game, geometry, excess).value


def mirror_bound(game: Game, geometry: Enclosure) -> float:
    """The least of several bounds. The later ones use that x⁺ meets the constraint too."""
    rule, step = game.domain.constraint, np.array(game.eta * game.gradient_bound)
    bound, mu = telescoped(game, geometry, mirror_excess(geometry, step, step, game.is_box))
    if bound == np.inf and not geometry.known_regularizer:
        # Sums over cells cannot enclose R where R′ has a pole, but a c beside it is nearly as good.
        inward, excess = max(0.01 / game.rounds, 1e-9), mirror_excess(geometry, step, step)
        beside = telescoped(game, geometry, excess, inward).value
        return beside + game.eta * inward * trivial_bound(game)
    if rule is None or game.is_box:
        return bound
    if geometry.tau == rule.p:  # The textbook's bound then loses nothing to the width of the cells.
        textbook = game.rounds * step**2 / 2 * most_weight(game, geometry)
        bound = min(bound, float(start_potential(game, geometry) + textbook))
    if (theta := mu / game.rounds / 3) > NEGLIGIBLE * step:
        # As h′(x)·(x⁺ − x) ≤ L − Σh(x), any θ·h′(x) with θ ≥ 0 may be added to η·g at that price.
        # A third of the multiplier cancels the excess's term in η³.
        h, rate = usage(game.domain, geometry.cells.x)
        up, down = ((push * theta + step).high.clip(0) for push in (-rate, rate))
        price = ((-h + rule.level / game.domain.dim) * theta).high
        bound = min(bound, telescoped(game, geometry, mirror_excess(geometry, up, down) + price)[0])
    if rule.equality and geometry.tau != 1:
        # On the simplex g·x may be taken from each gᵢ, which leaves at most 2·(1 − xᵢ)·‖g‖∞.
        centred = 2 * step * (1 - geometry.cells.x.low)
        bound = min(bound, telescoped(game, geometry, mirror_excess(geometry, centred, centred))[0])
    return bound


def textbook_bound(game: Game, geometry: Enclosure) -> float:
    """For FTRL, and for step sizes that change. Each rise of 1/η costs a divergence.

    That is from the start for FTRL, and otherwise from wherever the learner is.
    """
    etas, first = game.step_sizes, start_potential(game, geometry)
    etas = np.append(etas[:-1], etas[-2:][0])  # The last step is never played.
    if not etas.all():
        return np.inf
    potentials = first / etas[0]
    if rise := np.diff(1 / etas).clip(0).sum():
        potentials += rise * (first if game.name == "ftrl" else diameter(geometry, game.domain))
    if game.name == "ogd" and geometry.tau != 0:
        # The excess times η is convex in η, so its chords bound it.
        sizes = np.unique(np.geomspace(etas.min(), etas.max(), CHORDS + 1))
        tables = (
            descent_excess(geometry, game.domain, game.gradient_bound * eta, False) for eta in sizes
        )
        most = [
            relaxed(game.domain, geometry.cells.x, chords(game.domain, each)).value
            for each in tables
        ]
        excess = (np.interp(etas, sizes, most) / etas).sum() if np.isfinite(most).all() else np.inf
    else:
        paid = np.append(etas[0], etas[:-1]) if game.name == "ftrl" else etas
        excess = paid.sum() * game.gradient_bound**2 / 2 * most_weight(game, geometry)
    return float(potentials + excess) * (1 + ROUNDING)


def diameter(geometry: Enclosure, domain: Domain) -> float:
    """The most of D_R(c‖x). On a cell of x it is at an end, and but for R(c) it is linear in c."""
    x, bounds = geometry.cells.x, np.reshape(geometry.bounds, (2, 1, 1))
    linear = geometry.divergence(bounds, np.array([x.low, x.high])) - geometry.regularizer(
        Interval.of(bounds)
    )
    own = geometry.regularizer(Interval.of(comparators(domain))).high
    return relaxed(domain, x, chords(domain, linear.high.max(axis=1)), own[None]).value


def searched_bound(game: Game) -> float:
    """For a user's rule on a box: the largest excess of its real step, on a grid of x and g."""
    line, ends = game.coordinate(game.start[0]), np.array(game.domain.bounds)

    def against(end: Array) -> Array:
        def excess(share: Array, size: Array) -> Array:
            x = np.interp(share**4 / (share**4 + (1 - share) ** 4), [0, 1], ends)[..., None]
            gradient = game.gradient_bound * (2 * size[..., None] - 1) ** 3
            return np.maximum(line.excess(end, x, gradient, line.step(x, gradient)), -1e300)

        most = peak(excess, 0, 1, arguments=2).value
        return game.potential(end, game.start[:, None]) + game.rounds * most

    return float(np.max([against(end) for end in ends[:, None]], axis=0).sum())


def formula(game: Game, algorithm: str) -> float:
    """The limit of the bound as η → 0 with ηT → ∞.

    That is max over c of D_R(c‖x₁)/η + (ηT/2)·G²·max over x of Σκᵢ⁺, where ‖g‖∞ ≤ G. For "omd"
    κ = q′², and for "ogd" κ = q′² + (c − x)·q″. It ignores projections, so on a simplex, where
    every step has one, it can be too high.
    """
    excess = (game.eta * game.gradient_bound) ** 2 / 2 * kappa(game.enclosure, algorithm)
    return telescoped(game, game.enclosure, excess).value / game.eta


def kappa(geometry: Enclosure, algorithm: str) -> Array:
    """κ⁺ on each cell, against the lower and the upper bound."""
    cells, ends = geometry.cells, np.reshape(geometry.bounds, (2, 1))
    return (cells.slope**2 - (cells.x - ends) * cells.bend * float(algorithm == "ogd")).high.clip(0)
