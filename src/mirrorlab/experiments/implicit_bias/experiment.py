"""Implicit bias: which interpolant reparameterized gradient descent reaches from a small start.

With w = w₊ − w₋ and w± = α, mirror descent ends at the interpolant nearest to the start in D_R. As
α → 0 that is the one of least ℓ_(2−τ) norm, where τ = 1 is the entropy.
"""

from functools import partial
from itertools import product
from typing import Annotated, Self

import numpy as np
import xarray as xr
from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from mirrorlab import Entropy, QuadraticLosses, Tempered, Unconstrained, run
from mirrorlab.arguments import Array
from mirrorlab.claims.experiment import Bundle, Claim, Experiment, Finding, Section
from mirrorlab.claims.glossary import GLOSSARY
from mirrorlab.claims.measures.fits import mean
from mirrorlab.claims.measures.stacks import norm
from mirrorlab.claims.verdicts import at_most
from mirrorlab.experiments.implicit_bias.least_norm import least_norm
from mirrorlab.geometry.base import Geometry
from mirrorlab.geometry.odd_tempered import OddTempered
from mirrorlab.specs.sequences import seed_for

RELATIVE_TOLERANCE = 0.01
"""A relative error that no plot shows. The weights of different τ differ by far more."""
FIT = 1e-12
"""Errors on the examples this small are rounding, so a further phase would move nothing."""
GRID = 2**10
"""Features are multiples of 1/GRID, so that XᵀX is exact on every processor."""


