"""A user's own losses, as a Python function."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import isfinite

import numpy as np
from numpy.typing import ArrayLike

from mirrorlab.arguments import Array, gradient_of, number, whole
from mirrorlab.domains.base import Domain
from mirrorlab.losses.base import BestFixed, Losses, Oracle


class LossError(ValueError):
    """The function failed, or returned something other than a finite value and gradient."""


@dataclass(eq=False)
class FunctionLosses(Losses):
    """`value_and_gradient(x, t)` returns fₜ(x) and a subgradient there, for t = 1, …, `rounds`.

    Regret needs a bounded domain and a convex function of x and t alone: the best fixed point is
    found by calling it again, at other points. With `regret=False` any function will do, and it is
    called once a round for each step size, in order.

    >>> from mirrorlab import Box, Euclidean, run
    >>> losses = FunctionLosses(lambda x, t: (x @ x, 2 * x), dim=1, rounds=3)
    >>> run("ogd", Euclidean(), Box(1, 0, 2), losses, eta=0.25).regret.values
    array([1.    , 1.25  , 1.3125])
    """

    value_and_gradient: Callable[[Array, int], tuple[float, ArrayLike]] = field(repr=False)
    dim: int
    rounds: int

    def __post_init__(self) -> None:
        if not callable(self.value_and_gradient):
            kind = type(self.value_and_gradient).__name__
            raise ValueError(f"value_and_gradient must be a function of x and t, got a {kind}")
        self.dim, self.rounds = whole("dim", self.dim), whole("rounds", self.rounds)

    def at(self, x: Array, t: int) -> tuple[float, Array]:
        """fₜ(x) and its gradient, checked. The function gets a copy of x."""
        try:
            returned = self.value_and_gradient(x.copy(), t)
        except Exception as error:
            cause = f"raised {type(error).__name__}: {error}"
            raise LossError(f"value_and_gradient at round {t} {cause}; x = {x}") from error
        try:
            return self.checked(returned)
        except ValueError as error:
            raise LossError(f"value_and_gradient at round {t}: {error}; x = {x}") from None

    def checked(self, returned: object) -> tuple[float, Array]:
        if not isinstance(returned, tuple | list) or len(returned) != 2:
            raise ValueError("it must return a pair, the value and the gradient")
        value, gradient = returned
        if not (isinstance(value, float) and isfinite(value)):
            value = number("the value", value)
        return value, gradient_of(gradient, self.dim)

    def total(self, x: Array, earlier: int, last: int) -> tuple[float, Array]:
        """The loss of x over the rounds after `earlier` up to `last`, and its gradient."""
        loss, slope = 0.0, np.zeros(self.dim)
        for t in range(earlier + 1, last + 1):
            value, gradient = self.at(x, t)
            loss += value
            slope += gradient
        return loss, slope

    def blocks(self) -> Iterator[Oracle]:
        raise ValueError("FunctionLosses are Python, and cannot be part of a compiled loss")

    def best_fixed(self, domain: Domain, rounds: ArrayLike) -> BestFixed:
        from mirrorlab.losses.solvers.black_box import minima

        self.for_domain(domain)
        found = minima(self.total, domain, self.horizons(rounds).tolist())
        return BestFixed(*map(np.array, zip(*found, strict=True)))

    def check_best(self, domain: Domain, rounds: ArrayLike, best: BestFixed, points: Array) -> None:
        from mirrorlab.losses.solvers.black_box import hold_against

        hold_against(self.total, self.horizons(rounds).tolist(), best, points)

    def _summed(self, x: Array) -> tuple[Array, Array]:
        return np.vectorize(lambda x: self.total(x, 0, self.rounds), signature="(d)->(),(d)")(x)
