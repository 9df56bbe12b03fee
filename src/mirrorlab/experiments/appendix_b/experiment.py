"""Appendix B: exponentiated gradient's setting, on a simplex whose floor shrinks with T.

The floor T^(−1/23) leaves the domain empty until T ≥ d²³, so it is scaled to ε = T^(−1/23)/(2d).
Regret is against the simplex without a floor. The floor then costs at most 2(d − 1)·ε a round,
which the steady gradient (−1, 1, …, 1) attains.

With hidden constants of 1, the appendix's own bound is above 2T at these horizons, so every learner
meets it. The inequality tested is stronger: regret ≤ D₁/η + 2(d − 1)·ε·T. The largest divergence
from the start, D₁, is bounded, so at the appendix's step size both terms are O(T^(22/23)).
"""

from typing import Self

import numpy as np
import xarray as xr
from pydantic import Field, PositiveFloat, model_validator

from mirrorlab import Entropy, FilledSimplex, LinearLosses, run
from mirrorlab.claims.experiment import Bundle, Claim, Experiment, Finding, Section
from mirrorlab.claims.fields import Horizons, Rising
from mirrorlab.claims.glossary import GLOSSARY
from mirrorlab.claims.measures.constants import constants
from mirrorlab.claims.measures.fits import FIT_INTERVAL, limiting_exponent, portable
from mirrorlab.claims.measures.worst_cases import BRACKET, Case, Cases, rounded_up, shares
from mirrorlab.claims.verdicts import TOLERANCE, at_most
from mirrorlab.specs.sequences import restore, store
from mirrorlab.worst_regret.bounds import upper_bound

POWER = 1 / 23
VARIANTS = ["appendix", "fixed floor", "root"]
"""The appendix's η = D^(2/3)·T^(−22/23)/G_F; that with a floor that stays 1/(2d); and η = 1/√T."""


def cost_of_floor(case: Case) -> float:
    return 2 * (case.domain.dim - 1) * case.domain.bounds[0] * case.rounds


def limits(case: Case) -> xr.Dataset:
    """The limit that is tested, the appendix's own bound, and the one that every learner meets."""
    geometry, domain, eta, rounds = case
    gradient = domain.dim**0.5
    perturbation = rounds ** (10 * POWER + 1) * gradient**1.5 * eta**0.5
    divergence = constants(geometry, domain).D / eta
    bounds = {
        "limit": case.first_term() + cost_of_floor(case),
        "printed_bound": perturbation + divergence + gradient * rounds ** (1 - POWER),
        "trivial_bound": 2.0 * rounds,
    }
    return xr.Dataset(bounds, {"horizon": rounds})


class AppendixB(Experiment):
    """OGD's worst regret on the smoothed simplex, and the Lipschitz constants near its floor."""

    algorithms = ("ogd",)

    dim: int = Field(ge=2, description="Of the simplex.")
    horizons: Horizons = Field(description="The values of T.")
    floors: Rising[PositiveFloat] = Field(
        min_length=3, description="Where the Lipschitz constants are computed."
    )

    def claims(self, check: Bundle) -> list[Claim]:
        last, lipschitz = check["regret"].isel(horizon=-1), check["lipschitz"].lipschitz

        def under(variant: str) -> Finding:
            own = last.sel(variant=variant)
            return at_most(shares(own, own.limit), 1 + TOLERANCE)

        def is_logarithmic(of: str) -> Finding:
            inverse = 1 / lipschitz.floor
            excess = lipschitz.sel(of=of) / np.log(inverse)
            return at_most(limiting_exponent(inverse, excess, limit=np.inf), TOLERANCE)

        return [
            Section.GHAI.claim(
                id="appendix-b",
                source="Appendix B",
                quote="Then choosing η = 1/23 gives an O(T^(22/23)) regret bound.",
                statement="With a floor ∝ T^(−1/23) and the appendix's step size, OGD on x = u²/4 "
                "has worst regret O(T^(22/23)) against the simplex without a floor. The printed "
                "η = 1/23 means the floor's exponent.",
                quantity="worst regret ÷ (D₁/η + the cost of the floor), at the longest T",
                interval=BRACKET,
                finding=under("appendix"),
                control=("A floor that does not shrink", under("fixed floor")),
            ),
            Section.GHAI.claim(
                id="appendix-b-lipschitz",
                source="Appendix B",
                quote="the 1-st derivative of R and the Lipschitzness of D_R(x‖·) have only "
                "logarithmic dependence",
                statement="The Lipschitz constant of D_R(x‖·) is only logarithmic in the floor. "
                "The appendix's result does not need this: its G = 1/floor² covers 1/floor.",
                predicted=f"at most 0, within {TOLERANCE:g}",
                quantity="exponent in 1/floor of the constant ÷ log(1/floor)",
                interval=FIT_INTERVAL,
                finding=is_logarithmic("divergence"),
                control=("The Lipschitz constant of R itself", is_logarithmic("regularizer")),
            ),
        ]

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        FilledSimplex(self.dim, self.floors[-1])
        return self

    def case(self, variant: str, rounds: int) -> Case:
        shrinking = 1.0 if variant == "fixed floor" else rounds**-POWER
        domain = FilledSimplex(self.dim, portable(shrinking / (2 * self.dim)).item())
        own = constants(Entropy(), domain).D ** (2 / 3) * rounds ** (POWER - 1) / self.dim**0.5
        eta = rounds**-0.5 if variant == "root" else own
        return Case(Entropy(), domain, portable(eta).item(), rounds)

    def losses(self) -> Bundle:
        steady = LinearLosses([[-1.0] + [1.0] * (self.dim - 1)])
        return {"steady": store(steady.repeated(self.horizons[-1]))}

    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        def regret(case: Case) -> float:
            steady, best = restore(losses["steady"]).first(case.rounds), np.eye(self.dim)[0]
            played = run(algorithm, *case[:2], steady, case.eta, record=[case.rounds], regret=False)
            return float(played.cumulative_loss[-1] - steady.summed(best)[0])

        def bound(case: Case) -> float:
            return rounded_up(upper_bound(case.game(algorithm)) + cost_of_floor(case))

        grid = Cases(self.case, {"variant": VARIANTS, "horizon": self.horizons})
        measures = {"attained": regret, "upper_bound": bound}
        found = xr.Dataset({key: grid.labelled([*map(of, grid)]) for key, of in measures.items()})
        bounds = xr.concat([limits(self.case("appendix", T)) for T in self.horizons], "horizon")
        return {"regret": found.merge(bounds)}

    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        found = [constants(Entropy(), FilledSimplex(self.dim, each)) for each in self.floors]
        rows = [[each.lipschitz, each.parts["∇R"]] for each in found]
        axes = {"floor": self.floors, "of": ["divergence", "regularizer"]}
        return runs["ogd"] | {"lipschitz": xr.Dataset({"lipschitz": (tuple(axes), rows)}, axes)}

    long_names = GLOSSARY | {
        "variant": "choice of the floor and the step size",
        "limit": "D₁/η plus the cost of the floor",
        "printed_bound": "the appendix's bound, with hidden constants of 1",
        "trivial_bound": "the bound 2T that every learner meets",
        "of": "function whose Lipschitz constant is given",
        "lipschitz": "Lipschitz constant on the domain",
    }
