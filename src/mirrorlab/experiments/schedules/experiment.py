"""With ηₜ = 1/√t and no floor, OGD inherits OMD's linear regret, and FTRL does not.

Of two experts, the first is right for a third of the rounds and the second after that. Mirror
descent weighs each round by its own ηₜ, and Σηₜ over the first third is more than over the rest,
so it never changes sides. FTRL weighs all rounds alike.
"""

from typing import Annotated

import numpy as np
import xarray as xr
from pydantic import Field

from mirrorlab import Entropy, LinearLosses, Simplex, run
from mirrorlab.arguments import Array
from mirrorlab.claims.experiment import Bundle, Claim, Experiment, Finding, Section
from mirrorlab.claims.glossary import GLOSSARY
from mirrorlab.claims.measures.fits import FIT_INTERVAL, Estimate, limiting_exponent
from mirrorlab.claims.measures.stacks import by_algorithm
from mirrorlab.claims.verdicts import exponent_at_most, near
from mirrorlab.specs.sequences import restore, store

MOST_ROUNDS = 10**6
"""Each sequence is stored whole."""
PATH_POINTS = 400


def inverse_root(t: Array) -> Array:
    return 1 / np.sqrt(t)


def change_of_leader(rounds: int) -> LinearLosses:
    return LinearLosses(np.repeat([[0, 1], [1, 0]], [rounds // 3, rounds - rounds // 3], axis=0))


class FallingStepSize(Experiment):
    """The entropy on two experts at ηₜ = 1/√t, with no floor and, as a control, with one."""

    algorithms = ("omd", "ogd", "ftrl")

    horizons: list[Annotated[int, Field(ge=3, le=MOST_ROUNDS)]] = Field(
        min_length=1, description="Each has a sequence of its own."
    )
    floor: float = Field(gt=0, lt=0.5, description="Of the control's simplex.")

    def claims(self, check: Bundle) -> list[Claim]:
        def growth(algorithm: str, floor: float = 0.0) -> Estimate:
            regret = check["experts"].regret.sel(algorithm=algorithm, floor=floor)
            return limiting_exponent(regret.horizon, regret.clip(min=1), limit=np.inf)

        def is_linear(floor: float) -> Finding:
            return near([growth("omd", floor), growth("ogd", floor)], 1)

        return [
            Section.BEYOND.claim(
                id="schedule-linear",
                source="Schedules",
                statement="With ηₜ = 1/√t and no floor, one change of the best expert gives OMD "
                "linear regret, and OGD too. For OMD this is known: see Fang et al. "
                "(arXiv:2006.02585).",
                quantity="exponent of max(1, regret) in T",
                interval=FIT_INTERVAL,
                finding=is_linear(0.0),
                control=(f"A floor of {self.floor:g}", is_linear(self.floor)),
            ),
            Section.BEYOND.claim(
                id="schedule-ftrl",
                source="Schedules",
                statement="On the same losses and schedule, FTRL's regret is O(√T).",
                quantity="exponent of max(1, regret) in T",
                interval=FIT_INTERVAL,
                finding=exponent_at_most(growth("ftrl"), 0.5),
                control=("OMD", exponent_at_most(growth("omd"), 0.5)),
            ),
        ]

    def losses(self) -> Bundle:
        return {f"T_{rounds}": store(change_of_leader(rounds)) for rounds in self.horizons}

    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        def play(floor: float, rounds: int) -> xr.Dataset:
            problem = Entropy(), Simplex(2, floor), restore(losses[f"T_{rounds}"])
            record = np.linspace(1, rounds, PATH_POINTS).round()
            return run(algorithm, *problem, inverse_root, record=record)

        floors, horizons = [0.0, self.floor], sorted(set(self.horizons))
        played = [[play(floor, rounds) for rounds in horizons] for floor in floors]
        regret = [[float(result.regret[-1]) for result in row] for row in played]
        weight = xr.concat([row[-1].x.isel(coordinate=1, drop=True) for row in played], "floor")
        variables = {"regret": (("floor", "horizon"), regret), "weight": weight.drop_vars("eta")}
        return {"experts": xr.Dataset(variables, {"floor": floors, "horizon": horizons})}

    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        return {"experts": by_algorithm(runs, "experts")}

    long_names = GLOSSARY | {"weight": "weight of the second expert, in the longest run"}
