"""How a dataclass looks to compiled code: its numeric fields, nested ones too, as 8-byte words."""

import struct
from dataclasses import fields, is_dataclass
from typing import Any, NamedTuple

import numpy as np


class Layout(NamedTuple):
    """A class, and the kind or layout of each field. Equal layouts share their machine code."""

    origin: type
    members: tuple[tuple[str, "str | Layout"], ...]


def flatten(instance: Any, words: bytearray) -> Layout:
    """Append the fields of `instance` to `words`. Text and other Python objects are left out."""
    members: list[tuple[str, str | Layout]] = []
    for field in fields(instance):
        value = getattr(instance, field.name)
        kind: str | Layout
        if isinstance(value, np.ndarray):
            if value.dtype != np.float64 or not value.flags.c_contiguous:
                raise TypeError(f"{field.name} must be a C-ordered array of float64")
            kind, packed = "array", struct.pack("q", value.ctypes.data)
        elif isinstance(value, float):
            kind, packed = "float", struct.pack("d", value)
        elif isinstance(value, int | np.integer):
            kind, packed = "integer", struct.pack("q", value)
        elif is_dataclass(value):
            kind, packed = flatten(value, words), b""
        else:
            continue
        words += packed
        members.append((field.name, kind))
    return Layout(type(instance), tuple(members))
