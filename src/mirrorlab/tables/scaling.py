"""Features without their units, and the way back to weights in the file's units."""

import numpy as np
import xarray as xr

from mirrorlab.arguments import Array


class Scaling:
    """aᵢ ↦ (aᵢ − meanᵢ)/scaleᵢ, which gives each column a root mean square of 1, or leaves it 0.

    The means are 0 unless the last feature is an intercept.
    """

    def __init__(self, features: Array, has_intercept: bool) -> None:
        largest = np.maximum(features.max(axis=0), -features.min(axis=0))
        largest[largest == 0] = 1
        shares = features / largest  # No square overflows, and a constant has an exact mean.
        means = shares.mean(axis=0) * has_intercept
        means[-1] = 0
        shares -= means
        sizes = np.sqrt(np.einsum("ti,ti->i", shares, shares) / len(shares))
        self.means, self.scales = largest * means, largest * np.where(sizes > 0, sizes, 1)

    def features(self, features: Array) -> Array:
        return (features - self.means) / self.scales

    def from_file(self, x: Array) -> Array:
        """The weights that make the same predictions from the scaled features as x from the raw."""
        if x.shape[-1] != len(self.scales):
            raise ValueError(f"a point needs {len(self.scales)} weights, got {x.shape[-1]}")
        weights = x * self.scales
        weights[..., -1] += x @ self.means
        return weights

    def in_file_units(self, runs: xr.Dataset) -> xr.Dataset:
        """The runs with each point as weights of the raw features, and with the scales."""
        runs = runs.copy()
        for name in {"x", "best_fixed_point", "comparator_point"} & {*runs}:
            x = runs[name].values / self.scales
            x[..., -1] -= x @ self.means
            runs[name] = runs[name].copy(data=x)
        return runs.assign(scale=("coordinate", self.scales))
