"""From the runs of perturbed OMD to the numbers that Lemma 6 is judged by."""

import numpy as np
import xarray as xr

from mirrorlab.claims.experiment import Bundle
from mirrorlab.claims.measures.orders import exponents


def bounds(found: xr.Dataset, cases: xr.Dataset) -> xr.Dataset:
    """The bound, the bound without its first term, and the one printed. G_F is 1 by default."""
    rounds, eta, norm = cases["T"], cases.eta, cases.get("G_F", 1.0)
    first, second, last = cases.C * rounds / eta, found.D / eta, eta * rounds / (2 * found.mu)
    return xr.Dataset(
        {
            "corrected": first * found.lipschitz + second + last * norm**2,
            "truncated": second + last * norm**2,
            "printed": first * found.G + second + last * found.G**2,
        }
    )


def compare(plan: Bundle, regrets: xr.Dataset) -> Bundle:
    """`plan` has the constants and the cases, and `regrets` each adversary's regret in them."""
    largest, pair, found = regrets.max("adversary"), plan["pair"], plan["constants"]
    swept, in_sweeps = largest[["none", "random", "adversarial"]], bounds(found, plan["sweeps"])
    last_term = largest.large_gradients / bounds(found, plan["large_gradients"])
    ratios = [
        *(regret / in_sweeps for regret in swept.values()),
        largest.power_laws / bounds(found, plan["power_laws"]),
        last_term,
    ]
    highest = [each.max(set(each.dims) - {"setting"}) for each in ratios]
    unit = pair.diameter * plan["sweeps"]["T"] ** 0.5 / pair.unit_step
    is_long = plan["power_laws"].is_long
    return {
        "sweeps": swept.merge(plan["sweeps"]).assign(bound=in_sweeps.corrected, unit=unit),
        "last_term": last_term[["corrected", "printed"]],
        "exponents": rates(largest.power_laws.where(is_long)),
        "control_exponents": rates(largest.unperturbed_law.where(is_long)),
        "largest_ratio": xr.concat(highest, "cases").max("cases"),
        "constants": found,
    }


def rates(regret: xr.DataArray) -> xr.Dataset:
    """The exponents of T in the regret at the best of the step sizes."""
    return exponents(regret.min("multiple", skipna=False), "horizon", np.inf)
