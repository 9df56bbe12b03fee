"""The dataset that `run` returns."""

from functools import lru_cache
from typing import Any

import numpy as np
import xarray as xr

from mirrorlab.arguments import Array
from mirrorlab.learners.records import Records

Variable = tuple[tuple[str, ...], Array]
"""The dimensions and the values. Values that all runs share lack the first dimension, `eta`."""
Variables = dict[str, Variable]
CURVES, POINTS = ("eta", "round"), ("eta", "round", "coordinate")

LONG_NAMES = {
    "eta": "step size η",
    "round": "round t",
    "coordinate": "coordinate",
    "x": "point x played",
    "cumulative_loss": "sum of the learner's losses",
    "step_size": "step size ηₜ of the schedule",
    "regret": "regret",
    "comparator_loss": "sum of the comparator's losses",
    "best_fixed_loss": "sum of the losses of the best fixed point so far",
    "optimality_gap": "bound on the error of the best fixed point's loss",
    "best_fixed_point": "best fixed point over all rounds",
}
MOST_LABELS = 10**4
"""A result with more step sizes, rounds and coordinates than this is not worth a kept template."""


def stacked(name: str, records: Records, parameters: dict[str, Array]) -> Variable:
    """A plain rule's value, which may begin as one number. Those like u share its dimensions."""
    try:
        each = np.broadcast_arrays(*(kept[name] for run in records.named for kept in run))
        values = np.array(each, float).reshape(len(records.named), records.count, *each[0].shape)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} of state_names must be an array of one shape: {error}") from None
    shape, dim = each[0].shape, records.vectors.shape[-1]
    if len(parameters) > 1 and shape == (len(parameters), dim):
        return (*CURVES, "parameter", "coordinate"), values
    if shape == (dim,):
        return POINTS, values
    owner = "u" if "u" in parameters and shape == parameters["u"].shape else name
    return (*CURVES, *(f"{owner}_{axis}" for axis in range(len(shape)))), values


def labelled(variables: Variables, eta: Array, rounds: np.ndarray, dim: int) -> xr.Dataset:
    """Making the indexes costs more than a short run, so results of one shape share them."""
    for name, (axes, values) in variables.items():
        if (is_shared := values.ndim < len(axes)) or not eta.ndim:
            variables[name] = axes[1:], values if is_shared else values[0]
    if eta.size + len(rounds) + dim > MOST_LABELS:
        return described(variables, {"eta": eta, "round": rounds, "coordinate": np.arange(dim)})
    dims = tuple((name, dims, values.shape) for name, (dims, values) in variables.items())
    data = {name: values for name, (_, values) in variables.items()}
    swept = tuple(eta.tolist()) if eta.ndim else ()
    result = template(dims, swept, tuple(rounds.tolist()), dim).copy(data=data)
    if not swept:
        result.variables["eta"].values = eta
    return result


@lru_cache(maxsize=16)
def template(
    dims: tuple[tuple[str, tuple[str, ...], tuple[int, ...]], ...],
    swept: tuple[float, ...],
    rounds: tuple[int, ...],
    dim: int,
) -> xr.Dataset:
    blanks = {name: (own, np.broadcast_to(0.0, shape)) for name, own, shape in dims}
    labels = {"eta": list(swept) or 0.0, "round": list(rounds), "coordinate": np.arange(dim)}
    return described(blanks, labels)


def described(variables: Variables, labels: dict[str, Any]) -> xr.Dataset:
    result = xr.Dataset(variables, labels)
    for name, variable in result.variables.items():
        variable.attrs["long_name"] = LONG_NAMES.get(str(name), f"the learner's own {name}")
    return result
