"""The one-step gap where no projection acts, against its leading term ½η²g²q′²q″.

Both steps move x by −ηg·q′². Their second-order terms are η²g²q′²q″ for OMD and half of that for
OGD. Without a projection the coordinates do not interact, so one is enough.
"""

import numpy as np
import xarray as xr

from mirrorlab import Box, step
from mirrorlab.claims.measures.baselines import MISMATCH
from mirrorlab.claims.measures.one_step import least_gap
from mirrorlab.specs.problems import Problem

GRADIENTS = [1.0, -1.0, 0.5, -0.5]


def interior_range(setting: Problem, eta: float) -> tuple[float, float]:
    """The first and last point from which even the control's longest step stays inside."""
    geometry, domain = setting.build()
    low, high = domain.bounds
    x = np.linspace(low, high, 1000)[1:-1]
    reach = 2 * MISMATCH * eta * geometry.dual_slope(geometry.link(x), x)
    x = x[(x - reach > low) & (x + reach < high)]
    if not x.size:
        raise ValueError(f"etas are too large: at {eta:g}, no step stays well inside {domain}")
    return x[0], x[-1]


def interior_probes(setting: Problem, etas: list[float], points: int) -> xr.Dataset:
    """Evenly spread points, with the constant that is predicted at each."""
    geometry, domain = setting.build()
    x = np.linspace(*interior_range(setting, max(etas)), points)
    u = geometry.q_inverse(x)
    variables = {
        "x": ("point", x),
        "predicted": ("point", geometry.slope(u, x) ** 2 * geometry.bend(u, x) / 2),
        "least_gap": least_gap(geometry, domain),
    }
    return xr.Dataset(variables, {"gradient": GRADIENTS, "eta": etas})


def interior_steps(algorithm: str, setting: Problem, probes: xr.Dataset) -> xr.Dataset:
    """The points after the "matched" steps, and after the control's, where only OGD's q changes."""
    geometry, domain = setting.build()
    factors = [1.0, MISMATCH if algorithm == "ogd" else 1.0]
    sizes = xr.DataArray(factors, {"steps": ["matched", "mismatched"]}) * probes.eta
    grids = xr.broadcast(probes.x, probes.gradient, sizes)
    x, gradient, eta = (grid.values.reshape(-1, 1) for grid in grids)
    after = step(algorithm, geometry, Box(1, *domain.bounds), x, gradient, eta[:, 0])
    return xr.Dataset({"x": grids[0].copy(data=after.reshape(grids[0].shape))})


def interior_gaps(probes: xr.Dataset, apart: xr.DataArray) -> xr.Dataset:
    """The constant at each point, and the largest remainder at each η, from OMD − OGD."""
    scale = (probes.eta * probes.gradient) ** 2
    remainder = abs(apart - scale * probes.predicted).max(["point", "gradient"])
    return probes[["x", "predicted"]].assign(
        measured=(apart / scale).isel(eta=0, gradient=0, steps=0, drop=True),
        remainder=remainder.where(remainder > probes.least_gap, 0.0),
    )
