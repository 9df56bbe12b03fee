"""Momentum, Adam and weight decay on x = u²/4, each at its own best constant step size.

Only attained regrets are known for them. Those are lower bounds, so they can refute √T and never
confirm it. A refutation needs every step size, so each meets a family of square waves. Momentum
survives those, and so also meets `worst_case` at the step size where it did best.
"""

from functools import partial

import numpy as np
import xarray as xr
from pydantic import Field, PositiveFloat

from mirrorlab import Box, Entropy, LinearLosses, run, worst_case
from mirrorlab.algorithms.rule import Rule
from mirrorlab.claims.experiment import Bundle, Claim, Experiment, Finding, Section
from mirrorlab.claims.fields import Horizons, Rising
from mirrorlab.claims.glossary import GLOSSARY
from mirrorlab.claims.measures import fits
from mirrorlab.claims.measures.stacks import by_algorithm
from mirrorlab.claims.measures.worst_cases import at_own_step, rounded_up
from mirrorlab.claims.verdicts import TOLERANCE, at_least, at_most
from mirrorlab.experiments.optimizers.rules import Adam, Momentum, WeightDecay
from mirrorlab.worst_regret.bounds import upper_bound

PROBLEM = Entropy(), Box(1, 0.01, 1)
RULES: dict[str, str | Rule] = {
    "ogd": "ogd",
    "momentum": Momentum(),
    "adam": Adam(),
    "weight_decay": WeightDecay(),
}
WAVES = [
    *((g, 0, 1, 0) for g in (1, -1, -0.019)),
    *((-1, 1 - bias, k, k) for k in (1, 10) for bias in (0.001, 0.003, 0.01, 0.03, 0.1, 0.3)),
    *((-1, 0.001, k, n) for k, n in [(10, 1000), (30, 3000), (300, 10_000), (3000, 20_000)]),
]
"""Two gradients, and the rounds that each lasts. A weak steady pull loses to weight decay. Nearly
even waves punish a long step. Adam scales small gradients up, and follows them and not the sum."""
ROOT = 0.5 + TOLERANCE


class Optimizers(Experiment):
    """The regret attained on [0.01, 1] at every step size of a grid, beside OGD's proved bound."""

    algorithms = tuple(RULES)

    horizons: Horizons = Field(min_length=2, description="The values of T.")
    eta_range: Rising[PositiveFloat] = Field(
        min_length=2, max_length=2, description="The least and the greatest step size."
    )
    step_sizes: int = Field(ge=2, description="How many, log-spaced.")

    def claims(self, check: Bundle) -> list[Claim]:
        best = check["best"]

        def outgrows(regret: xr.DataArray) -> Finding:
            return at_least(fits.exponent(self.horizons, regret), ROOT)

        def keeps(regret: xr.DataArray) -> Finding:
            return at_most(fits.exponent(self.horizons, regret), ROOT)

        adam, decay = (best.attained.sel(algorithm=name) for name in ("adam", "weight_decay"))
        where = f"On x = u²/4 in [0.01, 1], for T = {self.horizons[0]:,} to {self.horizons[-1]:,}"
        tuned = f"at the best of {self.step_sizes} constant step sizes for each T"
        proved = "OGD's proved bound, at its best step size", outgrows(best.upper_bound)
        row = partial(
            Section.BEYOND.claim,
            source="Other optimizers on u",
            quantity="exponent in T of the regret attained",
            interval=fits.MISFIT,
        )
        return [
            row(
                id="optimizers-momentum",
                statement=f"{where}, no sequence found forces more than √T on momentum with "
                f"β = {Momentum.beta}, {tuned}. That is a lower bound, so it does not show that "
                "momentum keeps √T.",
                finding=keeps(best.searched),
                control=("Weight decay", keeps(decay)),
            ),
            row(
                id="optimizers-adam",
                statement=f"{where}, the regret of Adam with its usual constants outgrows √T, "
                f"{tuned}. Reddi, Kale and Kumar's “On the Convergence of Adam and Beyond” "
                "shows that Adam can fail on convex losses too.",
                finding=outgrows(adam),
                control=proved,
            ),
            row(
                id="optimizers-weight-decay",
                statement=f"{where}, the regret of OGD with a fixed weight decay of "
                f"{WeightDecay.decay} on u outgrows √T, {tuned}.",
                finding=outgrows(decay),
                control=proved,
            ),
        ]

    def losses(self) -> Bundle:
        """One period of each wave."""
        periods = [np.repeat(wave[:2], wave[2:]).astype(float) for wave in WAVES]
        return {f"wave-{i}": xr.Dataset({"gradient": ("round", g)}) for i, g in enumerate(periods)}

    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        rule, longest = RULES[algorithm], self.horizons[-1]
        etas = fits.portable(np.geomspace(self.eta_range[0], self.eta_range[1], self.step_sizes))

        def regrets(index: int) -> xr.DataArray:
            period = LinearLosses(losses[f"wave-{index}"].gradient.values[:, None])
            wave = period.repeated(longest // period.rounds + 1).first(longest)
            played = run(rule, *PROBLEM, wave, xr.DataArray(etas, dims="eta"), record=self.horizons)
            return played.regret.sel(round=self.horizons).rename(round="horizon")

        regret = xr.concat(map(regrets, range(len(WAVES))), "wave").reset_coords(drop=True)
        bundle = {"waves": xr.Dataset({"regret": regret})}
        if algorithm == "momentum":
            steps = regret.max("wave").idxmin("eta").to_series().items()
            found = [worst_case(rule, *PROBLEM, eta, rounds).regret for rounds, eta in steps]
            bundle["searched"] = xr.Dataset({"searched": ("horizon", found)})
        return bundle

    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        regret = by_algorithm(runs, "waves").regret.max("wave")
        cases = [at_own_step("ogd", *PROBLEM, rounds) for rounds in self.horizons]
        bounds = [rounded_up(upper_bound(case.game("ogd"))) for case in cases]
        attained = regret.min("eta")
        searched = runs["momentum"]["searched"].searched.values
        best = {
            "attained": attained,
            "best_eta": regret.idxmin("eta"),
            "searched": np.maximum(attained.sel(algorithm="momentum", drop=True), searched),
            "upper_bound": ("horizon", bounds),
        }
        return {"best": xr.Dataset(best), "steps": xr.Dataset({"regret": regret.isel(horizon=-1)})}

    long_names = GLOSSARY | {
        "steps/regret": "largest regret over the waves",
        "attained": "largest regret over the waves, at the best step size",
        "best_eta": "step size at which the waves force the least",
        "searched": "largest regret found for momentum at that step size",
        "upper_bound": "proved bound on OGD's regret, at its best step size",
    }
