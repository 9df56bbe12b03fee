"""The two algorithms' worst regrets differ at order √T, with either sign.

A round adds ηκ/2 to the worst regret, with κ = q′² for mirror descent and κ = q′² + (c − x)·q″ for
OGD. The tempered map has q″ = (τ/2)·x^(τ−1), so OGD's κ grows as floor^(τ−1) and OMD's does not.
At its best step size an algorithm's regret grows as √κ, so their ratio grows as floor^((τ−1)/2).
"""

from functools import partial
from typing import Annotated, Any

import numpy as np
import xarray as xr
from pydantic import Field, PositiveInt

from mirrorlab import Box, Entropy, Tempered
from mirrorlab.algorithms.catalogue import PAPER_ALGORITHMS
from mirrorlab.claims.experiment import Bundle, Claim, Experiment, Finding, LazyBundle, Section
from mirrorlab.claims.fields import Rising
from mirrorlab.claims.glossary import GLOSSARY
from mirrorlab.claims.measures.stacks import by_algorithm, stack
from mirrorlab.claims.measures.worst_cases import (
    BRACKET,
    SEARCH_CORES,
    Case,
    Cases,
    at_own_step,
    shares,
    worst_regrets,
    worst_sequences,
)
from mirrorlab.claims.verdicts import brackets, near
from mirrorlab.geometry.base import Geometry
from mirrorlab.specs.bounded import BoundedProblems, by_label

TOLERANCE = 0.025
"""For the floor's exponent: a tenth of it at τ = ½."""


class WorstRatio(Experiment):
    """OGD's worst regret over OMD's: in each setting at η = c/√T, and as the floor falls."""

    loss_cores = SEARCH_CORES

    settings: BoundedProblems = Field(description="Geometries on bounded domains.")
    rounds: PositiveInt = Field(description="T.")
    tau: float = Field(gt=0, lt=1, description="Of the tempered geometry whose floor falls.")
    dim: int = Field(ge=1, description="Of the box [floor, 1]ᵈ.")
    floors: Rising[Annotated[float, Field(gt=0, lt=1)]] = Field(
        min_length=2, description="The exponent is fitted to all."
    )

    def claims(self, check: Bundle) -> list[Claim]:
        settings, floors = check["settings"], check["floors"]
        mirror_formula = settings.formula.sel(algorithm="omd", drop=True)

        def grows(geometry: str) -> Finding:
            """The least-squares slope is linear in the logarithms, so its extremes are at ends."""
            own, x = floors.sel(geometry=geometry), -np.log(floors.floor)
            weights = (x - x.mean()) / (x.size * x.var())
            terms = weights * np.log(own[["least_ratio", "greatest_ratio"]].to_dataarray("end"))
            slopes = brackets(terms.min("end").sum(), terms.max("end").sum())
            return near(slopes, (1 - self.tau) / 2, TOLERANCE)

        return [
            Section.BEYOND.claim(
                id="worst-case-formula",
                source="The worst case",
                statement="On a domain with an interior, the worst regret is about "
                "D_R(x*‖x₁)/η + (ηT/2)·max Σκ at the worst comparator x*, with κ = q′² for OMD and "
                "κ = q′² + (x* − x)·q″ for OGD. "
                f"That is tested at T = {self.rounds:,} and η = c/√T, in these settings: "
                f"{'; '.join(by_label(self.settings))}. With a short horizon, a long step or a low "
                "floor the formula can be far off.",
                quantity="worst regret ÷ formula, in the setting where it is furthest from 1",
                interval=BRACKET,
                finding=near(shares(settings, settings.formula), 1),
                control=(
                    "Mirror descent's κ for both algorithms",
                    near(shares(settings, mirror_formula), 1),
                ),
            ),
            Section.BEYOND.claim(
                id="worst-case-floor",
                source="The worst case",
                statement="With each algorithm at the step size that minimizes its own formula, "
                "OGD's worst regret over OMD's grows as floor^(−(1−τ)/2) in the tempered geometry. "
                f"That is tested at τ = {self.tau:g} and T = {self.rounds:,}, on a box with "
                f"{len(self.floors)} floors from {self.floors[0]:g} to {self.floors[-1]:g}.",
                predicted=f"(1 − τ)/2 = {(1 - self.tau) / 2:g}, within {TOLERANCE:g}",
                quantity="exponent of OGD ÷ OMD in 1/floor",
                interval="all slopes that the attained regrets and the upper bounds allow",
                finding=grows("tempered"),
                control=("The entropy, whose q″ is constant", grows("entropy")),
            ),
        ]

    def grids(self) -> dict[str, Cases]:
        named = by_label(self.settings)
        floored: dict[str, Geometry] = {"tempered": Tempered(self.tau), "entropy": Entropy()}

        def in_setting(name: str) -> Case:
            return Case.tuned(*named[name].build(), self.rounds)

        def with_floor(algorithm: str, name: str, floor: float) -> Case:
            return at_own_step(algorithm, floored[name], Box(self.dim, floor, 1), self.rounds)

        axes: dict[str, Any] = {"geometry": list(floored), "floor": self.floors}
        own = {name: Cases(partial(with_floor, name), axes, (name,)) for name in PAPER_ALGORITHMS}
        return {"settings": Cases(in_setting, {"setting": list(named)}), **own}

    def model_post_init(self, context: object) -> None:
        self.losses()  # Refuses a case that is empty or too large.

    def losses(self) -> LazyBundle:
        return worst_sequences(self.grids())

    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        return worst_regrets(self.grids(), algorithm, losses)

    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        grids = self.grids()

        def own_steps(name: str) -> xr.Dataset:
            grid = grids[name]
            formula = grid.formulas().sel(algorithm=name, drop=True)
            eta = grid.labelled([case.eta for case in grid])
            return runs[name][name].drop_dims("worst_for").assign(formula=formula, eta=eta)

        def with_ratios(both: xr.Dataset) -> xr.Dataset:
            omd, ogd = (both.sel(algorithm=each, drop=True) for each in ("omd", "ogd"))
            return both.assign(
                least_ratio=ogd.attained / omd.upper_bound,
                greatest_ratio=ogd.upper_bound / omd.attained,
                formula_ratio=ogd.formula / omd.formula,
            )

        settings = by_algorithm(runs, "settings").assign(formula=grids["settings"].formulas())
        floors = stack({name: own_steps(name) for name in PAPER_ALGORITHMS}, "algorithm")
        return {
            "settings": with_ratios(settings),
            "floors": with_ratios(floors),
            "about": xr.Dataset({"rounds": self.rounds, "tau": self.tau}),
        }

    long_names = GLOSSARY | {
        "least_ratio": "lower bound on OGD's worst regret over OMD's",
        "greatest_ratio": "upper bound on OGD's worst regret over OMD's",
        "formula_ratio": "OGD's worst regret over OMD's, by the formula",
        "rounds": "number of rounds T",
    }
