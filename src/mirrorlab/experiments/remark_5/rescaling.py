"""What a projection that both algorithms share does to their gap: the entropy, on the simplex."""

import numpy as np
import xarray as xr

from mirrorlab import Entropy, Simplex, Unconstrained, step
from mirrorlab.claims.measures.stacks import norm
from mirrorlab.domains.projections.euclidean import project

PROJECTIONS = ["none", "rescaling", "euclidean"]


def skewed_probe(dim: int, etas: list[float]) -> xr.Dataset:
    """x = (½, the rest equal) and g = (0, 1, …, 1).

    The steps differ a little in each light coordinate, and rescaling gathers that in the heavy one.
    """
    light = np.arange(dim) > 0
    x = np.where(light, 0.5 / (dim - 1), 0.5)
    probe = {"x": ("coordinate", x), "gradient": ("coordinate", 1.0 * light)}
    return xr.Dataset(probe, {"eta": etas})


def project_steps(algorithm: str, probe: xr.Dataset) -> xr.Dataset:
    """The point `x` after the step, under each of the projections."""
    dim = probe.sizes["coordinate"]
    free, rescaled = (
        step(algorithm, Entropy(), domain, probe.x, probe.gradient, probe.eta)
        for domain in (Unconstrained(dim), Simplex(dim))
    )
    after = ("projection", "eta", "coordinate"), [free, rescaled, project(Simplex(dim), free)]
    return xr.Dataset({"x": after}, {"projection": PROJECTIONS, "eta": probe.eta})


def projected_gaps(x: xr.DataArray) -> xr.DataArray:
    """The distance between the algorithms' points: of x in ℓ₂ and in ℓ₁, and of u in ℓ₂."""
    both = xr.Dataset({"x": x, "u": x.copy(data=Entropy().q_inverse(x.values))})
    apart = both.sel(algorithm="omd") - both.sel(algorithm="ogd")
    gaps = {"ℓ₂": norm(apart.x), "ℓ₁": norm(apart.x, 1), "u": norm(apart.u)}
    return xr.Dataset(gaps).to_dataarray("norm")
