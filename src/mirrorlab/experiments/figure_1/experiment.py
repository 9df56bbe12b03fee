"""Figure 1: on a fixed quadratic, gradient descent on x = u²/4 tracks exponentiated gradient.

The paper states no loss, step size or start, so this is a reconstruction.
"""

import numpy as np
import xarray as xr
from pydantic import Field, PositiveFloat, PositiveInt

from mirrorlab import Entropy, Euclidean, FilledSimplex, QuadraticLosses, run
from mirrorlab.claims.experiment import Bundle, Claim, Experiment, Finding, Section
from mirrorlab.claims.fields import Pair
from mirrorlab.claims.glossary import GLOSSARY
from mirrorlab.claims.measures.baselines import learner
from mirrorlab.claims.measures.landscapes import landscape
from mirrorlab.claims.measures.stacks import by_algorithm, distance_from_omd
from mirrorlab.claims.verdicts import at_most
from mirrorlab.specs.sequences import restore, store

CLOSE = 0.05
"""Paths are close if they never part by this share of the way from the start to the end."""


class Figure1(Experiment):
    """Both algorithms, and plain gradient descent as a control, on ½(x − c)ᵀA(x − c)."""

    algorithms = ("omd", "ogd", "gd")

    centre: Pair = Field(description="The loss's minimizer c.")
    curvature: tuple[Pair, Pair] = Field(description="The loss's Hessian A.")
    start: Pair
    floor: float = Field(ge=0, lt=0.5, description="Of the filled simplex.")
    eta: PositiveFloat
    rounds: PositiveInt
    grid: int = Field(ge=3, description="Points a side at which the landscapes are evaluated.")

    def claims(self, check: Bundle) -> list[Claim]:
        path = check["paths"].x.sel(algorithm="omd").values
        travelled = np.linalg.norm(path[-1] - path[0])

        def judge(algorithm: str) -> Finding:
            widest = check["distance"].distance.sel(algorithm=algorithm).max()
            return at_most((widest, self.rounds * Entropy.accuracy), CLOSE * travelled)

        return [
            Section.GHAI.claim(
                id="figure-1",
                source="Figure 1",
                quote="Gradient Descent using reparameterization q(u) = ¼u ⊙ u produces iterates "
                "that closely track Exponential Gradient for a simple fixed quadratic loss "
                "example.",
                statement="On a fixed quadratic of our choice, the whole path of reparameterized "
                "gradient descent stays close to that of exponentiated gradient.",
                predicted=f"at most {CLOSE * travelled:.3f}, or {CLOSE:.0%} of the way travelled",
                quantity="largest distance",
                interval="rounding error",
                finding=judge("ogd"),
                control=("Plain gradient descent on x", judge("gd")),
            )
        ]

    def losses(self) -> Bundle:
        quadratic = QuadraticLosses(self.centre, self.curvature, rounds=self.rounds)
        return {"quadratic": store(quadratic)}

    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        domain, quadratic = FilledSimplex(2, self.floor), restore(losses["quadratic"])
        problem = *learner(algorithm, Entropy()), domain, quadratic, self.eta
        return {"path": run(*problem, start=self.start, record="all")}

    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        entropy, x = Entropy(), by_algorithm(runs, "path").x.drop_vars("eta")
        side = np.linspace(0, 1, self.grid)
        edge = np.linspace(self.floor, 1 - self.floor, self.grid)
        border = np.vstack([[self.floor] * 2, np.transpose([edge, edge[::-1]]), [self.floor] * 2])
        best, corners = runs["omd"]["path"].best_fixed_point, ("corner", "coordinate")
        return {
            "paths": xr.Dataset({"x": x, "u": entropy.q_inverse(x)}),
            "distance": xr.Dataset({"distance": distance_from_omd(x)}),
            "best": xr.Dataset({"x": best, "u": entropy.q_inverse(best)}).drop_vars("eta"),
            "border": xr.Dataset(
                {"x": (corners, border), "u": (corners, entropy.q_inverse(border))}
            ),
            "landscape_x": landscape(Euclidean(), side, self.centre, self.curvature),
            "landscape_u": landscape(entropy, 2 * side, self.centre, self.curvature),
        }

    long_names = GLOSSARY | {
        "best/x": "best fixed point",
        "best/u": "parameter of the best fixed point",
        "border/x": "border of the domain K",
        "border/u": "border of K′ = q⁻¹(K)",
        "landscape_x/loss": "loss f(x)",
        "landscape_u/loss": "loss f(q(u))",
    }
