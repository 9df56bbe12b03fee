"""Theorems A and B: OGD's regret is O(√T), whether or not its map is diagonal."""

from typing import Annotated

import numpy as np
import xarray as xr
from pydantic import Field, PositiveInt

from mirrorlab.claims.experiment import Bundle, Claim, Experiment, Finding, Section
from mirrorlab.claims.fields import Rising
from mirrorlab.claims.glossary import GLOSSARY
from mirrorlab.claims.measures.baselines import MISMATCH, MISMATCHED
from mirrorlab.claims.measures.stacks import by_algorithm
from mirrorlab.claims.verdicts import at_most
from mirrorlab.experiments.regret_theorem.closed_forms import SETTINGS
from mirrorlab.specs.sequences import seed_for


class RegretTheorem(Experiment):
    """Whole runs against Theorem B's closed forms, and single steps against Theorem A."""

    algorithms = ("ogd",)
    long_names = GLOSSARY | {
        "map": "map q, with its regularizer and domain",
        "upper_bound": "closed form of Theorem B",
        "share": "largest excess of a step ÷ what Theorem A allows it",
    }

    horizons: Rising[Annotated[int, Field(ge=30, le=10**9)]] = Field(
        description="The values of T in the whole runs."
    )
    etas: Rising[Annotated[float, Field(ge=1e-4, le=0.1)]] = Field(
        description="The step sizes of the single steps."
    )
    points: PositiveInt = Field(description="Random points of each map. Each is a comparator too.")

    def claims(self, check: Bundle) -> list[Claim]:
        runs, steps = check["runs"].attained / check["runs"].upper_bound, check["steps"].share

        def within(algorithm: str, *ratios: xr.DataArray) -> Finding:
            return at_most([(float(r.sel(algorithm=algorithm).max()), 0) for r in ratios], 1)

        separate = steps.isel(map=0)  # It has a different q for each coordinate.
        return [
            Section.BEYOND.claim(
                id="regret-theorem",
                source="Open question 1",
                quote="Perhaps a different analysis technique can produce optimal bounds.",
                statement="OGD keeps the √T bounds of Theorems A and B: over whole runs with the "
                "entropy and the log barrier, and step by step on two maps that SciPy projects, "
                "of which one mixes coordinates. The rate is due to Barakat et al.",
                quantity="largest regret, or excess of a step, ÷ its bound",
                finding=within("ogd", runs, steps),
                control=(MISMATCHED, within("mismatched", runs, steps)),
            ),
            Section.GHAI.claim(
                id="theorem-7-coordinates",
                source="Theorem 7",
                quote="q(u) = (q₁(u₁), q₂(u₂), ..., q_d(u_d)) where each qᵢ is a scalar function",
                statement="The coordinates may have different maps. For q = (exp u₁, sinh u₂) on "
                "a triangle, with the regularizer that the theorem builds, every step tried meets "
                "the inequality of Theorem A, whose sum is a regret of O(√T).",
                quantity="largest excess of a step ÷ its bound",
                finding=within("ogd", separate),
                control=(MISMATCHED, within("mismatched", separate)),
            ),
        ]

    def losses(self) -> Bundle:
        """The single steps' points and gradients. The runs' sequences follow from T."""
        # SymPy is slow to import, and neither the plan nor the check needs it.
        from mirrorlab.experiments.regret_theorem.maps import plane_maps

        random, maps = np.random.default_rng(seed_for(self.seed, "regret-theorem")), plane_maps()
        points = np.array([each.sample(self.points, random) for each in maps.values()])
        dims = "map", "point", "coordinate"
        drawn = {"u": (dims, points), "gradient": (dims, random.uniform(-1, 1, points.shape))}
        return {"steps": xr.Dataset(drawn, {"map": list(maps)})}

    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        """The control plays in the same job, so that SymPy takes the derivatives once."""
        both = {"ogd": self.play(1.0, losses), "mismatched": self.play(MISMATCH, losses)}
        return {name: by_algorithm(both, name) for name in ("runs", "steps")}

    def play(self, factor: float, losses: Bundle) -> Bundle:
        """With steps that are `factor` times as long as Assumption 1 asks."""
        from mirrorlab.experiments.regret_theorem.maps import plane_maps

        def largest_share(name: str, eta: float) -> float:
            plane, drawn = plane_maps()[name], losses["steps"].sel(map=name)
            comparators = np.transpose(plane.of_u["q"](drawn.u.values.T))
            steps = zip(drawn.u.values, drawn.gradient.values, strict=True)
            return max(plane.share_of_allowance(u, g, comparators, eta, factor) for u, g in steps)

        shares = [[largest_share(name, eta) for eta in self.etas] for name in plane_maps()]
        ends = np.array([[play(T, factor) for T in self.horizons] for play in SETTINGS.values()])
        dims = "setting", "horizon"
        return {
            "runs": xr.Dataset(
                {"attained": (dims, ends[..., 0]), "upper_bound": (dims, ends[..., 1])},
                {"setting": list(SETTINGS), "horizon": self.horizons},
            ),
            "steps": xr.Dataset(
                {"share": (("map", "eta"), shares)}, {"map": list(plane_maps()), "eta": self.etas}
            ),
        }

    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        return runs["ogd"]
