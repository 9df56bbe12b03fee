"""Keeps the sequence that has forced the most regret so far, from real runs."""

from collections.abc import Iterable

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.losses.linear import LinearLosses
from mirrorlab.worst_regret.candidates import GRAIN
from mirrorlab.worst_regret.game import Game
from mirrorlab.worst_regret.pursuit import Pursuit

Opponent = Pursuit | Array
"""An adversary, or a sequence of gradients."""
CLOSED = 0.005
"""A bracket this narrow, as a share of its bound, is worth no more search."""


class Strongest:
    def __init__(self, game: Game, bound: float = np.inf) -> None:
        self.game, self.bound = game, bound
        self.regret, self.gradient = -np.inf, np.zeros((game.rounds, game.domain.dim))

    @property
    def gap(self) -> float:
        """The share of the bound that is not attained."""
        return 1 - max(self.regret, 0) / self.bound

    def face(self, opponents: Iterable[Opponent], enough: float = CLOSED) -> list[float]:
        """The regret that each forces, until the gap is narrow enough."""
        regrets, waiting = [], iter(opponents)
        while self.gap > enough and (opponent := next(waiting, None)) is not None:
            regrets.append(self.play(opponent))
        return regrets

    def play(self, opponent: Opponent) -> float:
        if isinstance(opponent, Pursuit):
            regret, gradient = self.game.regret(opponent), opponent.played
        else:
            gradient = np.ascontiguousarray(opponent)
            regret = self.game.regret(LinearLosses(gradient, copy=False))
        if regret - GRAIN * abs(regret) > self.regret:
            self.regret, self.gradient = regret, gradient
        return regret
