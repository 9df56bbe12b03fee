"""Reparameterizations that mix coordinates: one with a mirror map, and one with none.

Theorem 7 needs a diagonal Jacobian. Barakat, Kontogiannis, Pollatos, Panageas and Varvitsiotis
(arXiv:2605.26373) replace that by a Hessian compatibility condition, and prove that regret can be
linear without it. The examples here are this project's own.
"""

from functools import partial
from typing import Annotated, Self

import numpy as np
import xarray as xr
from pydantic import Field, PositiveInt, model_validator

from mirrorlab import Alternating, Box, FunctionMap, QuadraticLosses, run
from mirrorlab.arguments import Array
from mirrorlab.claims.experiment import Bundle, Claim, Experiment, Finding, Section
from mirrorlab.claims.fields import Pair, Rising
from mirrorlab.claims.glossary import GLOSSARY
from mirrorlab.claims.measures.fits import FIT_INTERVAL, limiting_exponent
from mirrorlab.claims.measures.loops import circle, growth, horizon
from mirrorlab.claims.measures.stacks import norm
from mirrorlab.claims.verdicts import exponent_at_most, near
from mirrorlab.experiments.mixing.maps import PlaneMap, mixed_sinh, shear
from mirrorlab.losses.base import Losses
from mirrorlab.specs.sequences import restore, seed_for, store

SQUARE, RADIUS = Box(2, -1, 1), 0.5
MINIMUM, AMPLITUDE = (-0.3, 0.3), 0.25
"""Of the quadratic and the alternating loss. Both keep an unprojected run inside the square."""
LAP_POINTS = 40
VECTORS = ("round", "coordinate")
STOKES_TOLERANCE = 0.05
"""The prediction leaves out terms of order η, which is about 0.01 at eight laps."""


def regret(mapping: PlaneMap, losses: Losses) -> float:
    """At η = T^(−1/2), from the start of the loop."""
    geometry = FunctionMap(mapping.q, mapping.pullback, mapping.q_inverse(np.array([RADIUS, 0])))
    return float(run("ogd", geometry, SQUARE, losses, losses.rounds**-0.5, record=[1]).regret[-1])


def regret_on_loop(mapping: PlaneMap, gradients: Array, path: Array) -> float:
    """`regret`, for gradients that lead OGD along the path. All its steps are checked at once."""
    x, eta = path[:-1], len(gradients) ** -0.5
    if not np.allclose(mapping.step(x, gradients, eta), path[1:], rtol=0, atol=1e-12):
        raise ValueError("the gradients do not lead OGD along the path")
    return float((gradients * x).sum() + np.abs(gradients.sum(axis=0)).sum())


