"""Loss sequences as a config names them, and as the workflow stores them between jobs."""

import hashlib
import json
from inspect import signature
from typing import Self, cast

import numpy as np
import xarray as xr
from pydantic import Field, model_validator

from mirrorlab.arguments import Array, array
from mirrorlab.losses.base import Losses
from mirrorlab.losses.generated import Generated
from mirrorlab.losses.linear import LinearLosses
from mirrorlab.losses.stored import Repeated, Stored
from mirrorlab.specs.catalogue import FAMILIES, TABLES
from mirrorlab.specs.problems import Spec

ARRAYS = {
    "gradients": (("round", "coordinate"), "gradient g of the linear loss"),
    "features": (("round", "coordinate"), "features of the example"),
    "targets": (("round",), "target of the example"),
    "labels": (("round",), "label of the example"),
    "relatives": (("round", "coordinate"), "price over the price a round before"),
    "centres": (("round", "coordinate"), "minimizer c of the quadratic loss"),
    "curvature": (("other_coordinate", "coordinate"), "Hessian A of the quadratic loss"),
}
"""The axes and the long names of the arrays in `TABLES`. One with fewer has the last axes."""

FORMAT = 1
MOST_ROUNDS, MOST_NUMBERS = 10**5, 10**7
"""Past either of these, a generated sequence is stored as its settings."""


def seed_for(root_seed: int, *labels: object) -> int:
    """A seed below 2⁶³ that depends on the root and the text of the labels, and on nothing else."""
    text = json.dumps([str(part) for part in (root_seed, *labels)])
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8]) >> 1


def settings_of(losses: Losses) -> dict[str, object]:
    """The arguments that make this member of a family."""
    return {key: getattr(losses, key) for key in signature(type(losses)).parameters}


class LossSpec(Spec):
    """A family of losses: `switching`, `switching(at=0.3)` or `{name: switching, at: 0.3}`."""

    # With Any, pydantic 2.11 would keep the floats of the base class.
    __pydantic_extra__: dict[str, object] = Field(init=False)  # type: ignore[assignment]
    what = "loss family"
    choices = FAMILIES

    name: str = Field(description=f"One of {', '.join(FAMILIES)}.")

    @classmethod
    def parameters_of(cls, name: str) -> dict[str, bool]:
        """The family's own parameters, then `scale`. The experiment gives the other arguments."""
        common = "dim", "rounds", "seed", "scale"
        own = [key for key in signature(FAMILIES[name]).parameters if key not in common]
        return dict.fromkeys([*own, "scale"], False)

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        """The family checks the values. Only a point among them has a dimension."""
        for key in sorted(self.parameters.keys() & self.parameters_of(self.name)):
            self.parameters[key] = array(key, self.parameters.pop(key), ndim=(0, 1)).tolist()
        self.build(max(map(np.size, self.parameters.values()), default=1), rounds=1)
        return self

    @property
    def label(self) -> str:
        """The name with any parameters, such as "switching(at=0.3)"."""
        listed = ", ".join(f"{key}={value}" for key, value in self.parameters.items())
        return f"{self.name}({listed})" if listed else self.name

    @property
    def is_seeded(self) -> bool:
        """Whether the seed changes the sequence."""
        return getattr(FAMILIES[self.name], "is_seeded", False)

    def build(self, dim: int, rounds: int, seed: int = 0) -> Losses:
        seeding = {"seed": seed} if self.is_seeded else {}
        return self.construct_choice(dim=dim, rounds=rounds, **seeding)


def store(losses: Losses) -> xr.Dataset:
    """A dataset from which `restore` makes the very same sequence."""
    losses.check_shapes()
    if isinstance(losses, Repeated):
        return store(losses.epoch).assign_attrs(repeated_to=losses.rounds)
    if not (name := FAMILIES.name_of(type(losses)) or TABLES.name_of(type(losses))):
        raise ValueError(f"losses of the type {type(losses).__name__} cannot be stored")
    given = vars(losses)
    attrs: dict[str, int | str] = {"losses_format": FORMAT, "family": name}
    if name in TABLES:
        arrays = {key: given[key] for key in ARRAYS if key in given}
        is_fixed = name == "quadratic" and not given["moves"]
        settings: dict[str, object] = {"rounds": losses.rounds} if is_fixed else {}
        if given.get("cash"):
            settings = {"cash": True}
    else:
        arrays, settings = {}, settings_of(losses)
    if isinstance(losses, Generated):
        if losses.rounds <= min(MOST_ROUNDS, MOST_NUMBERS // losses.dim):
            arrays = {"gradients": losses.rows(0, losses.rounds)}
        else:
            attrs["checksum"] = checksum(losses)
    attrs["settings"] = json.dumps(settings, default=np.ndarray.tolist)
    return xr.Dataset({key: compact(key, values) for key, values in arrays.items()}, attrs=attrs)


def restore(dataset: xr.Dataset) -> Losses:
    """The losses that `store` was given; a generator's stored rows come back as `LinearLosses`."""
    attrs = dataset.attrs
    if (found := attrs.get("losses_format")) != FORMAT:
        raise ValueError(f"the stored losses have format {found}, and this version reads {FORMAT}")
    name, settings = attrs["family"], json.loads(attrs["settings"])
    arrays = {key: expand(dataset[key]) for key in ARRAYS if key in dataset}
    if name in TABLES:
        losses = TABLES[name](**arrays, **settings)
    else:
        losses = LinearLosses(arrays["gradients"]) if arrays else FAMILIES[name](**settings)
    if isinstance(losses, Generated) and checksum(losses) != attrs["checksum"]:
        raise ValueError(
            f"the generator {name} no longer gives the sequence that was stored: "
            "its checksum differs. Generate the losses again"
        )
    if "repeated_to" in attrs:
        return Repeated(cast(Stored, losses), int(attrs["repeated_to"]), losses.dim)
    return losses


def checksum(losses: Generated) -> str:
    """A hash of the settings, and of short stretches spread from the first round to the last."""
    digest = hashlib.sha256(json.dumps(settings_of(losses)).encode())
    length = min(losses.rounds, 1 + 1024 // losses.dim)
    for start in ((losses.rounds - length) * i // 16 for i in range(17)):
        digest.update(losses.rows(start, start + length).astype("<f8").tobytes())
    return digest.hexdigest()


def compact(name: str, values: Array) -> xr.DataArray:
    """The labelled array, as bytes that count multiples of a `step` if that is exact."""
    (axes, text), first = ARRAYS[name], values.flat[:1000]
    axes = axes[-values.ndim :]
    step = np.abs(first).min(where=first != 0, initial=np.abs(first).max()) or 1.0
    with np.errstate(all="ignore"):
        if np.array_equal((first / step).astype(np.int8) * step, first):
            counts = (values / step).astype(np.int8)
            if np.array_equal(counts * step, values):
                attrs = {"long_name": f"{text}, in multiples of the attribute step", "step": step}
                return xr.DataArray(counts, dims=axes, attrs=attrs)
    return xr.DataArray(values, dims=axes, attrs={"long_name": text})


def expand(stored: xr.DataArray) -> Array:
    return stored.values * float(stored.attrs["step"]) if "step" in stored.attrs else stored.values
