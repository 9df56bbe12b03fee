"""Lemma 6: OMD whose every point is moved by at most C has regret CTG/η + D/η + ηG_F²T/(2μ).

The paper has μ = 1, and prints G for G_F in the last term. Its proof needs of G only the Lipschitz
constant of D_R(x‖·), so the bound is tested with that part alone, which makes it tighter.
"""

from dataclasses import replace
from itertools import starmap
from typing import Annotated

import numpy as np
import xarray as xr
from pydantic import Field, PositiveInt

from mirrorlab.claims.experiment import Bundle, Claim, Experiment, Finding, Section, Verdict
from mirrorlab.claims.fields import Horizons, Rising
from mirrorlab.claims.glossary import GLOSSARY
from mirrorlab.claims.measures.constants import constants
from mirrorlab.claims.measures.fits import FIT_INTERVAL
from mirrorlab.claims.verdicts import at_most, near, once_corrected
from mirrorlab.experiments.lemma_6 import adversaries, cases
from mirrorlab.experiments.lemma_6.ratios import compare
from mirrorlab.specs.bounded import BoundedProblems, labels
from mirrorlab.specs.sequences import seed_for

ROUNDING = 1e-9
"""Of a regret over its bound. The Euclidean geometry attains the bound, up to this."""

Powers = Rising[Annotated[float, Field(ge=1, le=2)]]


