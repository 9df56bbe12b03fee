"""The best fixed portfolio at each of several horizons."""

from collections.abc import Iterable, Iterator

import numpy as np

from mirrorlab.domains.base import Domain
from mirrorlab.losses.base import Optimum
from mirrorlab.losses.linear import best_linear
from mirrorlab.losses.solvers.certificate import certified
from mirrorlab.losses.solvers.growth import GrowthSolver, Market
from mirrorlab.losses.stored import Tally, running_totals


def best_portfolios(market: Market, domain: Domain, tallies: Iterable[Tally]) -> Iterator[Optimum]:
    """After each tally, the portfolio with the greatest growth over the rows tallied so far."""
    relatives, cash = market
    if not (domain.constraint or cash):  # On a box, more of any asset never hurts.
        corner, loss = best_linear(domain, -np.ones(domain.dim)).point, 0.0
        for rows, times in tallies:
            # Not by BLAS, whose threads would go on spinning, and halve the speed of a sweep.
            growth = np.einsum("ti,i", relatives[rows], corner)
            loss -= float(np.einsum("t,t", times, np.log(growth, out=growth)))
            yield certified(domain, Optimum(loss, corner, 0.0), 0.0)
        return
    solver = GrowthSolver(domain, best_linear(domain, -relatives[0]).point)
    for times in running_totals(tallies, len(relatives)):
        yield solver.solve(Market(relatives[: len(times)], cash), times)
