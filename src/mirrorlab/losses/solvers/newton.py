"""The least logistic loss on a domain, by Newton's method with a constrained model."""

from collections.abc import Callable

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain
from mirrorlab.domains.projections.euclidean import project
from mirrorlab.losses.base import Optimum
from mirrorlab.losses.solvers.certificate import certified, frank_wolfe_gap
from mirrorlab.losses.solvers.gram import cholesky, gram, is_wide
from mirrorlab.losses.solvers.labelled_rows import AIM, NEGLIGIBLE, TOLERANCE, LabelledRows
from mirrorlab.losses.solvers.squares import squares_minimizer

MOST_STEPS = 200
CHEAP = 10**7
"""A Hessian that takes fewer products than this is made anew at each step."""
PROGRESS = 1e-3
"""A dearer one is kept while each step leaves at most this share of the promised fall."""
LEAST_CURVATURE = 1e-6
"""It keeps a step finite where the loss is all but linear."""


class LogisticSolver:
    """The point and the Hessian are kept from one horizon to the next."""

    def __init__(
        self, domain: Domain, loss: Callable[[Array], Array], pull: Callable[[Array], Array]
    ) -> None:
        self.domain, self.loss, self.pull = domain, loss, pull
        self.x = self.origin = project(domain, np.zeros(domain.dim))
        self.root: Array | None = None
        """B, where BᵀB is the Hessian of the mean loss."""

    def solve(self, examples: LabelledRows) -> Optimum:
        times, rounds = examples.times, examples.times.sum()
        margins, promised = self.shrink(examples), np.inf
        loss = float(times @ self.loss(margins))
        for steps_left in reversed(range(MOST_STEPS)):
            pulls = self.pull(margins)
            gradient = examples.slope(pulls)
            gap = min(loss, frank_wolfe_gap(self.domain, self.x, gradient))
            if gap <= AIM * rounds:
                break
            step = self.newton_step(examples, pulls, gradient)
            earlier, promised = promised, -float(gradient @ step)
            if promised < 1e-2 * AIM * rounds:
                # Rows that cost next to nothing are bounded by 0, and the others by their tangents.
                counts = pulls > NEGLIGIBLE
                rest = examples.linear_gap(self.domain, self.x, pulls * counts, AIM * rounds)
                gap = min(gap, rest + float(times[~counts] @ pulls[~counts]))
            if gap <= AIM * rounds or not steps_left:
                break
            if promised > PROGRESS * earlier:
                self.root = None
            margins, loss = self.advance(examples, step, loss, promised)
        return certified(self.domain, Optimum(loss, self.x, gap), TOLERANCE * max(rounds, loss))

    def shrink(self, examples: LabelledRows) -> Array:
        """Retreat from a point that new rows prove overconfident, and return the margins."""
        margins = examples.margins(self.x)
        if margins.min() < -20:
            base = examples.margins(self.origin)
            shares = 0.25 ** np.arange(12)
            losses = [examples.times @ self.loss(base + s * (margins - base)) for s in shares]
            self.x = self.origin + shares[np.argmin(losses)] * (self.x - self.origin)
            return examples.margins(self.x)
        return margins

    def newton_step(self, examples: LabelledRows, pulls: Array, gradient: Array) -> Array:
        """From x to the minimizer over the domain of the loss to second order."""
        rounds, bends = examples.times.sum(), np.maximum(1 - pulls, LEAST_CURVATURE)
        weights = examples.times / rounds * pulls * bends
        if is_wide(examples.features):  # The weighted rows are themselves a root of the Hessian.
            root = examples.features * np.sqrt(weights)[:, None]
            shift = np.sqrt(weights) * examples.labels / bends
        else:
            if self.root is None or examples.features.size * self.domain.dim < CHEAP:
                self.root = cholesky(gram(examples.features, weights), 1e-13)
            root, shift = self.root, -np.linalg.solve(self.root.T, gradient / rounds)
        target = root @ self.x + shift
        return squares_minimizer(root, target, self.domain, self.x, AIM / 100)[0] - self.x

    def advance(
        self, examples: LabelledRows, step: Array, loss: float, promised: float
    ) -> tuple[Array, float]:
        """Take as much of the step as lowers the loss, and return the new margins and loss."""
        for length in 0.5 ** np.arange(60):
            x = (self.x + length * step).clip(*self.domain.bounds)
            lower = float(examples.times @ self.loss(margins := examples.margins(x)))
            if lower <= loss * (1 + 1e-13) - 0.01 * length * promised:
                break
        # While every row is classified rightly, Newton's steps would only add 1 to the margins.
        while margins.min() > 0 and lower > AIM:
            further = examples.margins(doubled := project(self.domain, 2 * x))
            if not (still_lower := float(examples.times @ self.loss(further))) < lower / 2:
                break
            x, margins, lower = doubled, further, still_lower
        self.x = x
        return margins, lower