class Lemma6(Experiment):
    """Perturbed OMD against one adversary for each term of the bound."""

    algorithms = ("omd",)

    settings: BoundedProblems = Field(description="Geometries on bounded domains.")
    horizons: Horizons = Field(
        default=[300, 1000, 3000, 10_000, 30_000], description="The T of the rates."
    )
    rounds: PositiveInt | None = Field(
        default=None, description="The T of the sweeps; by default the longest horizon."
    )
    powers: Powers = Field(default=[1, 1.25, 1.5, 2], description="The values of p in C ∝ ηᵖ.")
    steps_per_decade: PositiveInt = Field(default=3, description="Of the search for the best η.")
    points: int = Field(default=9, ge=2, description="In the sweeps of C and of η.")
    seeds: PositiveInt = Field(default=3, description="Of the random perturbations.")

    def claims(self, check: Bundle) -> list[Claim]:
        ratios, powers = check["largest_ratio"], check["exponents"].power

        def where_met(finding: Finding) -> Finding:
            """An infinite bound is kept by any regret, and that is no evidence for the lemma."""
            met = np.isfinite([check["constants"].G, check["constants"].D]).all()
            return finding if met else replace(finding, verdict=Verdict.UNMET)

        def is_kept(bound: str) -> Finding:
            return where_met(at_most((ratios[bound].max(), ROUNDING), 1 + 2 * ROUNDING))

        def has_rates(fits: xr.Dataset) -> Finding:
            misses = xr.broadcast(fits.exponent - 1 / powers, fits.uncertainty)
            return where_met(near(misses, 0))

        finding = once_corrected(is_kept("corrected"), is_kept("printed"))
        misprint = (finding.verdict == Verdict.CORRECTED) * (
            " The last term's G is a misprint for G_F: gradients larger than G give "
            f"{float(ratios.printed.max()):.3g} times the printed bound."
        )
        return [
            Section.GHAI.claim(
                id="lemma-6",
                source="Lemma 6",
                quote="The regret of Algorithm A can be upper bounded by "
                "Regret(A) ≤ CTG/η + D/η + ηG²T/2",
                statement="OMD whose points are each moved by at most C, within K, has regret at "
                "most CTG/η + D/η + ηG_F²T/(2μ), where the paper has μ = 1." + misprint,
                quantity="largest regret found ÷ the bound",
                interval="rounding error",
                finding=finding,
                control=("The bound without CTG/η", is_kept("truncated")),
            ),
            Section.BEYOND.claim(
                id="lemma-6-exponent",
                source="The rates that Lemma 6 allows",
                statement="With C ∝ ηᵖ, adversaries force regret T^(1/p) at the best η within a "
                "factor of ten of the bound's. So Lemma 6 cannot turn Lemma 4's p = 3/2 into less "
                "than T^(2/3), and p = 2 gives √T.",
                quantity="exponent in T less 1/p, at its furthest",
                interval=FIT_INTERVAL,
                finding=has_rates(check["exponents"]),
                control=("No perturbation, C = 0", has_rates(check["control_exponents"])),
            ),
        ]

    def losses(self) -> Bundle:
        """Where the adversaries of each setting start, and the cases in which they are met."""
        built, rounds = [each.build() for each in self.settings], self.rounds or self.horizons[-1]
        pair = xr.concat(list(starmap(adversaries.steepest_pair, built)), "setting", join="outer")
        pair["setting"] = labels(self.settings)
        found = xr.Dataset(coords={"setting": pair.setting})
        for name in ("G", "lipschitz", "D", "mu"):
            found[name] = "setting", [getattr(constants(*each), name) for each in built]
        finite_g = found.G.where(np.isfinite(found.G + found.D), 1.0)
        return {
            "pair": pair,
            "constants": found,
            "sweeps": cases.sweeps(pair, rounds, self.points),
            "large_gradients": cases.large_gradients(pair, rounds, finite_g),
            "power_laws": cases.power_laws(pair, self.horizons, self.powers, self.steps_per_decade),
        }

    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        def regrets(plan: xr.Dataset, perturbation: str, seed: int = 0) -> xr.DataArray:
            found = []
            for index, setting in enumerate(self.settings):
                # Settings of a lower dimension are padded.
                pair = losses["pair"].isel(setting=index).dropna("coordinate")
                own = *setting.build(), pair, plan.isel(setting=index)
                found.append(adversaries.regrets(*own, perturbation, seed))
            return xr.concat(found, "setting")

        sweeps, large = losses["sweeps"], losses["large_gradients"]
        drawn = [regrets(sweeps, "random", seed_for(self.seed, seed)) for seed in range(self.seeds)]
        root = cases.power_laws(losses["pair"], self.horizons, [2], self.steps_per_decade)
        # The gradient G_F·g at step η plays the points of g at step G_F·η.
        per_unit = regrets(large.assign(eta=large.eta * large.G_F), "none")
        played = {
            "none": regrets(sweeps, "none"),
            "random": xr.concat(drawn, "seed").transpose("setting", ...),
            "adversarial": regrets(sweeps, "adversarial"),
            "power_laws": regrets(losses["power_laws"], "adversarial"),
            "unperturbed_law": regrets(root.squeeze("power", drop=True), "none"),
            "large_gradients": large.G_F * per_unit,
        }
        return {"regret": xr.Dataset(played)}

    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        return compare(losses, runs["omd"]["regret"])

    long_names = GLOSSARY | {
        "start": "point y at which the gradient v of D_R(x*‖·) is longest",
        "lipschitz": "Lipschitz constant ‖v‖ of D_R(x*‖·)",
        "diameter": "diameter D, or a finite stand-in for it",
        "speed": "length of an OMD step from y, over η",
        "round_regret": "one round's regret at y",
        "unit_step": "√(2μD), the bound's best step size at T = 1 and C = 0",
        "T": "number of rounds T",
        "C": "size C of the perturbation",
        "sweep": "quantity that is swept",
        "point": "place in the sweep",
        "relative_eta": "η over √(2μD/T)",
        "relative_C": "C over D/(GT)",
        "gradient_size": "G_F over G",
        "power": "power p in C ∝ ηᵖ",
        "multiple": "η over the step size at which CTG = D",
        "is_long": "whether T is long enough to show a rate",
        "adversary": "adversary",
        "none": "regret with no perturbation",
        "random": "regret under random perturbations",
        "adversarial": "regret under adversarial perturbations",
        "power_laws": "regret with C ∝ ηᵖ",
        "unperturbed_law": "regret with C = 0 and η ∝ T^(−1/2)",
        "large_gradients": "regret with gradients of norm G_F",
        "bound": "bound CTG/η + D/η + ηG_F²T/(2μ)",
        "unit": "D·√(T/(2μD)), the unit of regret in the sweeps",
        "corrected": "largest regret over the bound",
        "printed": "largest regret over the bound as printed",
        "truncated": "largest regret over the bound without CTG/η",
        "exponent": "fitted exponent in T of the regret at the best step size",
    }
