"""Whether the logistic loss has a minimum on an unbounded domain."""

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain
from mirrorlab.losses.solvers.certificate import WAYS_FORWARD
from mirrorlab.losses.solvers.gram import gram, is_wide
from mirrorlab.losses.solvers.labelled_rows import LabelledRows

SURE = 10.0
"""At a point that is all but best, a row that can be separated has at least this margin."""
DEPENDENT, SEPARATED = 1e-12, 1e-5
"""For features of unit length: an eigenvalue of their Gram matrix that counts as 0, and a margin
that does not."""


def require_minimum(examples: LabelledRows, domain: Domain, x: Array) -> None:
    """An error if the loss falls without end. The point x must have nearly its infimum."""
    if np.isinf(domain.bounds).any() and is_separable(examples, *domain.bounds, x):
        raise ValueError(
            f"regret is undefined: the logistic loss has no best fixed point on {domain}, because "
            "a hyperplane separates some of the rows and misclassifies none, so that the loss "
            f"falls without end. Use a bounded domain such as L2Ball, {WAYS_FORWARD}"
        )


def is_separable(examples: LabelledRows, low: float, high: float, x: Array) -> bool:
    """Whether an endless direction of [low, high]ᵈ raises some margin and lowers none."""
    endless = x.clip(0 if low > -np.inf else low, 0 if high < np.inf else high)
    if examples.margins(endless).min() > 0:
        return True
    unsure = examples.margins(x) < SURE
    if unsure.all():
        return False
    norms = np.sqrt(np.einsum("ti,ti->i", examples.features, examples.features))
    norms[norms == 0] = 1
    if is_wide(examples.features):
        rules = rises = examples.labels[:, None] * examples.features / norms
        bounds = -float(low == -np.inf), float(high == np.inf)
    else:  # Such a direction leaves the margins of the unsure rows as they are.
        square = gram(examples.features, unsure.astype(float))
        values, vectors = np.linalg.eigh(square / np.outer(norms, norms))
        if not (basis := vectors[:, values < DEPENDENT]).size:
            return False
        rises = examples.labels[~unsure, None] * (examples.features[~unsure] / norms) @ basis
        cone = [basis] * bool(low > -np.inf) + [-basis] * bool(high < np.inf)
        rules, bounds = np.vstack([rises, *cone]), (-1, 1)
    from scipy.optimize import linprog

    found = linprog(-rises.sum(axis=0), -rules, np.zeros(len(rules)), bounds=bounds)
    return bool(found.success and (rises @ found.x).max() > SEPARATED)
