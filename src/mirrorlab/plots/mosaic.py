"""Pages whose number of panels depends on the number of settings."""

import textwrap

import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mirrorlab.plots import style


def ragged_page(title: str, rows: list[tuple[int, float]]) -> tuple[Figure, list[list[Axes]]]:
    """A figure with these rows, each a number of panels and a height in inches."""
    counts, heights = zip(*rows, strict=True)
    figure, ((placeholder,),) = style.page(title, 1, 1, height=sum(heights) + 0.7)
    placeholder.remove()
    strips = figure.subfigures(len(rows), squeeze=False, height_ratios=heights)[:, 0]
    return figure, [
        list(strip.subplots(1, count, squeeze=False)[0])
        for strip, count in zip(strips, counts, strict=True)
    ]


def share_heights(row: list[Axes], headroom: float, label: str) -> None:
    """One logarithmic y-axis for the row, with this share of its height added for a note."""
    lows, highs = zip(*(axes.get_ylim() for axes in row), strict=True)
    low, high = min(lows), max(highs)
    for axes in row:
        axes.set_ylim(low, high * (high / low) ** headroom)
        axes.tick_params(which="both", labelleft=axes is row[0])
    row[0].set_ylabel(label)


def horizon_axis(axes: Axes, horizons: xr.DataArray) -> None:
    """A logarithmic T. Over a short range, Matplotlib's own labels would overlap."""
    first, last = horizons.values[[0, -1]]
    axes.set(xlim=(first / 1.3, last * 1.3), xlabel="horizon T")
    axes.set_xscale("log")
    axes.tick_params(axis="x", which="minor", labelbottom=False)
    if last < 30 * first:
        axes.set_xticks([first, last], [f"{first:,}", f"{last:,}"])


def name_of(label: object, width: int, lines: int = 2) -> str:
    """A user's label, wrapped and cut to fit."""
    return style.literal(textwrap.fill(str(label), width, max_lines=lines, placeholder="…"))
