"""The least hinge loss on a domain, found from the few rows whose margins are near 1."""

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain
from mirrorlab.losses.base import Optimum
from mirrorlab.losses.solvers.certificate import certified
from mirrorlab.losses.solvers.interior_point import CentralPath, is_point
from mirrorlab.losses.solvers.labelled_rows import AIM, NEGLIGIBLE, TOLERANCE, LabelledRows

BAND = 6.0
"""The first attempt keeps this many times √(d·new rounds) rows."""


def hinge(times: Array, margins: Array) -> float:
    return float(times @ np.maximum(1 - margins, 0))


def least_hinge(examples: LabelledRows, domain: Domain, guess: Array, earlier: float) -> Optimum:
    """The optimum, from a `guess` that was best for the `earlier` rounds.

    The rows far on each side of the margin are replaced by their mean. By convexity that can only
    lower the loss, so a lower bound for the smaller problem is one for the whole.
    """
    times, rounds = examples.times, examples.times.sum()
    margins = examples.margins(guess)
    if earlier and margins.min() >= 1:
        return Optimum(0.0, guess, 0.0)
    below, distances = margins < 1, np.abs(margins - 1)
    count = int(BAND * np.sqrt(domain.dim * (rounds - earlier) * rounds / max(earlier, 1)))
    kept = np.zeros(len(times), dtype=bool)
    while True:
        if 2 * count < len(times):
            kept[distances.argpartition(count)[:count]] = True
        else:
            kept[:] = True
        smaller = examples if kept.all() else merged(examples, kept, below)
        x, bound = on_central_path(smaller, domain)
        margins = examples.margins(x)
        loss, crossed = hinge(times, margins), ~kept & (below != (margins < 1))
        if loss - bound <= AIM * rounds or not crossed.any():
            found = Optimum(loss, x, max(loss - bound, 0.0))
            return certified(domain, found, TOLERANCE * max(rounds, loss))
        if crossed.sum() < count / 4:
            kept |= crossed
        else:
            count *= 2


def merged(examples: LabelledRows, kept: np.ndarray, below: np.ndarray) -> LabelledRows:
    """The rows that are kept, and the mean of the others on each side."""
    sides = [side for side in (~kept & below, ~kept & ~below) if side.any()]
    totals = [examples.times @ side for side in sides]
    means = [-examples.slope(side / total) for side, total in zip(sides, totals, strict=True)]
    return LabelledRows(
        np.vstack([examples.features[kept], *means]),
        np.append(examples.labels[kept], np.ones(len(sides))),
        np.append(examples.times[kept], totals),
    )


def on_central_path(examples: LabelledRows, domain: Domain) -> tuple[Array, float]:
    """A point that is best or nearly so, and a lower bound on the least loss."""
    (features, labels, times), aim = examples, AIM * examples.times.sum() / 2
    if is_point(domain):
        return domain.centre(), hinge(times, examples.margins(domain.centre()))
    # A row's loss is the greatest y·(label − a·x) for y between 0 and times·label.
    path = CentralPath(features, labels, domain, np.sort([0 * times, times * labels], axis=0))
    best, least, bound = np.full(domain.dim, np.nan), np.inf, 0.0
    for x, y in path.approach(aim):
        if (loss := hinge(times, margins := examples.margins(x))) < least:
            best, least = x, loss
        if path.now.gap() < 100 * aim:
            # For any pulls in [0, 1], the loss is above the plane Σ timesₜ·pullₜ·(1 − marginₜ).
            pulls = np.minimum(y * labels / times, 1)
            pulls[pulls < NEGLIGIBLE] = 0
            height = float((times * pulls) @ (1 - margins))
            bound = max(bound, height - examples.linear_gap(domain, x, pulls, aim))
        if least - bound <= aim:
            break
    return best, bound
