"""How a table is played where the user does not say: the geometry, domain, start and step size."""

from contextlib import suppress
from typing import cast

import numpy as np

import mirrorlab as ml
from mirrorlab.algorithms.catalogue import PAPER_ALGORITHMS
from mirrorlab.arguments import Array
from mirrorlab.domains.balls import FilledSimplex, L2Ball, Simplex
from mirrorlab.domains.base import Domain
from mirrorlab.domains.boxes import Box, Unconstrained
from mirrorlab.geometry.base import Geometry
from mirrorlab.geometry.entropy import Entropy
from mirrorlab.geometry.hypentropy import Hypentropy
from mirrorlab.learners.setup import Setup
from mirrorlab.tables.loss_table import TableLosses, is_classifier, is_portfolio, is_regression
from mirrorlab.tables.spec import TableSpec

FLOOR = 0.01
"""The least weight in a default domain that needs one, as a share of an equal weight."""
MARGIN = 10
"""What a classifier's default domain allows on a typical example: a logistic loss of 5e-5."""


def as_played(losses: TableLosses, domain: Domain) -> TableLosses:
    """A table's losses on a domain. A portfolio holds the share that it does not invest as cash."""
    if is_portfolio(losses):
        losses = ml.PortfolioLosses(losses.relatives, cash=True, copy=False)
    return cast("TableLosses", losses.for_domain(domain))


def meaning_of_weights(spec: TableSpec, domain: Domain) -> str | None:
    """What a reader must know to make sense of the weights on this domain."""
    is_mix = domain.constraint and domain.constraint.equality
    if spec.is_portfolio and not is_mix:
        return "The weights may add up to less than 1. The rest is held as cash."
    if not spec.is_prediction or domain.bounds[0] < 0:
        return None
    kind = "a mix: none is negative, and they add up to 1" if is_mix else "never negative here"
    return f"The weights are {kind}.{' There is no intercept.' * (not spec.intercept)}"


def default_geometry(losses: TableLosses) -> Geometry:
    """The entropy, or for a classifier, whose weights need signs, the hypentropy at their scale."""
    if is_classifier(losses):
        return Hypentropy(_rounded(_radius(losses.features) / np.sqrt(losses.dim)))
    return Entropy()


def default_domain(losses: TableLosses, geometry: Geometry) -> Domain:
    """The first of a few usual domains on which both algorithms run."""
    dim, floor = losses.dim, FLOOR / losses.dim
    if geometry.initial_point is not None:  # Descent on several parameters is not projected.
        return FilledSimplex(dim) if is_portfolio(losses) else Unconstrained(dim)
    usual = [Simplex(dim), FilledSimplex(dim, floor), Box(dim, floor, 1 / dim - floor)]
    if is_classifier(losses):
        usual = [L2Ball(dim, radius := _radius(losses.features)), Box(dim, -radius, radius), *usual]
    for domain in usual:
        with suppress(ValueError):
            for name in PAPER_ALGORITHMS:
                Setup(name, geometry, domain).start()
            return domain
    raise ValueError(f"{geometry} runs on none of the usual domains. Give a --domain")


def default_start(learner: Setup) -> Array:
    """As in `run`, except that `Unconstrained` has the centre of the box that it stands for."""
    domain = learner.domain
    if isinstance(domain, Unconstrained) and learner.geometry.initial_point is None:
        return learner.start(Box(domain.dim, *domain.bounds).centre())
    return learner.start()


def default_eta(losses: TableLosses, geometry: Geometry, domain: Domain, start: Array) -> float:
    """A step size from the table's length and scale, to two digits."""
    rates = geometry.slope(geometry.q_inverse(start), start) ** 2 * np.ones_like(start)
    with np.errstate(divide="ignore", invalid="ignore"):
        if is_classifier(losses):
            eta = _classifier_eta(losses.features, geometry, domain, start, rates)
        else:
            eta = _cautious_eta(losses, domain, start, rates)
    if not 0 < eta < np.inf:
        raise ValueError("these losses and this start give no default step size. Give --eta")
    return _rounded(eta)


def _cautious_eta(losses: TableLosses, domain: Domain, start: Array, rates: Array) -> float:
    """√(2·max(1, ln d)/T) / (G·‖q′(u₁)‖₂), or less if a regression would overshoot.

    G is the root mean square over the rounds of ‖∇fₜ(x₁)‖∞ at the start x₁ = q(u₁). For entropy on
    the simplex ‖q′‖₂ is 1, and this is exponentiated gradient's usual step. In another geometry it
    moves u as far.
    """
    sizes = _gradient_sizes(losses, start)
    if not (largest := sizes.max()):
        return 1.0  # The start is never left.
    typical = largest * np.sqrt(np.mean((sizes / largest) ** 2))
    eta = np.sqrt(2 * max(1, np.log(losses.dim)) / losses.rounds / rates.sum()) / typical
    if is_regression(losses) and 0 < eta < np.inf:
        eta /= max(1, eta * _curvature(losses.features, rates, domain))
    return eta


def _classifier_eta(
    features: Array, geometry: Geometry, domain: Domain, start: Array, rates: Array
) -> float:
    """D / √(Σₜ‖q′(u₁) ⊙ aₜ‖₂²), gradient descent's usual step in u: no gradient exceeds its aₜ.

    D is the distance in u from the start to the domain's far side along (1, …, 1), or to a point at
    the default radius if there is no such side.
    """
    far = domain.linear_minimizer(-np.ones(domain.dim))
    if not np.isfinite(far).all():
        far = start + _radius(features) / np.sqrt(domain.dim)
    reach = np.linalg.norm(geometry.q_inverse(far) - geometry.q_inverse(start))
    return reach / np.sqrt(np.einsum("ti,ti,i->", features, features, rates))


def _radius(features: Array) -> float:
    """The ‖x‖₂ that reaches `MARGIN` on an example of root-mean-square length."""
    typical = np.linalg.norm(features) / np.sqrt(len(features))
    return _rounded(MARGIN / typical) if typical else 1.0


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")


def _curvature(features: Array, rates: Array, domain: Domain) -> float:
    """The most, over the rounds, that a step of η = 1 moves the prediction per unit of its error.

    A step moves xᵢ by q′(uᵢ)² = `rates` times its gradient, less what a fixed sum takes back.
    """
    moves = np.einsum("ti,ti,i->t", features, features, rates)
    if domain.constraint and domain.constraint.equality:
        moves -= (features @ rates) ** 2 / rates.sum()
    return moves.max()


def _gradient_sizes(losses: TableLosses, x: Array) -> Array:
    """‖∇fₜ(x)‖∞ in each round. Each gradient is a multiple of the round's row."""
    if is_portfolio(losses):
        rows = losses.relatives - 1 if losses.cash else losses.relatives
        multiple = 1 / losses.growth(x)
    elif is_regression(losses):
        rows, multiple = losses.features, losses.features @ x - losses.targets
    else:
        rows, multiple = cast("ml.LinearLosses", losses).gradients, np.ones(1)
    return np.maximum(rows.max(axis=1), -rows.min(axis=1)) * np.abs(multiple)
