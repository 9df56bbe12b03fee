"""Remark 5 up close: the constant of its η², its aside on projections, and whole paths."""

from typing import Annotated, Self

import numpy as np
import xarray as xr
from pydantic import Field, PositiveFloat, model_validator

from mirrorlab import Alternating, Entropy, Unconstrained, run
from mirrorlab.claims.experiment import Bundle, Claim, Experiment, Finding, Section
from mirrorlab.claims.fields import Horizons, Rising
from mirrorlab.claims.glossary import GLOSSARY
from mirrorlab.claims.measures.baselines import MISMATCHED
from mirrorlab.claims.measures.fits import FIT_INTERVAL
from mirrorlab.claims.measures.orders import exponents, judge_order
from mirrorlab.claims.measures.stacks import by_algorithm, stack
from mirrorlab.claims.verdicts import at_most, near
from mirrorlab.experiments.remark_5.interior import (
    interior_gaps,
    interior_probes,
    interior_range,
    interior_steps,
)
from mirrorlab.experiments.remark_5.rescaling import project_steps, projected_gaps, skewed_probe
from mirrorlab.specs.bounded import BoundedProblems, by_label
from mirrorlab.specs.sequences import restore, store

AGREEMENT = 0.01
"""The share within which the final distance must meet its limit."""
POWERS = {"T^(−1/2)": 1 / 2, "T^(−2/3)": 2 / 3}
"""The step sizes of the whole paths. The second is the control."""