class Mixing(Experiment):
    """Unprojected OGD in the square [−1, 1]², on losses that lead it round a circle and others."""

    matrix: tuple[Pair, Pair] = Field(description="The A of x = A·sinh(u).")
    etas: list[Annotated[float, Field(gt=0, le=0.1)]] = Field(
        min_length=1, description="Step sizes of the single step."
    )
    probes: PositiveInt = Field(description="Random points and unit gradients for that step.")
    laps: Rising[PositiveInt] = Field(description="Of the loop; k laps take T = (4πk)² rounds.")
    shears: list[Annotated[float, Field(gt=0, le=10)]] = Field(
        min_length=1, description="The values of c in x = (u₁, u₂ + c·u₁²) that vary the curl."
    )
    shear_laps: PositiveInt = Field(description="Laps for each of those.")

    def claims(self, check: Bundle) -> list[Claim]:
        gap, regret, rate = check["gap"], check["regret"], check["rate"]
        compatible = regret.drop_vars("shear").to_dataarray().max("variable")
        row = partial(Section.BEYOND.claim, source="Open question 2", interval=FIT_INTERVAL)
        barakat = "Barakat et al., arXiv:2605.26373, abstract"

        def follows_stokes(measured: xr.DataArray) -> Finding:
            return near((measured / rate.stokes, 0), 1, STOKES_TOLERANCE)

        return [
            row(
                id="mixing-one-step",
                statement="Gradient descent on x = A·sinh(u), whose Jacobian is not diagonal, is "
                "within O(η²) of a mirror descent after one step.",
                quantity="exponent in η of the largest gap over the probes",
                finding=near(limiting_exponent(gap.eta, gap.matched, 0), 2),
                control=(
                    "The mirror map of sinh, without A",
                    near(limiting_exponent(gap.eta, gap.unmixed, 0), 2),
                ),
            ),
            row(
                id="mixing-sqrt-t",
                source=barakat,
                quote="We replace the diagonal-Jacobian sufficient condition with a "
                "necessary-and-sufficient Hessian compatibility condition",
                statement="On our example x = A·sinh(u), whose Jacobian is not diagonal but whose "
                "(JJᵀ)⁻¹ is a Hessian, regret on three loss sequences is O(√T).",
                quantity="exponent in T of the largest of the three regrets",
                finding=exponent_at_most(growth(compatible), 0.5),
                control=(
                    "q = (u₁, u₂ + u₁²), which has no mirror map",
                    exponent_at_most(growth(regret.shear), 0.5),
                ),
            ),
            row(
                id="mixing-linear",
                source=barakat,
                quote="when it fails, we construct a smooth reparameterization and an adversarial "
                "sequence of hidden-convex losses for which OGD suffers Ω(T) regret",
                statement="Our example q = (u₁, u₂ + u₁²) has no mirror map, and losses that lead "
                "the point round a circle give it linear regret.",
                quantity="exponent of regret in T",
                finding=near(growth(regret.shear), 1),
                control=("The same circle, for x = A·sinh(u)", near(growth(regret.mixed_sinh), 1)),
            ),
            row(
                id="mixing-curl",
                statement="On that circle, the regret per round of q = (u₁, u₂ + c·u₁²) is the "
                "curl of (JJᵀ)⁻¹ times the area enclosed, over 4π.",
                quantity="measured ÷ predicted, at the c where it is furthest from 1",
                interval="none: exact for this horizon",
                finding=follows_stokes(rate.circle),
                control=(
                    "The loop flattened, so that it encloses nothing",
                    follows_stokes(rate.flat),
                ),
            ),
        ]

    @model_validator(mode="after")
    def _is_invertible(self) -> Self:
        if not 0.5 <= np.linalg.svdvals(self.matrix).min() <= np.linalg.norm(self.matrix, 2) <= 2:
            raise ValueError("matrix must have singular values from 0.5 to 2, to suit the square")
        return self

    def maps(self) -> dict[str, PlaneMap]:
        return {"mixed_sinh": mixed_sinh(np.array(self.matrix)), "shear": shear(1.0)}

    def losses(self) -> Bundle:
        random = np.random.default_rng(seed_for(self.seed, "mixing"))
        x, gradient = random.uniform(-RADIUS, RADIUS, (2, self.probes, 2))
        gradient /= np.linalg.norm(gradient, axis=1, keepdims=True)
        axes, longest, maps = ("probe", "coordinate"), horizon(self.laps[-1]), self.maps()
        bundle = {
            "probes": xr.Dataset({"x": (axes, x), "gradient": (axes, gradient)}),
            "quadratic": store(QuadraticLosses(MINIMUM, rounds=longest)),
            "alternating": store(Alternating(2, longest, scale=AMPLITUDE)),
            "shears": xr.Dataset(),
        }
        for laps in self.laps:
            loops = {name: (VECTORS, q.steering(circle(laps, RADIUS))) for name, q in maps.items()}
            bundle[f"laps-{laps}"] = xr.Dataset(loops)
        for name in ("circle", "flat"):
            path = circle(self.shear_laps, RADIUS, name == "flat")
            gradients = [shear(c).steering(path) for c in self.shears]
            bundle["shears"][name] = ("shear", *VECTORS), gradients
        return bundle

    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        x, gradient = (losses["probes"][name].values[:, None] for name in ("x", "gradient"))
        eta, cell = np.array(self.etas)[:, None], ("probe", "eta", "coordinate")
        step = xr.Dataset(coords={"eta": self.etas})
        if algorithm == "ogd":
            step["x"] = cell, self.maps()["mixed_sinh"].step(x, gradient, eta)
            return {"step": step, "regret": self.regrets(losses), "rate": self.rates(losses)}
        for name, a in [("matched", np.array(self.matrix)), ("unmixed", np.eye(2))]:
            link = np.arctan(x @ np.linalg.inv(a).T)  # That of sinh, in the coordinates A⁻¹x.
            step[name] = cell, np.tan(link - eta * gradient @ a) @ a.T
        return {"step": step}

    def regrets(self, losses: Bundle) -> xr.Dataset:
        maps, horizons = self.maps(), [horizon(laps) for laps in self.laps]
        found = xr.Dataset(coords={"horizon": horizons})
        for name, mapping in maps.items():
            loops = [(losses[f"laps-{k}"][name].values, circle(k, RADIUS)) for k in self.laps]
            found[name] = "horizon", [regret_on_loop(mapping, *loop) for loop in loops]
        for name in ("quadratic", "alternating"):
            values = [regret(maps["mixed_sinh"], restore(losses[name]).first(t)) for t in horizons]
            found[f"mixed_sinh_{name}"] = "horizon", values
        return found

    def rates(self, losses: Bundle) -> xr.Dataset:
        found = xr.Dataset(coords={"shear": self.shears})
        for name, loops in losses["shears"].items():
            path = circle(self.shear_laps, RADIUS, name == "flat")
            cases = zip(self.shears, loops.values, strict=True)
            found[name] = "shear", [regret_on_loop(shear(c), g, path) / len(g) for c, g in cases]
        return found

    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        apart, rate = runs["omd"]["step"] - runs["ogd"]["step"].x, runs["ogd"]["rate"]
        curl = 2.0 * rate.shear
        return {
            "gap": apart.map(norm).max("probe"),
            "regret": runs["ogd"]["regret"],
            # A lap costs curl·area/η, and there are ηT/4π laps.
            "rate": rate.assign(curl=curl, stokes=curl * np.pi * RADIUS**2 / (4 * np.pi)),
            "sums": self.summed_gradients(losses),
        }

    def summed_gradients(self, losses: Bundle) -> xr.Dataset:
        """η·Σg in the first coordinate, along one of the shorter loops."""
        laps = self.laps[min(2, len(self.laps) - 1)]
        rounds = horizon(laps)
        marks = np.linspace(0, rounds - 1, LAP_POINTS * laps).astype(int)
        sums = losses[f"laps-{laps}"].isel(coordinate=0).cumsum("round") * rounds**-0.5
        return sums.isel(round=marks).assign_coords(lap=("round", (marks + 1) * laps / rounds))

    long_names = GLOSSARY | {
        "probes/x": "point before the step",
        "step/x": "point after OGD's step on x = A·sinh(u)",
        "step/matched": "point after OMD's step with the mirror map of A·sinh",
        "step/unmixed": "point after OMD's step with the mirror map of sinh",
        "gap/matched": "largest distance from OMD's step with the mirror map of A·sinh",
        "gap/unmixed": "largest distance from OMD's step with the mirror map of sinh",
        "laps/mixed_sinh": "gradient that leads x = A·sinh(u) round the circle",
        "laps/shear": "gradient that leads the shear round the circle",
        "shears/circle": "gradient that leads each shear round the circle",
        "shears/flat": "gradient that leads each shear round the flat loop",
        "regret/mixed_sinh": "regret of x = A·sinh(u) on the circle",
        "regret/shear": "regret of the shear on the circle",
        "mixed_sinh_quadratic": "regret of x = A·sinh(u) on the quadratic",
        "mixed_sinh_alternating": "regret of x = A·sinh(u) on alternating gradients",
        "rate/shear": "c in the shear x = (u₁, u₂ + c·u₁²)",
        "rate/circle": "regret per round on the circle",
        "rate/flat": "regret per round on the flat loop",
        "curl": "size of the curl of (JJᵀ)⁻¹",
        "stokes": "regret per round by Stokes's theorem",
        "lap": "laps completed",
        "sums/mixed_sinh": "η·Σg in the first coordinate, for x = A·sinh(u)",
        "sums/shear": "η·Σg in the first coordinate, for the shear",
    }