class ImplicitBias(Experiment):
    """Full-batch descent on ½‖Xw − y‖², with Gaussian features and a sparse teacher.

    "ogd" continues the tempered q as an odd function. "clipped", the control, projects onto w± ≥ 0.
    """

    algorithms = ("ogd", "clipped")

    examples: PositiveInt = Field(description="Rows of X.")
    dim: int = Field(ge=2, le=500, description="Columns of X.")
    nonzeros: PositiveInt = Field(description="The teacher's weights of ±1.")
    taus: list[Annotated[float, Field(ge=0, le=0.9)]] = Field(
        min_length=1, description="Temperatures, besides the entropy's. The first is clipped too."
    )
    starts: list[PositiveFloat] = Field(min_length=1, description="The values of α.")
    etas: list[PositiveFloat] = Field(
        min_length=1, description="A step size for each phase. The slow end bears a larger one."
    )
    rounds: PositiveInt = Field(description="Of each phase.")
    seeds: PositiveInt = Field(description="Random problems.")

    def claims(self, check: Bundle) -> list[Claim]:
        errors, smallest = check["errors"], min(self.starts)

        def judge(error: xr.DataArray, start: float) -> Finding:
            largest = error.sel(start=start).max("tau", skipna=False)
            return at_most(mean(largest), RELATIVE_TOLERANCE)

        entropy = errors[["norm_error", "misfit"]].sel(tau=[1.0]).to_dataarray().max("variable")
        row = partial(
            Section.AMID.claim,
            source="arXiv:2002.10487v1, abstract",
            quote="for the underdetermined linear regression problem, these updates generalize "
            "the known behavior of GD and EGU, and provably converge to the minimum L_(2−τ)-norm "
            "solution for τ ∈ [0, 1]",
            predicted=f"within {RELATIVE_TOLERANCE:.0%} on average",
            interval="95% interval of the mean over problems",
        )
        return [
            row(
                id="implicit-bias-tempered",
                statement="From a small start, gradient descent on the tempered q, continued as "
                "an odd function, reaches the interpolant of least ℓ_(2−τ) norm. Their result is "
                "for the flow; the finite steps and the odd continuation are ours.",
                quantity="relative distance of the weights, at the τ where it is largest",
                finding=judge(errors.distance.sel(tau=self.taus), smallest),
                control=("w₊ and w₋ clipped at 0", judge(check["clipped"].distance, smallest)),
            ),
            row(
                id="implicit-bias-entropy",
                statement="From a small start, gradient descent on u²/4 reaches an interpolant "
                "of least ℓ₁ norm.",
                quantity="relative error of the norm or of the fit, whichever is larger",
                finding=judge(entropy, smallest),
                control=("The largest start", judge(entropy, max(self.starts))),
            ),
        ]

    @model_validator(mode="after")
    def _has_many_interpolants(self) -> Self:
        if self.examples >= self.dim or self.nonzeros > self.dim:
            raise ValueError("dim must be above examples, and at least nonzeros")
        if len(set(self.taus)) < len(self.taus) or len(set(self.starts)) < len(self.starts):
            raise ValueError("taus and starts must not repeat a value")
        return self

    def losses(self) -> Bundle:
        features = np.empty((self.seeds, self.examples, self.dim))
        teacher = np.zeros((self.seeds, self.dim))
        for seed in range(self.seeds):
            random = np.random.default_rng(seed_for(self.seed, "implicit-bias", seed))
            features[seed] = random.normal(0, GRID / np.sqrt(self.dim), features.shape[1:]).round()
            teacher[seed, : self.nonzeros] = random.choice([-1, 1], self.nonzeros)
        problems = {
            "features": (("seed", "example", "coordinate"), features / GRID),
            "teacher": (("seed", "coordinate"), teacher),
        }
        return {"problems": xr.Dataset(problems, {"seed": range(self.seeds)})}

    def descend(self, geometry: Geometry, problem: xr.Dataset, start: float) -> Array:
        """The last w₊ − w₋, after all phases or the first that fits the examples."""
        doubled = np.kron([1, -1], problem.features.values)
        centre = np.kron([1, 0], problem.teacher.values)
        loss = QuadraticLosses(centre, doubled.T @ doubled, rounds=self.rounds)
        x, space = np.full(2 * self.dim, start), Unconstrained(2 * self.dim)
        for eta in self.etas:
            played = run("ogd", geometry, space, loss, eta, start=x, record=[1], regret=False)
            x = played.x.values[-1]
            if np.abs(doubled @ (x - centre)).max() < FIT:
                break
        return x[: self.dim] - x[self.dim :]

    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        geometries: dict[float, Geometry] = {self.taus[0]: Tempered(self.taus[0])}
        if algorithm == "ogd":
            geometries = {tau: OddTempered(Tempered(tau)) for tau in sorted(self.taus)}
            geometries[1.0] = Entropy()
        problems = [losses["problems"].sel(seed=seed) for seed in range(self.seeds)]
        coords = {
            "tau": list(geometries),
            "seed": range(self.seeds),
            "start": self.starts,
            "coordinate": range(self.dim),
        }
        ends = [self.descend(*case) for case in product(geometries.values(), problems, self.starts)]
        weights = np.reshape(ends, (-1, self.seeds, len(self.starts), self.dim))
        return {"weights": xr.Dataset({"w": (list(coords), weights)}, coords)}

    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        w, clipped = (runs[name]["weights"].w for name in self.algorithms)
        features, teacher = losses["problems"].features, losses["problems"].teacher
        targets, p = xr.dot(features, teacher, dim="coordinate"), 2 - w.tau
        problems = list(zip(features.values, targets.values, strict=True))
        solved = [[least_norm(*problem, power) for problem in problems] for power in p.values]
        best = w.isel(start=0, drop=True).copy(data=solved)

        residual = xr.dot(w, features, dim="coordinate") - targets
        errors = {
            "distance": norm(w - best) / norm(best),
            "norm_error": abs(norm(w, p) / norm(best, p) - 1),
            "misfit": np.sqrt((residual**2).sum("example") / (targets**2).sum("example")),
        }
        example = xr.Dataset({"reached": w.sel(start=min(self.starts), drop=True), "least": best})
        example = example.isel(seed=0, drop=True)
        order = example.least[0].values.argsort()[::-1]
        return {
            "errors": xr.Dataset(errors),
            "clipped": xr.Dataset({"distance": norm(clipped - best) / norm(best)}),
            "example": example.isel(coordinate=order),
        }

    long_names = GLOSSARY | {
        "features": "features X",
        "teacher": "sparse weights that give the targets",
        "start": "start α of w₊ and w₋",
        "w": "last weights w₊ − w₋",
        "distance": "relative ℓ₂ distance from the interpolant of least norm",
        "norm_error": "relative error of the ℓ_(2−τ) norm",
        "misfit": "relative residual ‖Xw − y‖/‖y‖",
        "reached": "last weights from the least start",
        "least": "interpolant of least ℓ_(2−τ) norm",
    }
