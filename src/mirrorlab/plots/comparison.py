"""Both algorithms on a user's table: their regret, their weights and the distance between them."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from mirrorlab.plots import style

SHOWN = 8
"""The most coordinates whose weights are drawn."""


def draw(runs: xr.Dataset) -> Figure:
    title = f"OMD and OGD on {_brief(runs.attrs['file'], 50)}, η = {float(runs.eta):g}"
    figure, ((regret, apart, weights),) = style.page(style.literal(title), 1, 3, height=2.8)
    for name in map(str, runs.algorithm.values):
        regret.plot(runs.horizon, runs.regret.sel(algorithm=name), **style.algorithm(name))
    regret.set(ylabel="regret after t rounds")
    apart.plot(runs["round"], runs.distance, **style.GAP, linewidth=0.9)
    apart.set(ylabel="‖xₜ of OGD − xₜ of OMD‖₂", ylim=(0, None))
    for axes in (regret, apart):
        axes.set_xlabel("round t")
        axes.yaxis.set_major_formatter("{x:.3g}")
        axes.xaxis.set(
            major_locator=MaxNLocator(4, integer=True), major_formatter=EngFormatter(sep="")
        )
    last_points(weights, runs)
    style.heading(regret, 0, "Regret")
    style.heading(apart, 1, "Distance apart")
    style.heading(weights, 2, "Last points")
    style.legend(figure)
    return figure


def last_points(axes: Axes, runs: xr.Dataset) -> None:
    """The coordinates that are largest in the best fixed point or in a learner's last point."""
    best, last = runs.best_fixed_point.values, runs.x.isel(round=-1)
    sizes = np.abs([best, *last.values]).max(axis=0)
    shown = np.sort(np.argsort(-sizes, kind="stable")[:SHOWN])
    rows = np.arange(len(shown))
    axes.plot(best[shown], rows, "*", color="black", markersize=6, label="best fixed point")
    for name, shift in [("omd", -0.17), ("ogd", 0.17)]:
        point = last.sel(algorithm=name).values[shown]
        axes.plot(point, rows + shift, "o" if name == "omd" else "s", color=style.COLOURS[name])
    axes.set_yticks(
        rows, [style.literal(_brief(name, 16)) for name in runs.coordinate.values[shown]]
    )
    among = f" (largest {SHOWN} of {len(best)})" if len(best) > SHOWN else ""
    axes.set(xlabel=f"weight{among}", ylim=(len(shown) - 0.5, -0.5))


def _brief(text: str, most: int) -> str:
    """Cut in the middle, since names often differ only at one end."""
    text = " ".join(str(text).split())
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"
