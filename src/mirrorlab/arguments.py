"""Checks of the library's arguments. Each raises a `ValueError` that names the argument."""

from math import isfinite
from numbers import Real
from typing import cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def number(name: str, value: object) -> float:
    """One finite real number."""
    return float(array(name, value, ndim=0))


def positive(name: str, value: object) -> float:
    """One finite number above zero."""
    checked = number(name, value)
    if checked <= 0:
        raise ValueError(f"{name} must be positive, got {checked:g}")
    return checked


def whole(name: str, value: object, least: int = 1) -> int:
    """A whole number, which may be written as a float such as 1e6."""
    is_real = isinstance(value, Real) and not isinstance(value, bool)
    real = cast(float, value)
    if not (is_real and float(real).is_integer() and real >= least):
        raise ValueError(f"{name} must be a whole number of at least {least}, got {value!r}")
    return int(real)


def array(name: str, values: object, ndim: int | tuple[int, ...], copy: bool = False) -> Array:
    """A non-empty C-ordered array of finite floats. Without `copy` it may be `values` itself."""
    try:
        if np.iscomplexobj(cast(ArrayLike, values)) or np.ma.is_masked(values):
            raise TypeError("it has complex or masked entries")
        checked = np.array(values, dtype=np.float64, order="C", copy=copy or None)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be real numbers in a regular shape: {error}") from None
    allowed = (ndim,) if isinstance(ndim, int) else ndim
    if checked.ndim not in allowed:
        wanted = " or ".join(f"a {n}-D array" if n else "a single number" for n in allowed)
        raise ValueError(f"{name} must be {wanted}, got shape {checked.shape}")
    if checked.size == 0:
        raise ValueError(f"{name} is empty: its shape is {checked.shape}")
    finite = np.isfinite(checked)
    if not finite.all():
        index = np.unravel_index(finite.argmin(), checked.shape)
        place = f" at index {[int(i) for i in index]}" if index else ""
        found = "NaN" if np.isnan(checked[index]) else checked[index]
        raise ValueError(f"{name} must be finite, got {found}{place}")
    return checked


def gradient_of(values: object, dim: int) -> Array:
    """A gradient with so many coordinates. The usual case is spared the full check."""
    is_usual = type(values) is np.ndarray and values.shape == (dim,) and values.dtype == float
    if is_usual and isfinite(np.vdot(gradient := cast(Array, values), gradient)):
        return gradient
    gradient = array("the gradient", values, ndim=(0, 1) if dim == 1 else 1)
    if gradient.size != dim:
        raise ValueError(f"the gradient has {gradient.size} coordinates, and x has {dim}")
    return gradient


def middle_of(low: float, high: float) -> float:
    """A point well inside an interval, which may be infinite."""
    if np.isfinite(low) and np.isfinite(high):
        return low / 2 + high / 2
    if np.isfinite(low):
        return max(0.0, low + max(1, abs(low) / 2))
    return -middle_of(-high, np.inf) if np.isfinite(high) else 0.0
