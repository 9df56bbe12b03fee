"""Equations (1) to (3), and Amid and Warmuth's main theorem: in continuous time nothing is lost."""

from collections.abc import Callable
from typing import Self

import numpy as np
import xarray as xr
from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from mirrorlab import Box, Euclidean, QuadraticLosses, run
from mirrorlab.arguments import Array
from mirrorlab.claims.experiment import Bundle, Claim, Experiment, Finding, Section
from mirrorlab.claims.fields import Rising
from mirrorlab.claims.glossary import GLOSSARY
from mirrorlab.claims.measures.fits import FIT_INTERVAL
from mirrorlab.claims.measures.orders import exponents, judge_order
from mirrorlab.claims.measures.stacks import by_algorithm, distance_from_omd, norm, stack
from mirrorlab.claims.verdicts import at_most
from mirrorlab.geometry.base import Geometry
from mirrorlab.specs.problems import GeometrySpec
from mirrorlab.specs.sequences import seed_for

PATH = ("geometry", "time", "seed", "coordinate")
SOLVER_TOLERANCE = 1e-12
COINCIDE = 1e-7
"""Ten times the error that a tabulated geometry may have, and far above the solver's."""
ROUNDING = 1e-13
"""A remainder below this is mostly the rounding of the divergence."""


class Flows(Experiment):
    """Both flows and both algorithms on random bowls ½(x − c)ᵀA(x − c).

    Each A is diagonally dominant, so no flow lets ‖x − c‖∞ grow. That keeps every path inside
    `interval`, and nothing is ever projected.
    """

    algorithms = ("omd", "ogd", "gd")

    geometries: list[GeometrySpec] = Field(min_length=1, description="Each covers the interval.")
    interval: tuple[float, float] = Field(description="Where every coordinate stays.")
    dim: PositiveInt = Field(description="The number of coordinates.")
    seeds: PositiveInt = Field(description="Random bowls, each with its own start.")
    duration: PositiveFloat = Field(description="The time η·t at which the paths end.")
    samples: PositiveInt = Field(description="Evenly spaced times at which they are compared.")
    substeps: Rising[PositiveInt] = Field(
        min_length=2, description="Rounds from one such time to the next. Each sets a step size."
    )
    distances: Rising[PositiveFloat] = Field(min_length=2, description="‖u − v‖₂ in Equation (3).")

    def claims(self, check: Bundle) -> list[Claim]:
        flows, steps, remainders = check["flows"], check["steps"], check["remainder"]
        geometries = "; ".join(map(str, flows.geometry.values))
        return [
            Section.GHAI.claim(
                id="euler-steps",
                source="§3",
                quote="We note, Algorithm 1 and Algorithm 2 are the (projected) forward euler "
                "discretizations of (1) and (2).",
                statement="Algorithms 1 and 2 approach their flows at first order in η.",
                quantity="lowest exponent in η of the distance",
                interval=FIT_INTERVAL,
                finding=has_order(steps.distance, "eta", 1),
                control=(
                    "The distance from plain gradient flow on x",
                    has_order(steps.control, "eta", 1),
                ),
            ),
            Section.GHAI.claim(
                id="equation-3",
                source="Equation (3)",
                quote="up to second order factors in ‖u − v‖₂ D_R(q(u)‖q(v)) ≈ ½‖u − v‖₂²",
                statement="The divergence of q(u) from q(v) is ½‖u − v‖², up to a cubic remainder.",
                quantity="lowest exponent of the remainder",
                interval=FIT_INTERVAL,
                finding=has_order(remainders.remainder, "separation", 3),
                control=(
                    "Without q: the divergence of x from y against ½‖x − y‖²",
                    has_order(remainders.control, "separation", 3),
                ),
            ),
            Section.AMID.claim(
                id="main-theorem",
                source="Main theorem",
                quote="For the reparameterization function w = q(u) with the property that "
                "range(q) = dom(f), the two updates … coincide if "
                "… we have (J_f(w))⁻¹ = J_q(u)(J_q(u))ᵀ",
                statement="From w(0) = q(u(0)), mirror flow on a loss L and gradient flow on L∘q "
                "follow one path. These are Equations (1) and (2) of Ghai, Lu and Hazan. "
                f"The geometries are: {geometries}.",
                quantity="largest distance",
                interval="the change when the solver's tolerance is ten times wider",
                finding=coincide(flows, "ogd"),
                control=("Plain gradient flow on x", coincide(flows, "gd")),
            ),
        ]

    @model_validator(mode="after")
    def _stays_inside(self) -> Self:
        (low, high), x = self.interval, np.linspace(*self.interval, 6)
        if len(self.built()) < len(self.geometries):
            raise ValueError("geometries lists one of them twice")
        for label, geometry in self.built().items():
            if not geometry.low < low < high < geometry.high:
                raise ValueError(f"interval must rise, strictly inside the range of {label}")
            if not np.any(geometry.bend(geometry.q_inverse(x), x)):
                raise ValueError(
                    f"{label} has a straight q, and plain gradient flow is the control"
                )
            room = np.diff(geometry.q_inverse(x))
            if self.distances[-1] > (most := min(room[:2].sum(), room[3:].sum())):
                raise ValueError(f"distances above {most:.3g} leave the interval under {label}")
        return self

    def built(self) -> dict[str, Geometry]:
        return {spec.label: spec.build() for spec in self.geometries}

    def losses(self) -> Bundle:
        """c is in the interval's middle fifth, and the start within two fifths of it."""
        uniform = np.random.default_rng(seed_for(self.seed, "flows")).uniform
        (low, high), shape, point = self.interval, (self.seeds, self.dim), PATH[2:]
        centre = low + (high - low) * uniform(0.4, 0.6, shape)
        start = centre + (high - low) * uniform(-0.4, 0.4, shape)
        coupling = np.triu(uniform(-1, 1, (*shape, self.dim)), 1) / self.dim
        curvature = coupling + coupling.mT + np.eye(self.dim) * uniform(1, 2, shape)[..., None]
        bowls = {
            "centre": (point, centre),
            "start": (point, start),
            "curvature": ((*point, "other_coordinate"), curvature),
        }
        return {"bowls": xr.Dataset(bowls)}

    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        bowls, built = losses["bowls"], self.built()
        centre, start, curvature = (bowls[key].values for key in ("centre", "start", "curvature"))
        times = np.linspace(0, self.duration, self.samples + 1)

        def gradient(x: Array) -> Array:
            return np.einsum("sij,sj->si", curvature, x - centre)

        def follow(tolerance: float) -> Array:
            problem = gradient, start, times, tolerance
            return np.array([flow(algorithm, geometry, *problem) for geometry in built.values()])

        def discretize(geometry: Geometry, substeps: int) -> Array:
            record, box = 1 + substeps * np.arange(self.samples + 1), Box(self.dim, *self.interval)
            eta, points = times[1] / substeps, []
            for seed, first in enumerate(start):
                bowl = QuadraticLosses(centre[seed], curvature[seed], rounds=record[-1])
                played = algorithm, geometry, box, bowl, eta
                points.append(run(*played, start=first, record=record, regret=False).x.values)
            return np.stack(points, axis=1)

        x = follow(SOLVER_TOLERANCE)
        paths = xr.Dataset({"x": (PATH, x)}, {"geometry": list(built), "time": times})
        if algorithm in ("omd", "ogd"):
            steps = [[discretize(each, n) for each in built.values()] for n in self.substeps]
            paths["steps"] = (("eta", *PATH), steps)
            paths["eta"] = times[1] / np.array(self.substeps)
            paths["solver_error"] = abs(paths.x - follow(10 * SOLVER_TOLERANCE)).max(PATH[1:])
        return {"paths": paths}

    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        x = stack({name: run["paths"][["x"]] for name, run in runs.items()}, "algorithm").x
        stepped = by_algorithm({name: runs[name] for name in ("omd", "ogd")}, "paths")
        flow_gaps = {
            "distance": distance_from_omd(x).max("time"),
            "solver_error": stepped.solver_error.sum("algorithm"),
        }
        step_gaps = {
            "distance": norm(stepped.steps - stepped.x).max("time"),
            "control": norm(stepped.steps - x.sel(algorithm="gd", drop=True)).max("time"),
        }
        return {
            "paths": xr.Dataset({"x": x.isel(seed=0)}),
            "flows": xr.Dataset(flow_gaps),
            "steps": xr.Dataset(step_gaps),
            "remainder": self.remainders(losses["bowls"]),
        }

    def remainders(self, bowls: xr.Dataset) -> xr.Dataset:
        """The largest |D_R(q(u)‖q(v)) − ½‖u − v‖²| with q(v) = c and u along an axis from v.

        The control leaves q out, and compares D_R(x‖y) with ½‖x − y‖² at the same points.
        """
        y, distances = bowls.centre.values, np.array(self.distances)
        axes = np.vstack([np.eye(self.dim), -np.eye(self.dim)])[:, None, None]
        found = []
        for geometry in self.built().values():
            x = geometry.q(geometry.q_inverse(y) + axes * distances[:, None, None])
            squares = np.broadcast_arrays(distances[:, None] ** 2, ((x - y) ** 2).sum(axis=-1))
            found.append(abs(geometry.divergence(x, y) - np.divide(squares, 2)).max(axis=1))
        cell = ("geometry", "separation", "seed")
        remainder, control = np.swapaxes(found, 0, 1)
        return xr.Dataset(
            {"remainder": (cell, remainder), "control": (cell, control)},
            {"geometry": list(self.built()), "separation": distances},
        )

    long_names = GLOSSARY | {
        "centre": "minimizer c of the bowl",
        "start": "first point",
        "curvature": "Hessian A of the bowl",
        "time": "time η·t",
        "x": "point of the flow",
        "steps": "point of the algorithm's discrete steps",
        "solver_error": "change of the flow when the solver's tolerance is ten times wider",
        "flows/distance": "largest distance from the mirror flow",
        "steps/distance": "largest distance of the steps from their own flow",
        "steps/control": "largest distance of the steps from plain gradient flow",
        "separation": "‖u − v‖₂",
        "remainder": "largest |D_R(q(u)‖q(v)) − ½‖u − v‖²|",
        "remainder/control": "largest |D_R(x‖y) − ½‖x − y‖²|",
    }


