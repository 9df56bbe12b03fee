"""Assumptions 1 to 3 in each setting, and what their constant G does to Lemma 4 and Theorem 3."""

from typing import Self

import numpy as np
import xarray as xr
from pydantic import Field, model_validator

from mirrorlab.claims.experiment import Bundle, Claim, Experiment, Finding, Section, Verdict
from mirrorlab.claims.glossary import GLOSSARY
from mirrorlab.claims.measures.baselines import MISMATCH, MISMATCHED
from mirrorlab.claims.measures.constants import constants
from mirrorlab.claims.measures.stacks import stack
from mirrorlab.claims.verdicts import at_least, near
from mirrorlab.experiments.assumptions.finite_differences import ERROR, compatibility
from mirrorlab.experiments.assumptions.sensitivity import Sensitivity, with_floor
from mirrorlab.specs.bounded import BoundedProblems, by_label
from mirrorlab.specs.problems import Problem
from mirrorlab.worst_regret.suprema import largest_sum

REACHABLE = 12
"""log₁₀ of a horizon that takes over a day at ten million rounds a second."""


class Assumptions(Experiment):
    """The paper's constants, computed and then taken at their word."""

    algorithms = ("ogd",)

    settings: BoundedProblems = Field(description="Each must meet Assumptions 2 and 3.")
    points: int = Field(ge=2, description="Where Assumption 1 is checked, in each setting.")
    sensitivity: Sensitivity = Field(description="The sweep of the floor.")

    def claims(self, check: Bundle) -> list[Claim]:
        found = check["constants"]

        def is_one(products: xr.DataArray) -> Finding:
            return near((products, ERROR), 1, 10 * ERROR)

        def is_finite(G: xr.DataArray) -> Finding:
            return Finding(float(G.max()), 0.0, Verdict.of(np.isfinite([G, found.D]).all()))

        def is_vacuous(crossing: xr.DataArray) -> Finding:
            return at_least((np.log10(crossing).round(2), 0.01), REACHABLE)

        return [
            Section.GHAI.claim(
                id="assumption-1",
                source="Assumption 1",
                quote="a bijective reparameterization function q : K′ → K satisfying "
                "[∇²R(x)]⁻¹ = J_q(u)J_q(u)ᵀ, with x = q(u)",
                statement="Each geometry's q and R satisfy q′(u)²·R″(q(u)) = 1.",
                quantity="q′²·R″ furthest from 1",
                interval="the error of the finite differences",
                finding=is_one(found["product"]),
                control=(MISMATCHED, is_one(found.mismatched_product)),
            ),
            Section.GHAI.claim(
                id="assumptions-2-3",
                source="§3.1",
                quote="This can be handled by modifying K to be the smoothed simplex where all "
                "weights are at least ε for some ε.",
                statement="With a floor, each setting has a finite G and D, as the paper assumes.",
                predicted="finite",
                quantity="largest G",
                interval="none: an upper bound by interval arithmetic",
                finding=is_finite(found.G),
                control=("Floor 0", is_finite(found.G_at_floor_0)),
            ),
            Section.BEYOND.claim(
                id="theorem-3-horizon",
                source="The constant of Theorem 3",
                statement="If its hidden constant is 1, Theorem 3's bound is vacuous at every T "
                "that can be run: until T ≈ G¹⁰ it is above G_F·T times the diameter.",
                quantity="log₁₀ of the first T at which it is lower, in the best setting",
                interval="rounding",
                finding=is_vacuous(found.crossing),
                control=("G = 1 in the bound", is_vacuous(found.crossing_without_G)),
            ),
        ]

    @model_validator(mode="after")
    def _has_constants(self) -> Self:
        for setting in self.settings:
            if not constants(*setting.build()).met:
                raise ValueError(f"G or D is infinite for {setting.label}")
            with_floor(setting.domain.build(), self.sensitivity.floors[-1])  # It may be empty.
        return self

    def losses(self) -> Bundle:
        """None: the search for the largest gap chooses its gradients as it steps."""
        return {}

    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        sweeps = {
            name: self.sensitivity.gaps(each, self.seed)
            for name, each in by_label(self.settings).items()
        }
        return {"sweeps": stack(sweeps, "setting")}

    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        described = {name: self.describe(each) for name, each in by_label(self.settings).items()}
        return {"constants": stack(described, "setting"), "sweeps": runs["ogd"]["sweeps"]}

    def describe(self, setting: Problem) -> xr.Dataset:
        """The constants, for ‖g‖∞ ≤ 1, and the T from which Theorem 3's bound says something.

        No regret exceeds G_F·T times the ℓ₂ diameter. T^(2/3)·D^(1/3)·G^(10/3)·G_F falls below
        that at T = D·G¹⁰/diameter³.
        """
        geometry, domain = setting.build()
        found = constants(geometry, domain)
        diameter = largest_sum(lambda x, y: (x - y) ** 2, domain).value ** 0.5
        # The middles of equal cells, as R may end where the domain does.
        x = np.interp(np.arange(self.points) + 0.5, [0, self.points], domain.bounds)
        variables = {
            "product": ("place", compatibility(geometry, x)),
            "mismatched_product": ("place", compatibility(geometry, x, MISMATCH**0.5)),
            "parts": ("part", list(found.parts.values())),
            "G": found.G,
            "G_at_floor_0": constants(geometry, with_floor(domain, 0.0)).G,
            "G_F": domain.dim**0.5,
            "D": found.D,
            "mu": found.mu,
            "crossing": found.D * found.G**10 / diameter**3,
            "crossing_without_G": found.D / diameter**3,
        }
        return xr.Dataset(variables, {"part": list(found.parts)})

    long_names = GLOSSARY | {
        "product": "q′²·R″, which Assumption 1 sets to 1",
        "mismatched_product": "q′²·R″ for the mismatched q",
        "part": "quantity that Assumption 2 bounds",
        "parts": "supremum of that quantity on the domain",
        "G_at_floor_0": "G on the domain without its floor",
        "crossing": "first T at which Theorem 3's bound is below the trivial one",
        "crossing_without_G": "first T at which that bound with G = 1 is below the trivial one",
    }
