"""Three adversaries for Lemma 6, one for each term of CTG/η + D/η + ηG_F²T/(2μ), with G_F = 1.

Let y and x* be the pair at which v = R″(y)(y − x*), the gradient of D_R(x*‖·), is longest.

hold       From y, a constant gradient along R″(y)v, so weak that OMD moves at most C and the
           perturbation takes it back. To first order each round then costs C‖v‖/η = CG/η.
escape     The same at full strength. The way from y to x* costs about D_R(x*‖y)/η.
alternate  From the centre, gradients g, −g, g, … punish every move. It needs no perturbation.
"""

import numpy as np
import xarray as xr

from mirrorlab import LinearLosses, Perturbation, run, step
from mirrorlab.arguments import Array
from mirrorlab.claims.measures.constants import constants
from mirrorlab.claims.measures.fits import portable
from mirrorlab.domains.base import Domain
from mirrorlab.geometry.base import Geometry
from mirrorlab.worst_regret.suprema import largest_sum

INSIDE = 0.99
"""Where G is infinite, the pair is sought in the domain shrunk about its centre by this factor."""
STRENGTH_RANGE, BISECTIONS, MARGIN = 20.0, 16, 0.99
"""`hold` seeks its strength within this factor of the first-order one, and stays just below it."""


def steepest_pair(geometry: Geometry, domain: Domain) -> xr.Dataset:
    """The `start` y and the unit gradient, with the finite scales that size an experiment.

    `lipschitz` is ‖v‖, `speed` is the length of an OMD step from y over η, `round_regret` is a
    round's regret at y, and `unit_step` is √(2μD), the bound's best step size at T = 1 and C = 0.
    """
    found, centre = constants(geometry, domain), domain.centre()[0]
    geometry, share = geometry.on(*domain.bounds), 1.0 if found.met else INSIDE

    def inside(x: Array) -> Array:
        return (share * x + (1 - share) * centre).clip(*domain.bounds)

    def squared_slope(x: Array, y: Array) -> Array:
        return geometry.divergence_gradient(inside(x), inside(y)) ** 2

    best, start = inside(largest_sum(squared_slope, domain).at)
    v = geometry.divergence_gradient(best, start)
    inverse_curvature = geometry.dual_slope(geometry.link(start), start)
    gradient = v / inverse_curvature / np.linalg.norm(v / inverse_curvature)
    diameter = found.D if found.met else geometry.divergence(best, start)
    return xr.Dataset(
        {
            "start": ("coordinate", start),
            "gradient": ("coordinate", gradient),
            "lipschitz": np.linalg.norm(v),
            "diameter": diameter,
            "speed": np.linalg.norm(inverse_curvature * gradient),
            "round_regret": gradient @ (start - domain.linear_minimizer(gradient)),
            "unit_step": np.sqrt(2 * (found.mu or 1.0) * diameter),
        },
        {"coordinate": range(domain.dim)},
    )


def holding_strength(
    geometry: Geometry, domain: Domain, pair: xr.Dataset, eta: Array, size: Array
) -> Array:
    """For each step size, the largest ‖g‖₂ ≤ 1 whose step a perturbation of this size undoes."""
    start, gradient = pair.start.values, pair.gradient.values
    # No trial is the first-order strength itself, at which rounding could decide.
    held, factor = MARGIN * size / float(pair.speed) / STRENGTH_RANGE, STRENGTH_RANGE
    for _ in range(BISECTIONS):
        landed = step("omd", geometry, domain, start, gradient, (factor * held).ravel())
        is_undone = np.linalg.norm(landed - start, axis=-1).reshape(size.shape) <= size
        held, factor = np.where(is_undone, factor * held, held), factor**0.5
    return np.minimum(MARGIN * held / eta, 1.0)


def regrets(
    geometry: Geometry,
    domain: Domain,
    pair: xr.Dataset,
    cases: xr.Dataset,
    perturbation: str,
    seed: int = 0,
) -> xr.DataArray:
    """Each adversary's regret after `T` rounds at each `eta` and `C`.

    The `perturbation` is "none", "random" or "adversarial".
    """
    grids = xr.broadcast(cases.eta, cases.C, cases["T"])
    eta, size, rounds = portable(grids[0]), portable(grids[1]), grids[2].values
    direction = "random" if perturbation == "random" else "back"

    def play(gradients: list[Array], start: Array, eta: Array, size: Array) -> Array:
        """The cases of a horizon make one sweep, in which those that are alike share a run."""
        eta, size, horizon = np.broadcast_arrays(eta, size, rounds)
        regret = np.empty(eta.shape)
        for T in np.unique(horizon):
            own = horizon == T
            (etas, sizes), index = np.unique([eta[own], size[own]], axis=1, return_inverse=True)
            losses, sweep = LinearLosses(gradients).repeated(T).first(T), xr.Variable("eta", etas)
            nudge = Perturbation(sizes, direction, seed)
            problem = "omd", geometry, domain, losses, sweep
            played = run(*problem, start=start, record=[T], perturbation=nudge)
            regret[own] = played.regret.values[index, -1]
        return regret

    # A perturbation of size 0 changes nothing, and spares the compiling of another loop.
    at_start, at_centre = size * (perturbation != "none"), size * (perturbation == "random")
    strength = holding_strength(geometry, domain, pair, eta, size) if size.all() else 1.0
    # The gradient s·g at step η plays the points of g at step s·η, so one sweep serves every s.
    etas = np.array([strength * eta, eta])
    hold, escape = play([pair.gradient.values], pair.start.values, etas, at_start)
    g = (-1.0) ** np.arange(domain.dim) / domain.dim**0.5  # Its signs alternate, to move a simplex.
    table = {
        "hold": strength * hold,
        "escape": escape,
        "alternate": play([g, -g], domain.centre(), eta, at_centre),
    }
    coords = {"adversary": list(table), **grids[0].coords}
    return xr.DataArray(list(table.values()), coords, ("adversary", *grids[0].dims))