def flow(
    algorithm: str,
    geometry: Geometry,
    gradient: Callable[[Array], Array],
    start: Array,
    times: Array,
    tolerance: float,
) -> Array:
    """The algorithm's flow at each of the times, by Dormand and Prince's method of order 8.

    Mirror flow moves z = ∇R(x) at the velocity −∇f(x), and gradient flow moves z = u at −q′ ⊙ ∇f.
    """
    from scipy.integrate import solve_ivp

    geometry = Euclidean() if algorithm == "gd" else geometry
    is_mirror = algorithm == "omd"
    state = geometry.link if is_mirror else geometry.q_inverse
    point = geometry.inverse_link if is_mirror else geometry.q

    def velocity(_: float, flat: Array) -> Array:
        z = flat.reshape(start.shape)
        x = point(z)
        speed = 1.0 if is_mirror else geometry.slope(z, x)
        return (-speed * gradient(x)).ravel()

    first, span = state(start).ravel(), (0, times[-1])
    path = solve_ivp(velocity, span, first, "DOP853", times, rtol=tolerance, atol=tolerance)
    if not path.success:
        raise ValueError(f"the flow cannot be integrated: {path.message}")
    return point(path.y.T.reshape(len(times), *start.shape))


def coincide(flows: xr.Dataset, algorithm: str) -> Finding:
    """Whether a flow keeps to the mirror flow, in every geometry and on every bowl."""
    widest = flows.distance.sel(algorithm=algorithm).max(skipna=False)
    return at_most((widest, flows.solver_error.max()), COINCIDE)


def has_order(values: xr.DataArray, along: str, power: int) -> Finding:
    """Whether every curve, of each geometry and bowl, vanishes at least as this power."""
    return judge_order(exponents(values.where(values > ROUNDING, 0.0), along), power)
