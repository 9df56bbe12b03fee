"""The gap ‖OMD's step − OGD's step‖₂ from a shared point, and the largest found at each η.

A *probe* is a point x, a gradient and a step size. The search for the widest gap steps both
algorithms, as an adaptive adversary would, so it belongs in an experiment's `run`.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np
import xarray as xr
from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from mirrorlab.algorithms.catalogue import PAPER_ALGORITHMS
from mirrorlab.arguments import Array
from mirrorlab.claims.measures.baselines import MISMATCH
from mirrorlab.claims.measures.climb import climb
from mirrorlab.claims.measures.fits import portable
from mirrorlab.claims.measures.orders import exponents
from mirrorlab.domains.base import Domain
from mirrorlab.geometry.base import Geometry
from mirrorlab.learners.setup import Setup
from mirrorlab.learners.single_step import step
from mirrorlab.specs.settings import Settings

RESOLUTION = 100
"""A gap counts if it is this many times a step's numerical error."""


class GapSearch(Settings):
    """The step sizes at which the largest gap is sought, and how hard."""

    smallest_eta: PositiveFloat = Field(default=1e-5, description="The first step size.")
    largest_eta: PositiveFloat = Field(default=1e-1, description="The last step size.")
    step_sizes: int = Field(default=13, ge=3, le=200, description="How many, log-spaced.")
    fit_up_to: PositiveFloat = Field(default=1e-2, description="The last step size of the fit.")
    generations: PositiveInt = Field(default=60, description="Rounds of the search.")

    @model_validator(mode="after")
    def _can_be_fitted(self) -> Self:
        if self.smallest_eta >= self.largest_eta:
            raise ValueError("smallest_eta must be below largest_eta")
        if self.fitted.sum() < 3:
            raise ValueError("a fit needs at least three step sizes up to fit_up_to")
        return self

    @property
    def eta(self) -> Array:
        return portable(np.geomspace(self.smallest_eta, self.largest_eta, self.step_sizes))

    @property
    def fitted(self) -> np.ndarray:
        return self.eta <= self.fit_up_to

    def probes(
        self,
        geometry: Geometry,
        domain: Domain,
        kinds: Sequence[str],
        seed: int,
        gradient_norm: float = 1.0,
    ) -> xr.Dataset:
        """The widest gap found at each step size, for each of these kinds of step."""
        found = [
            worst_probes(geometry, domain, self.eta, kind, gradient_norm, self.generations, seed)
            for kind in kinds
        ]
        return xr.concat(found, "steps").assign_coords(steps=list(kinds))

    def fit(self, gap: xr.DataArray) -> xr.Dataset:
        """The gaps, with their exponents from the step sizes up to `fit_up_to`."""
        fits = exponents(gap.isel(eta=self.fitted))
        return xr.Dataset({"gap": gap, **fits, "fit_up_to": self.fit_up_to})


def worst_probes(
    geometry: Geometry,
    domain: Domain,
    eta: Array,
    kind: str,
    gradient_norm: float,
    generations: int,
    seed: int,
) -> xr.Dataset:
    """For each step size, the x in K and ‖g‖₂ ≤ `gradient_norm` with the widest `gap` found.

    `kind` is "any", "projected" (a projection acts), "unprojected" (neither does), or
    "mismatched" (any step, under the control's q). With no step of that kind, g is 0.
    """
    factor = MISMATCH if kind == "mismatched" else 1.0

    def distance(x: Array, gradient: Array, eta: Array) -> Array:
        omd = step("omd", geometry, domain, x, gradient, eta)
        ogd = step("ogd", geometry, domain, x, gradient, factor * eta)
        return np.linalg.norm(omd - ogd, axis=-1)

    def score(x: Array, gradient: Array, eta: Array) -> Array:
        gap = distance(x, gradient, eta)
        if kind not in ("projected", "unprojected"):
            return gap
        is_projected = projects(geometry, domain, x, gradient, eta)
        return np.where(is_projected == (kind == "projected"), gap, -1.0)

    noise = least_gap(geometry, domain)
    x, gradient = climb(score, geometry, domain, eta, gradient_norm, noise, generations, seed)
    gradient[score(x, gradient, eta) < 0] = 0.0
    gap, vectors = distance(x, gradient, eta), ("eta", "coordinate")
    variables = {
        "x": (vectors, x),
        "gradient": (vectors, gradient),
        "gap": ("eta", np.where(gap > noise, gap, 0.0)),
    }
    return xr.Dataset(variables, {"eta": eta})


@np.errstate(divide="ignore", invalid="ignore")
def projects(
    geometry: Geometry, domain: Domain, x: Array, gradient: Array, eta: Array
) -> np.ndarray:
    """For each row, whether either algorithm's gradient step leaves K. Off a simplex, all do."""
    leaves = np.zeros(len(x), dtype=bool)
    for algorithm in PAPER_ALGORITHMS:
        clip = Setup(algorithm, geometry, domain).projection
        state = clip.coordinates.state(x)
        target = state - eta[:, None] * gradient * clip.coordinates.rates(state, x)[1]
        leaves |= ((target < clip.low) | (target > clip.high)).any(axis=-1)
        if rule := domain.constraint:
            reached = clip.coordinates.point(target.clip(clip.low, clip.high))
            leaves |= rule.equality | ((np.abs(reached) ** rule.p).sum(axis=-1) > rule.level)
    return leaves


def least_gap(geometry: Geometry, domain: Domain) -> float:
    """The smallest gap that can be told from numerical error."""
    return RESOLUTION * geometry.on(*domain.bounds).accuracy * max(1.0, *map(abs, domain.bounds))
