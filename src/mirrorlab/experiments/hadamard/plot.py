"""All the weights and the average loss against the number of examples, as in the slides."""

from itertools import product

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from mirrorlab.plots import neurons, style
from mirrorlab.plots.curves import curves

MATRICES = {"hadamard": "Hadamard", "random": "random ±1"}


def draw(check: dict[str, xr.Dataset]) -> Figure:
    learned, size = check["curves"], check["curves"].sizes["coordinate"]
    title = "Reparameterized EGU learns a column from few rows, like EGU and unlike GD"
    figure, panels = style.page(title, 2, 3, height=4.7, sharex=True, sharey=True)
    cases = product(MATRICES, neurons.NAMES)
    for index, (axes, (matrix, neuron)) in enumerate(zip(panels.flat, cases, strict=True)):
        trained = learned.sel(matrix=matrix)
        weights(axes, trained.sel(algorithm=neuron))
        for shown in ("egu", neuron) if neuron == "reparameterized" else (neuron,):
            line = neurons.line(shown, label=f"loss of {neurons.NAMES[shown]}", linewidth=1.6)
            axes.plot(trained.examples, trained.loss.sel(algorithm=shown), **line)
        style.heading(axes, index, neurons.NAMES[neuron].replace("rep", "Rep"))
        axes.set_xticks([size * quarter // 4 for quarter in range(5)])
    if learned.published.notnull().any():
        label = "published loss of EGU"
        panels[0, 1].plot(learned.examples, learned.published, "ko", mfc="none", label=label)
    spread(panels[1, 0], check["half"].unseen_loss.sel(algorithm="gd"))
    for axes, name in zip(panels[:, 0], MATRICES.values(), strict=True):
        axes.set_ylabel(f"{name}, n = {size}\nweights, and loss")
    for axes in panels[1]:
        axes.set_xlabel("rows seen, k")
    style.legend(figure)
    return figure


def weights(axes: Axes, trained: xr.Dataset) -> None:
    target = int(trained.target_column)
    others = trained.weight.drop_isel(coordinate=target).T
    paths = np.stack(np.broadcast_arrays(trained.examples, others), axis=-1)
    axes.add_collection(
        LineCollection(list(paths), color="0.6", lw=0.25, label="each other weight")
    )
    own = trained.weight[:, target]
    axes.plot(trained.examples, own, color="black", linewidth=0.9, label="the target's weight")


def spread(axes: Axes, loss: xr.DataArray) -> None:
    """The mean and the range over all the random matrices."""
    label = f"loss on unseen rows, {loss.size} matrices"
    line = neurons.line("gd", label=label, linestyle="", marker="s", markeredgecolor="black")
    curves(axes, loss, "examples", "loss", err_style="bars", err_kws={"capsize": 2.5}, **line)


def table(check: dict[str, xr.Dataset]) -> pd.DataFrame:
    """One row for each matrix, algorithm and number of examples, with a column for each weight."""
    learned, half = check["curves"], check["half"]
    on_hadamard = learned.matrix == "hadamard"
    at_half = ~on_hadamard & (learned.examples == half.examples.item())
    half = half.drop_vars("examples")
    columns = learned[["loss", "residual", "target_column"]].assign(
        published=learned.published.where(on_hadamard & (learned.algorithm != "gd")),
        least_loss=half.loss.min("draw").where(at_half),
        mean_loss=half.loss.mean("draw").where(at_half),
        greatest_loss=half.loss.max("draw").where(at_half),
        least_unseen_loss=half.unseen_loss.min("draw").where(at_half),
        mean_unseen_loss=half.unseen_loss.mean("draw").where(at_half),
        greatest_unseen_loss=half.unseen_loss.max("draw").where(at_half),
    )
    columns = columns.assign({f"w{i}": learned.weight[..., i] for i in learned.coordinate.values})
    return columns.to_dataframe(["matrix", "algorithm", "examples"])