class Remark5(Experiment):
    """Three measurements, each with a closed form to meet."""

    settings: BoundedProblems = Field(description="Where the constant is measured.")
    etas: Rising[PositiveFloat] = Field(description="The step sizes for the constant.")
    points: int = Field(ge=2, description="Interior points of each setting.")
    dims: Rising[Annotated[int, Field(ge=2)]] = Field(description="Of the simplex.")
    simplex_eta: float = Field(ge=1e-4, le=1, description="The step size on the simplex.")
    horizons: Horizons = Field(description="Of the whole paths; each is even.")
    start: PositiveFloat = Field(description="Of the whole paths.")

    def claims(self, check: Bundle) -> list[Claim]:
        shared, paths = check["projection"], check["paths"]
        largest, limit = shared.isel(dim=-1), float(paths.predicted)
        in_l1, in_u = largest.growth.sel(projection="rescaling", norm=["ℓ₁", "u"]).values

        def is_cubic(steps: str) -> Finding:
            return judge_order(exponents(check["interior"].remainder.sel(steps=steps)), 3)

        def shrinks(projection: str) -> Finding:
            growth = shared.growth.sel(projection=projection, norm="ℓ₂").max()
            return at_most((growth, max(self.dims) * Entropy.accuracy / self.simplex_eta**2), 1)

        def stays_apart(step_size: str) -> Finding:
            *shorter, last = paths.distance.sel(step_size=step_size).values
            change = abs(last - shorter[-1]) if shorter else np.nan
            rounding = self.horizons[-1] * Entropy.accuracy
            return near((last, change + rounding), limit, AGREEMENT * limit)

        return [
            Section.GHAI.claim(
                id="remark-5-projection",
                source="Remark 5, an aside",
                quote="Furthermore, if the projection operation that Algorithms 1 and 2 perform "
                "are the same, the distance only gets closer.",
                statement="Rescaling both steps onto the simplex only brings them closer, in "
                f"Lemma 4's ℓ₂ norm. At our point in {self.dims[-1]} dimensions the same ratio is "
                f"{in_l1:.2f} in ℓ₁ and {in_u:.2f} in u, and the projected gap's exponent in η, "
                f"which is all that the remark needs, is {float(largest.exponent):.2f}.",
                quantity="projected ÷ unprojected gap in ℓ₂",
                interval="rounding error",
                finding=shrinks("rescaling"),
                control=("Both steps projected in the Euclidean norm", shrinks("euclidean")),
            ),
            Section.BEYOND.claim(
                id="remark-5-constant",
                source="The constant in Remark 5",
                statement="Inside the domain, OMD − OGD = ½η²g²q′²q″ + O(η³) in each coordinate.",
                quantity="exponent in η of the remainder",
                interval=FIT_INTERVAL,
                finding=is_cubic("matched"),
                control=(MISMATCHED, is_cubic("mismatched")),
            ),
            Section.BEYOND.claim(
                id="trajectories",
                source="Whole paths",
                statement="Close steps need not make close paths: on alternating gradients at "
                "η = T^(−1/2), the two end a distance apart that does not shrink with T.",
                predicted=f"x₁(1 − e^(−1/4)) = {limit:.4f}, within {AGREEMENT:.0%}",
                quantity="final distance at the longest horizon",
                interval="the change since the horizon before, plus rounding error",
                finding=stays_apart("T^(−1/2)"),
                control=("The smaller step size T^(−2/3)", stays_apart("T^(−2/3)")),
            ),
        ]

    @model_validator(mode="after")
    def _can_be_measured(self) -> Self:
        if any(horizon % 2 for horizon in self.horizons):
            raise ValueError("horizons must be even, so that the gradients cancel")
        for setting in self.settings:
            interior_range(setting, max(self.etas))
        return self

    def losses(self) -> Bundle:
        etas = sorted({self.simplex_eta, *self.etas})
        interior = {
            name: interior_probes(setting, self.etas, self.points)
            for name, setting in by_label(self.settings).items()
        }
        return {
            "interior": stack(interior, "setting"),
            **{f"simplex-{dim}": skewed_probe(dim, etas) for dim in self.dims},
            "alternating": store(Alternating(1, self.horizons[-1] + 1)),
        }

    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        interior = {
            name: interior_steps(algorithm, setting, losses["interior"].sel(setting=name))
            for name, setting in by_label(self.settings).items()
        }
        found = {"interior": stack(interior, "setting")}
        for dim in self.dims:
            found[f"simplex-{dim}"] = project_steps(algorithm, losses[f"simplex-{dim}"])
        alternating, ends = restore(losses["alternating"]), []
        for horizon in self.horizons:
            etas = [horizon**-power for power in POWERS.values()]
            # Round T + 1 plays the result of T steps.
            problem = Entropy(), Unconstrained(1), alternating.first(horizon + 1)
            path = run(algorithm, *problem, etas, start=[self.start], regret=False)
            ends.append(path.x.values[:, -1])
        axes = {"horizon": self.horizons, "step_size": list(POWERS)}
        return found | {"ends": xr.Dataset({"x": ((*axes, "coordinate"), ends)}, axes)}

    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        apart = runs["omd"]["interior"].x - runs["ogd"]["interior"].x
        by_dim = [projected_gaps(by_algorithm(runs, f"simplex-{dim}").x) for dim in self.dims]
        gap = xr.concat(by_dim, "dim").assign_coords(dim=self.dims)
        order = exponents(gap.sel(projection="rescaling", norm="ℓ₂", drop=True))
        gap = gap.sel(eta=self.simplex_eta, drop=True)
        growth = gap.drop_sel(projection="none") / gap.sel(projection="none", drop=True)
        distance = abs(runs["omd"]["ends"].x - runs["ogd"]["ends"].x).squeeze("coordinate")
        return {
            "interior": interior_gaps(losses["interior"], apart),
            "projection": order.assign(growth=growth, predicted=np.sqrt(gap["dim"]) / 2),
            # Two steps return OMD to its start, and multiply OGD's x by (1 − η²/4)².
            "paths": xr.Dataset({"distance": distance, "predicted": -self.start * np.expm1(-0.25)}),
        }

    long_names = GLOSSARY | {
        "x": "point before the step, in losses and checks, or after it, in runs",
        "ends/x": "point after T steps",
        "interior/predicted": "predicted constant ½q′²q″ of the gap",
        "least_gap": "smallest gap that can be told from numerical error",
        "measured": "gap over η²g², at the least step size",
        "remainder": "largest gap less its leading term",
        "projection": "projection that both steps share",
        "norm": "norm of the gap",
        "growth": "projected gap over unprojected gap",
        "projection/predicted": "predicted growth √d/2",
        "paths/predicted": "predicted final distance x₁(1 − e^(−1/4))",
        "step_size": "step size as a power of T",
    }
