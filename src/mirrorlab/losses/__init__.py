"""Loss sequences, and the best fixed point against each."""

from mirrorlab.losses.base import Losses
from mirrorlab.losses.linear import LinearLosses
from mirrorlab.losses.portfolio import PortfolioLosses
from mirrorlab.losses.squared import SquaredLosses

__all__ = ["LinearLosses", "Losses", "PortfolioLosses", "SquaredLosses"]
