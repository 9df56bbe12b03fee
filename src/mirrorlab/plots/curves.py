"""Curves that compare groups and show their spread, drawn by seaborn from tidy frames."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
import xarray as xr
from matplotlib.axes import Axes

from mirrorlab.plots import style


def curves(
    axes: Axes,
    data: pd.DataFrame | xr.DataArray | xr.Dataset,
    x: str,
    y: str,
    by: str | None = None,
    lines: Mapping[Any, style.Line] | None = None,
    **options: Any,
) -> None:
    """A curve of y against x for each value of `by`, labelled unless `legend` is False.

    Rows that share an x, such as seeds, give their mean inside a band of their whole range. If one
    of them is not finite, the point is left out. `lines` holds the arguments of `plot` for each
    group to draw: by default `style.algorithms` or `style.groups`. The `options` go to
    `seaborn.lineplot`, and hold for all curves. A DataArray's values are y.
    """
    frame = data if isinstance(data, pd.DataFrame) else _tidy(data, x, y, by)
    groups: list[tuple[pd.DataFrame, style.Line]] = [(frame, {})]
    if by:
        usual = style.algorithms if by == "algorithm" else style.groups
        lines = lines or usual(frame[by].unique())
        groups = [(frame[frame[by].isin([value])], line) for value, line in lines.items()]
    if not options.pop("legend", True):
        options["label"] = None

    names, scale = (axes.get_xlabel(), axes.get_ylabel()), axes.get_yscale()
    # On a logarithmic axis seaborn would average logarithms, and it is slow to name an axis.
    axes.set(xlabel=x, ylabel=y, yscale="linear")
    for rows, line in groups:
        _curve(axes, rows[x].to_numpy(), rows[y].to_numpy(float), line | options)
    axes.set(xlabel=names[0], ylabel=names[1], yscale=scale)


def _tidy(data: xr.DataArray | xr.Dataset, x: str, y: str, by: str | None) -> pd.DataFrame:
    arrays = data.to_dataset(name=y) if isinstance(data, xr.DataArray) else data
    named = {name: arrays[name].variable for name in (y, x, by) if name}
    sizes = {dim: size for array in named.values() for dim, size in array.sizes.items()}
    return pd.DataFrame({key: each.set_dims(sizes).values.ravel() for key, each in named.items()})


def _curve(axes: Axes, x: np.ndarray, y: np.ndarray, options: dict[str, Any]) -> None:
    kept = ~np.isin(x, x[~np.isfinite(y)])
    spread = {"elinewidth": 0.7} if options.get("err_style") == "bars" else {"linewidth": 0}
    defaults = {"errorbar": _whole_range, "err_kws": spread, "markeredgecolor": "auto"}
    sns.lineplot(x=x[kept], y=y[kept], ax=axes, legend=False, **defaults | options)


def _whole_range(values: pd.Series) -> tuple[float, float]:
    return np.min(values.array), np.max(values.array)
