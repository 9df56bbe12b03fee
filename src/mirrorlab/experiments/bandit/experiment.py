"""Bandit feedback: one-point OGD with spherical smoothing, on the non-convex losses f∘q.

Barakat, Kontogiannis, Pollatos, Panageas and Varvitsiotis (arXiv:2605.26373) prove regret
O(T^(3/4)) for it. The slope of log regret settles very slowly, so the regret is also held against
a bound of that order whose constant is explicit.
"""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Annotated, Self

import numpy as np
import xarray as xr
from pydantic import Field, PositiveInt, model_validator

from mirrorlab import Box, Euclidean, LinearLosses, QuadraticLosses, run
from mirrorlab.arguments import Array
from mirrorlab.claims.experiment import Bundle, Claim, Experiment, Finding, Section
from mirrorlab.claims.fields import Rising
from mirrorlab.claims.glossary import GLOSSARY
from mirrorlab.claims.measures.fits import mean
from mirrorlab.claims.measures.log_factors import LOG_FIT_INTERVAL, exponent_up_to_logarithms
from mirrorlab.claims.verdicts import at_most, exponent_at_most
from mirrorlab.domains.base import Domain
from mirrorlab.geometry.base import Geometry
from mirrorlab.losses.bandit import BanditLosses, sphere
from mirrorlab.losses.base import Losses
from mirrorlab.specs.problems import Problem
from mirrorlab.specs.sequences import restore, seed_for, store

FAMILIES = ["linear", "quadratic"]
CONTROL_SEEDS = 2
"""The control's regret is nearly all bias, which hardly varies with the seed."""
GRID_POINTS = 1001
"""Of a coordinate's range, on which a loss's size and Lipschitz constant are found."""


def tuning(geometry: Geometry, box: Domain, rounds: int) -> tuple[float, float, float]:
    """Half the box's side in u, r, with δ = r·T^(−1/4) and η = 2rδ/√(dT).

    That η is the diameter over √T times the bound d/δ on the estimate, for losses of size 1.
    """
    radius = float(np.ptp(geometry.q_inverse(np.array(box.bounds)))) / 2
    delta = radius * rounds**-0.25
    return radius, delta, 2 * radius * delta / np.sqrt(box.dim * rounds)


def convex_bound(setting: Problem, terms: Callable[[Array], Array], rounds: int) -> float:
    """What the classical analysis would guarantee in expectation if f∘q were convex:

        d·r²/(2η) + ηT·(dF/δ)²/2 + (2 + √d)·δLT,

    where F bounds |f∘q| and L is its Lipschitz constant. The first two terms are OGD's regret on
    the smoothed losses. The last pays for the probe, the smoothing and the shrunk box. All three
    are proportional to T^(3/4). f is the sum of `terms`, one for each coordinate.
    """
    geometry, box = setting.build()
    (radius, delta, eta), d = tuning(geometry, box, rounds), box.dim
    x = np.linspace(*box.bounds, GRID_POINTS)
    values = terms(x[:, None])
    size = max(values.max(axis=0).sum(), -values.min(axis=0).sum())
    slopes = np.gradient(values, geometry.q_inverse(x), axis=0)
    lipschitz = np.linalg.norm(np.abs(slopes).max(axis=0))
    descent = d * radius**2 / (2 * eta) + eta * rounds * (d * size / delta) ** 2 / 2
    return float(descent + (2 + np.sqrt(d)) * delta * lipschitz * rounds)


def one_point_regret(
    geometry: Geometry, box: Domain, losses: Losses, directions: Array, record: list[int]
) -> Array:
    """Regret at the rounds in `record`, with the δ and η that suit the first of them."""
    _, delta, eta = tuning(geometry, box, record[0])
    played = losses.first(record[-1])
    bandit = BanditLosses(geometry, box, played, delta, directions[: played.rounds])
    return run("ogd", Euclidean(), bandit.shrunk, bandit, eta, record=record).regret.values


