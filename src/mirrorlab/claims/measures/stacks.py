"""The runs of several algorithms as one labelled dataset, and distances between their points."""

from collections.abc import Mapping

import xarray as xr

from mirrorlab.claims.experiment import Bundle


def stack(parts: Mapping[str, xr.Dataset], dim: str) -> xr.Dataset:
    """The datasets along a new leading dimension, labelled by their names."""
    return xr.concat(list(parts.values()), dim, data_vars="all").assign_coords({dim: list(parts)})


def by_algorithm(runs: Mapping[str, Bundle], name: str) -> xr.Dataset:
    """The dataset of this name in every run that has one, along the dimension `algorithm`."""
    return stack({key: bundle[name] for key, bundle in runs.items() if name in bundle}, "algorithm")


def norm(vectors: xr.DataArray, p: xr.DataArray | float = 2) -> xr.DataArray:
    """The ℓₚ norm over the dimension `coordinate`. A NaN stays one."""
    return (abs(vectors) ** p).sum("coordinate", skipna=False) ** (1 / p)


def distance_from_omd(x: xr.DataArray) -> xr.DataArray:
    """‖x − OMD's x‖₂ for each of the other algorithms."""
    return norm(x.drop_sel(algorithm="omd") - x.sel(algorithm="omd", drop=True))
