"""§3.2: gradient descent on W = UUᵀ/4 against matrix exponentiated gradient.

In the eigenvectors of W, a small step moves the entry Wᵢⱼ by −η·Gᵢⱼ times a mean of the eigenvalues
λᵢ and λⱼ: the arithmetic mean for OGD and the logarithmic mean for OMD. They agree on the diagonal.
"""

from functools import partial
from typing import Annotated

import numpy as np
import xarray as xr
from pydantic import Field, PositiveInt

from mirrorlab.arguments import Array
from mirrorlab.claims.experiment import Bundle, Claim, Experiment, Finding, Section
from mirrorlab.claims.glossary import GLOSSARY
from mirrorlab.claims.measures.fits import FIT_INTERVAL, limiting_exponent
from mirrorlab.claims.measures.loops import circle, growth, horizon
from mirrorlab.claims.measures.stacks import by_algorithm
from mirrorlab.claims.verdicts import near
from mirrorlab.experiments.matrices.rules import matrix_eg, matrix_gd, spectral
from mirrorlab.specs.sequences import seed_for

RULES = {"omd": matrix_eg, "ogd": matrix_gd}
KINDS = ["commuting", "general"]
PAULI = np.array([[[1.0, 0.0], [0.0, -1.0]], [[0.0, 1.0], [1.0, 0.0]]])
"""The 2 × 2 density matrices are (I + aσ₁ + bσ₂)/2, for (a, b) in the unit disc."""
LOOP_CENTRE, LOOP_RADIUS = (0.45, 0.0), 0.4
"""Off the disc's centre, about which the curl cancels by symmetry."""
PATH_POINTS = 200
MATRIX = ("row", "column")


def steering(path: Array, eta: float) -> Array:
    """The gradients that take OGD along the matrices: S = I − ηG/2 solves S·Wₜ·S = Wₜ₊₁."""
    root = spectral(np.sqrt, path[:-1])
    inverse = np.linalg.inv(root)
    factor = inverse @ spectral(np.sqrt, root @ path[1:] @ root) @ inverse
    return 2 * (np.eye(path.shape[-1]) - factor) / eta


