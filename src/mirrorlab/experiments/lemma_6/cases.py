"""The step sizes η and perturbation sizes C that Lemma 6 is tested at, in a setting's own units.

The three terms of the bound are equal at η = √(2μD/T) and C = D/(GT). Every case is a multiple of
those, so the bound is one curve for all settings.
"""

import numpy as np
import xarray as xr

GRADIENT_SIZES = np.logspace(-2, 2, 9)
"""The values of G_F/G. Up to 1, the printed last term is at least the one that is meant."""
STEP_MULTIPLE = 10.0
"""Those gradients are met at this many times the best step size, where the last term rules."""
SUBLINEAR = 0.5
"""A horizon can show a rate once D/η is below this share of the regret of never moving."""


def sweeps(pair: xr.Dataset, rounds: int, points: int) -> xr.Dataset:
    """Four decades of C and then of η, around the best η for C = 0 and CTG = 10D."""
    sweep, flat = np.logspace(-2, 2, points), np.ones(points)
    axes = {"sweep": ["C", "eta"], "point": np.arange(points)}
    multiples = {
        "relative_eta": xr.DataArray([flat, sweep], axes),
        "relative_C": 10 * xr.DataArray([sweep, flat], axes),
    }
    cases = xr.Dataset({"T": rounds, **multiples}).expand_dims(setting=pair.setting.values)
    return cases.assign(
        eta=cases.relative_eta * pair.unit_step / rounds**0.5,
        C=cases.relative_C * pair.diameter / (pair.lipschitz * rounds),
    )


def large_gradients(pair: xr.Dataset, rounds: int, G: xr.DataArray) -> xr.Dataset:
    """Bounds G_F on either side of Assumption 2's G, at C = 0."""
    norm = G * xr.DataArray(GRADIENT_SIZES, {"gradient_size": GRADIENT_SIZES})
    eta = STEP_MULTIPLE * pair.unit_step / (norm * rounds**0.5)
    return xr.Dataset({"T": rounds, "G_F": norm, "eta": eta, "C": 0.0})


def power_laws(
    pair: xr.Dataset, horizons: list[int], powers: list[float], steps_per_decade: int
) -> xr.Dataset:
    """C = κηᵖ for each power p, at step sizes within a factor of ten of the one where CTG = D.

    κ makes all three terms equal at the first horizon that `is_long` enough to show a rate. From
    there the first two grow as T^(1/p), and the last no faster.
    """
    shortest = (pair.diameter / (pair.unit_step * SUBLINEAR * pair.round_regret)) ** 2
    first = shortest.clip(horizons[0], horizons[-1])
    multiples = np.logspace(-1, 1, 2 * steps_per_decade + 1)
    rounds, power, multiple = (
        xr.DataArray(values, {name: values})
        for name, values in [("horizon", horizons), ("power", powers), ("multiple", multiples)]
    )
    return xr.Dataset(
        {
            "T": rounds,
            "eta": pair.unit_step / first**0.5 * (first / rounds) ** (1 / power) * multiple,
            "C": pair.diameter / (pair.lipschitz * rounds) * multiple**power,
            "is_long": (rounds >= shortest).astype(int),
        }
    )
