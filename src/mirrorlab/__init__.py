"""Gradient descent on x = q(u) imitates mirror descent on x. mirrorlab measures how well.

Names load on first use, so that the command line and the workflow start quickly.
"""

from importlib import import_module
from typing import Any

MODULES = {
    "Euclidean": "geometry.euclidean",
    "Entropy": "geometry.entropy",
    "LogBarrier": "geometry.log_barrier",
    "Tempered": "geometry.tempered",
    "Hypentropy": "geometry.hypentropy",
    "from_reparameterization": "geometry.formula",
    "from_link": "geometry.formula",
    "MixedMap": "geometry.mixed",
    "Box": "domains.boxes",
    "Unconstrained": "domains.boxes",
    "FilledSimplex": "domains.balls",
    "Simplex": "domains.balls",
    "PositiveBall": "domains.balls",
    "L1Ball": "domains.balls",
    "LinearLosses": "losses.linear",
    "SquaredLosses": "losses.squared",
    "QuadraticLosses": "losses.quadratic",
    "PortfolioLosses": "losses.portfolio",
    "Constant": "losses.generators",
    "RandomSigns": "losses.generators",
    "StochasticGap": "losses.generators",
    "Switching": "losses.generators",
    "Alternating": "losses.generators",
    "Drifting": "losses.generators",
    "PivotAdversary": "losses.adversaries",
    "LeaderAdversary": "losses.adversaries",
    "FunctionLosses": "losses.function",
    "UncertifiedError": "losses.solvers.certificate",
    "step": "learners.learner",
    "run": "learners.online",
    "DivergenceError": "learners.learner",
    "LeftDomainError": "learners.mixed",
    "Perturbation": "learners.perturbed",
    "Results": "pipeline.results",
}
__all__ = list(MODULES)


def __getattr__(name: str) -> Any:
    if name not in MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