class Matrices(Experiment):
    """One step from random density matrices, and whole runs on a loop of 2 × 2 ones."""

    side: int = Field(ge=2, le=64, description="Rows of the matrices that take one step.")
    seeds: PositiveInt = Field(description="Random pairs of a matrix and a gradient.")
    etas: list[Annotated[float, Field(gt=0, le=1)]] = Field(
        min_length=1, description="Step sizes of the single step."
    )
    laps: list[PositiveInt] = Field(
        min_length=1, description="Laps of the loop; k laps take T = (4πk)² rounds."
    )

    def claims(self, check: Bundle) -> list[Claim]:
        gap, regret = check["step"].gap, check["loop"].regret.sel(algorithm="ogd")

        def second_order(kind: str) -> Finding:
            return near(limiting_exponent(gap.eta, gap.sel(kind=kind).max("seed"), 0), 2)

        row = partial(
            Section.BEYOND.claim,
            source="Matrices, which §3.2 leaves open",
            interval=FIT_INTERVAL,
        )
        return [
            row(
                id="matrices-one-step",
                statement="Gradient descent on W = UUᵀ/4 is within O(η²) of matrix exponentiated "
                "gradient after one step, if the gradient commutes with W.",
                quantity="exponent in η of the largest gap over the seeds",
                finding=second_order("commuting"),
                control=("A gradient that does not commute with W", second_order("general")),
            ),
            row(
                id="matrices-regret",
                statement="At η = T^(−1/2), gradients that turn the eigenvectors of W round a loop "
                "give gradient descent on UUᵀ/4 linear regret.",
                quantity="exponent of regret in T",
                finding=near(growth(regret.sel(kind="general")), 1),
                control=(
                    "A loop of commuting matrices",
                    near(growth(regret.sel(kind="commuting")), 1),
                ),
            ),
        ]

    def pair(self, seed: int) -> tuple[Array, Array]:
        """A density matrix, and a gradient of each kind with Frobenius norm 1."""
        random = np.random.default_rng(seed_for(self.seed, "matrices", seed))
        basis, _ = np.linalg.qr(random.standard_normal((self.side, self.side)))
        spectrum = 10 ** random.uniform(-2, 0, self.side)
        entries = random.standard_normal((self.side, self.side))
        gradients = np.stack([np.diag(np.diag(entries)), entries + entries.T])
        gradients /= np.linalg.norm(gradients, axis=(1, 2), keepdims=True)
        return basis * (spectrum / spectrum.sum()) @ basis.T, basis @ gradients @ basis.T

    def losses(self) -> Bundle:
        start, gradient = map(np.array, zip(*map(self.pair, range(self.seeds)), strict=True))
        step = {
            "start": (("seed", *MATRIX), start),
            "gradient": (("seed", "kind", *MATRIX), gradient),
        }
        bundle = {"step": xr.Dataset(step, {"seed": range(self.seeds), "kind": KINDS})}
        for laps in self.laps:
            discs = [LOOP_CENTRE + circle(laps, LOOP_RADIUS, kind == "commuting") for kind in KINDS]
            paths = (np.eye(2) + np.tensordot(discs, PAULI, 1)) / 2
            gradients = [steering(path, horizon(laps) ** -0.5) for path in paths]
            loop = {
                "start": (MATRIX, paths[0, 0]),
                "gradient": (("kind", "round", *MATRIX), gradients),
            }
            bundle[f"laps-{laps}"] = xr.Dataset(loop, {"kind": KINDS})
        return bundle

    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        start, gradient = (
            losses["step"].start.values,
            losses["step"].gradient.transpose("kind", ...),
        )
        after = [RULES[algorithm](start, gradient.values[None], eta)[0] for eta in self.etas]
        step = gradient.expand_dims(eta=self.etas).copy(data=after).transpose("kind", "seed", ...)

        laps = sorted(set(self.laps))
        regrets, paths = zip(*(play(algorithm, losses[f"laps-{k}"]) for k in laps), strict=True)
        shown = paths[min(1, len(laps) - 1)]
        loop = xr.Dataset(
            {"regret": (("kind", "horizon"), np.transpose(regrets)), "path": shown},
            {"kind": KINDS, "horizon": [horizon(count) for count in laps]},
        )
        return {"step": xr.Dataset({"after": step}), "loop": loop}

    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        apart = runs["omd"]["step"].after - runs["ogd"]["step"].after
        return {
            "step": xr.Dataset({"gap": np.sqrt((apart**2).sum(MATRIX))}),
            "loop": by_algorithm(runs, "loop"),
        }

    long_names = GLOSSARY | {
        "start": "first density matrix W",
        "kind": "whether the gradient commutes with W",
        "after": "matrix after the step",
        "gap": "Frobenius distance between OMD's step and OGD's",
        "path": "the (a, b) of W = (I + aσ₁ + bσ₂)/2, on a loop that does not commute",
    }


def play(algorithm: str, loop: xr.Dataset) -> tuple[Array, xr.DataArray]:
    """Each kind's regret against a least eigenvector, and the general kind's path in the disc."""
    gradients, rounds = loop.gradient.transpose("round", ...).values, loop.sizes["round"]
    points = np.broadcast_to(loop.start, gradients.shape).copy()
    points[1:] = RULES[algorithm](points[0], gradients[:-1], rounds**-0.5)
    best = np.linalg.eigvalsh(gradients.sum(axis=0))[:, 0]
    marks = np.unique(np.linspace(1, rounds, PATH_POINTS).round()).astype(int)
    path = np.einsum("tij,cij->tc", points[marks - 1, KINDS.index("general")], PAULI)
    coords = {"round": marks, "coordinate": ["a", "b"]}
    return (gradients * points).sum(axis=(0, 2, 3)) - best, xr.DataArray(path, coords)