class Bandit(Experiment):
    """A fixed linear and a fixed quadratic loss, seen through one value a round.

    OGD is tuned to each horizon. The control keeps the δ and η of the shortest, and faces the
    linear loss alone.
    """

    algorithms = ("ogd",)

    settings: list[Problem] = Field(min_length=1, description="Geometries, each on a box.")
    gradient: list[float] = Field(min_length=1, description="Of the linear loss.")
    centre: list[float] = Field(min_length=1, description="Of the quadratic loss ½‖x − c‖².")
    horizons: Rising[Annotated[int, Field(ge=2, le=10**7)]] = Field(
        min_length=2, description="The values of T."
    )
    seeds: PositiveInt = Field(description="Draws of the learner's random directions.")

    def claims(self, check: Bundle) -> list[Claim]:
        def rate(played: xr.Dataset) -> Finding:
            means = played.regret.mean("seed").values.reshape(-1, len(self.horizons))
            fits = [exponent_up_to_logarithms(self.horizons, case) for case in means]
            return exponent_at_most(fits, 0.75)

        def within_bound(played: xr.Dataset) -> Finding:
            shares = played.share.transpose(..., "seed").values.reshape(-1, played.sizes["seed"])
            return at_most([mean(case) for case in shares], 1)

        frozen = "δ and η kept at those of the shortest horizon"
        return [
            Section.BEYOND.claim(
                id="bandit",
                source="Barakat et al., arXiv:2605.26373, abstract",
                quote="prove a O(T^(3/4)) expected regret bound for bandit OGD with spherical "
                "smoothing",
                statement="Told one loss value a round, OGD with spherical smoothing has expected "
                "regret O(T^(3/4)) on the non-convex losses.",
                quantity="exponent of mean regret in T, with a power of log T fitted too",
                interval=LOG_FIT_INTERVAL,
                finding=rate(check["regret"]),
                control=(frozen, rate(check["frozen"])),
            ),
            Section.BEYOND.claim(
                id="bandit-bound",
                source="Bandit feedback",
                statement=f"On two fixed losses and up to T = {self.horizons[-1]:,}, that regret "
                "keeps within the bound C·T^(3/4) that the classical analysis gives for convex "
                "losses, constant included.",
                quantity="largest mean regret ÷ bound",
                interval="95% interval of the mean over seeds",
                finding=within_bound(check["regret"]),
                control=(frozen, within_bound(check["frozen"])),
            ),
        ]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if len({setting.label for setting in self.settings}) < len(self.settings):
            raise ValueError("settings name a geometry twice")
        for setting in self.settings:
            _, box = setting.build()
            if not isinstance(box, Box) or box.low == box.high:
                raise ValueError(f"bandit feedback needs a box with an inside, got {box}")
            if not box.dim == len(self.gradient) == len(self.centre):
                raise ValueError(
                    f"gradient and centre must have the {box.dim} coordinates of {box}"
                )
        return self

    def losses(self) -> Bundle:
        rounds = self.horizons[-1]
        return {
            "linear": store(LinearLosses([self.gradient]).repeated(rounds)),
            "quadratic": store(QuadraticLosses(self.centre, rounds=rounds)),
        }

    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        built = {setting.label: setting.build() for setting in self.settings}
        seeds, horizons = range(self.seeds), self.horizons
        coords = {"loss": FAMILIES, "geometry": list(built), "seed": seeds, "horizon": horizons}
        tuned = xr.DataArray(np.nan, coords, dims=list(coords))
        frozen = tuned.sel(loss=["linear"], seed=seeds[:CONTROL_SEEDS]).copy()
        for seed in seeds:
            random = np.random.default_rng(seed_for(self.seed, "bandit", seed))
            directions = sphere(random, horizons[-1], len(self.centre))
            for family, label in product(FAMILIES, built):
                play = partial(one_point_regret, *built[label], restore(losses[family]), directions)
                tuned.loc[family, label, seed] = [play([T]).item() for T in horizons]
                if family in frozen.loss and seed in frozen.seed:
                    frozen.loc[family, label, seed] = play(horizons)
        return {"tuned": xr.Dataset({"regret": tuned}), "frozen": xr.Dataset({"regret": frozen})}

    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        regret, frozen = runs["ogd"]["tuned"].regret, runs["ogd"]["frozen"].regret
        terms = {
            "linear": lambda x: x * self.gradient,
            "quadratic": lambda x: (x - self.centre) ** 2 / 2,
        }
        cases = product(FAMILIES, self.settings, self.horizons)
        bounds = [convex_bound(setting, terms[family], t) for family, setting, t in cases]
        cell = regret.isel(seed=0, drop=True)
        bound = cell.copy(data=np.reshape(bounds, cell.shape))
        return {
            "regret": xr.Dataset({"regret": regret, "bound": bound, "share": regret / bound}),
            "frozen": xr.Dataset({"regret": frozen, "share": frozen / bound}),
        }

    long_names = GLOSSARY | {
        "loss": "loss function",
        "bound": "classical bound for convex losses",
        "share": "regret over the classical bound",
    }
