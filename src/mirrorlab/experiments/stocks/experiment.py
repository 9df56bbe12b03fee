"""Real prices: both algorithms, the best fixed mix, and the step size at which OGD strays."""

from importlib.util import find_spec
from pathlib import Path
from typing import Self

import numpy as np
import xarray as xr
from pydantic import Field, PositiveFloat, model_validator

from mirrorlab import Entropy, Simplex, run
from mirrorlab.claims.experiment import Bundle, Claim, Experiment, Finding, Section
from mirrorlab.claims.glossary import GLOSSARY
from mirrorlab.claims.measures import fits
from mirrorlab.claims.measures.baselines import learner
from mirrorlab.claims.measures.stacks import by_algorithm, distance_from_omd
from mirrorlab.claims.verdicts import near
from mirrorlab.specs.sequences import restore, store
from mirrorlab.tables import read_losses


def prices_file() -> Path:
    """The monthly prices from Yahoo Finance that Matplotlib ships, found without importing it."""
    package = find_spec("matplotlib")
    assert package and package.origin
    return Path(package.origin).parent / "mpl-data" / "sample_data" / "Stocks.csv"


class Stocks(Experiment):
    """Entropy on the simplex, with the loss −log(r·x). Plain gradient descent is the control."""

    algorithms = ("omd", "ogd", "gd")

    columns: list[str] = Field(min_length=2, description="Stocks with a price in every month.")
    eta: PositiveFloat = Field(description="The step size whose wealth is shown month by month.")
    eta_range: tuple[PositiveFloat, PositiveFloat] = Field(description="Of the sweep.")
    step_sizes: int = Field(ge=3, description="How many the sweep has, evenly spaced in log η.")
    fit_up_to: PositiveFloat = Field(description="The largest η in the fit of the exponent.")
    apart: PositiveFloat = Field(description="The distance from OMD that counts as not tracking.")

    def claims(self, check: Bundle) -> list[Claim]:
        def judge(algorithm: str) -> Finding:
            fit = check["tracking"].sel(algorithm=algorithm)
            return near((fit.exponent, fit.uncertainty), 2)

        return [
            Section.BEYOND.claim(
                id="real-prices",
                source="Matplotlib's Stocks.csv",
                statement="On real prices and at small step sizes, the whole path of "
                "reparameterized gradient descent follows mirror descent's to second order in η.",
                quantity="exponent in η of the largest distance",
                interval=fits.FIT_INTERVAL,
                finding=judge("ogd"),
                control=("Plain gradient descent on x", judge("gd")),
            )
        ]

    @model_validator(mode="after")
    def _has_a_fit(self) -> Self:
        if self.eta_range[0] >= self.eta_range[1] or (self.sweep <= self.fit_up_to).sum() < 3:
            raise ValueError("eta_range must rise, with three step sizes or more up to fit_up_to")
        return self

    @property
    def sweep(self) -> np.ndarray:
        return np.geomspace(*self.eta_range, self.step_sizes)

    def files(self) -> list[Path]:
        return [prices_file()]

    def losses(self) -> Bundle:
        table = read_losses(prices_file(), "prices", self.columns)
        days = table.labels.astype("datetime64[D]").astype(float)
        year = ("round", 1970 + days / 365.2425)
        return {"prices": store(table.losses).assign_coords(coordinate=table.columns, year=year)}

    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        portfolio = restore(losses["prices"])
        problem = *learner(algorithm, Entropy()), Simplex(portfolio.dim), portfolio
        etas = xr.DataArray([self.eta, *self.sweep], dims="eta")
        played = run(*problem, etas, record="all", regret=False)
        return {"one": played.isel(eta=0), "sweep": played.isel(eta=slice(1, None))}

    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        prices = losses["prices"]
        portfolio = restore(prices)
        best = portfolio.best_fixed(Simplex(portfolio.dim), [portfolio.rounds])
        one, sweep = by_algorithm(runs, "one"), by_algorithm(runs, "sweep")
        distance = distance_from_omd(sweep.x).max("round")
        small = distance.sel(eta=slice(self.fit_up_to))
        exponents, errors = np.transpose(
            [fits.limiting_exponent(small.eta, row, 0) for row in small]
        )
        first_apart = distance.eta.where(distance > self.apart).min("eta")
        by_month = {
            "wealth": np.exp(-one.cumulative_loss.sel(algorithm=["omd", "ogd"])),
            "best_fixed_wealth": ("round", np.cumprod(prices.relatives.values @ best.point[0])),
        }
        return {
            "months": xr.Dataset(by_month, {"year": ("round", prices.year.values)}),
            "mix": xr.Dataset(
                {"weight": ("stock", best.point[0]), "optimality_gap": best.gap[0]},
                {"stock": prices.coordinate.values},
            ),
            "final": xr.Dataset(
                {"wealth": np.exp(-sweep.cumulative_loss[:2].isel(round=-1, drop=True))}
            ),
            "distance": xr.Dataset({"distance": distance}),
            "tracking": xr.Dataset(
                {
                    "exponent": ("algorithm", exponents),
                    "uncertainty": ("algorithm", errors),
                    "first_eta_apart": first_apart,
                    "apart": self.apart,
                }
            ),
        }

    long_names = GLOSSARY | {
        "coordinate": "stock",
        "stock": "stock",
        "year": "date, in years",
        "wealth": "wealth from a start of 1",
        "best_fixed_wealth": "wealth of the best fixed mix",
        "weight": "share of the stock in the best fixed mix",
        "distance": "largest ℓ₂ distance from OMD's point",
        "exponent": "fitted exponent of that distance, as η tends to 0",
        "apart": "distance that counts as not tracking",
        "first_eta_apart": "least step size at which the distance is above that",
    }
