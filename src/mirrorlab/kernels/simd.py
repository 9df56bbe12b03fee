"""The vocabulary of compiled code.

A *pack* is `LANES` neighbouring coordinates in one vector register. Packs take Python's arithmetic
and comparisons, `&`, `|`, `^`, `~`, and NumPy's `abs`, `sqrt`, `exp`, `expm1`, `log`, `copysign`,
`rint`, `minimum`, `maximum`, `clip` and `where`. A formula written with those serves NumPy arrays
and the compiled loop alike, on all floats. Arrays arrive in compiled code flattened, and without a
shape.

But for `library_sin` and `library_cos`, only IEEE operations are used, in a fixed order. So
compiled results do not depend on the processor.
"""

from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType
from typing import Any, TypeGuard, TypeVar, dataclass_transform

import numpy as np

from mirrorlab.arguments import Array

LANES = 8
STACK = 64 * LANES

Pack = Any
"""A pack in compiled code; a NumPy array or a number outside it."""

Function = TypeVar("Function", bound=Callable[..., object])
Class = TypeVar("Class", bound=type)


def kernel(function: Function) -> Function:
    """Let compiled code call this function or method. It stays callable from Python."""
    vars(function)["is_kernel"] = True
    return function


@dataclass_transform()
def kernel_class(kind: Class) -> Class:
    """A dataclass that only holds its kernels' data, and so is quick to import.

    Generating methods to freeze, compare and print these would be a sixth of a job's imports.
    """
    return dataclass(eq=False, repr=False)(kind)  # type: ignore[return-value]


def interleaves(function: Function) -> Function:
    """Mark a kernel that also serves interleaved runs, where a pack is one coordinate of each.

    It hands `run.dim` only to the words that take a `dim`. What would be one number a run, may be
    a pack: sums start from `no_sum` and end in `each_total`, and it branches only on `every`.
    Between rounds it keeps only the state, the point and the rule's vectors.
    """
    vars(function)["interleaves"] = True
    return function


def can_interleave(*kernels: object) -> bool:
    return all(hasattr(function, "interleaves") for function in kernels)


def is_kernel(value: object) -> TypeGuard[FunctionType]:
    return isinstance(value, FunctionType) and "is_kernel" in vars(value)


def take(values: Array, index: Pack) -> Pack:
    """The entries of the flattened `values` at `index`, whole numbers held as floats."""
    return np.take(values, np.asarray(index, dtype=np.intp))


@np.errstate(over="ignore", invalid="ignore")
def polynomial(x: Pack, coefficients: tuple[float, ...] | Array) -> Pack:
    """Σ cₖxᵏ. Compiled code takes a tuple, and mostly follows Estrin's scheme."""
    return np.polynomial.polynomial.polyval(x, coefficients, tensor=False)


def take_polynomial(rows: Array, index: Pack, x: Pack) -> Pack:
    """Σₖ rows[index, k]·xᵏ, for rows of `LANES` coefficients."""
    return polynomial(x, np.take(rows.T, np.asarray(index, dtype=np.intp), axis=1))


def cell_of(x: Pack, bits: int, count: int) -> tuple[Pack, Pack]:
    """The number and the centre of x's cell: the floats that differ only in their last `bits`.

    Numbers rise with |x|, and are taken modulo `count`, a power of two up to 2³¹.
    """
    cell = np.clip(x, -1e308, 1e308).astype(float).view(np.int64) >> bits  # ∞ has no centre.
    return (cell & (count - 1)) * 1.0, (cell << bits | 1 << bits >> 1).view(float)


def at_least(x: Pack, low: Pack) -> Pack:
    """`np.maximum`, but a bound that is NaN is ignored. That is quicker if it is no constant."""
    return np.where(x < low, low, x)


def clamp(x: Pack, low: Pack, high: Pack) -> Pack:
    """`np.clip`, but a bound that is NaN is ignored."""
    return -at_least(-at_least(x, low), -high)


def positive_power(x: Pack, exponent: float) -> Pack:
    """Quicker than `**`, for x ≥ 0 < exponent. It errs by about 2 + |log result| last places."""
    return x**exponent


def every(mask: Pack) -> bool:
    """Whether a comparison holds in all lanes."""
    return bool(np.all(mask))


# The rest exist in compiled code only; `lowering` gives them their instructions.
# mypy: disable-error-code=empty-body


def load(values: Array, first: int) -> Pack:
    """The pack that begins at `values[first]`, in an array padded to whole packs."""


def load_row(values: Array, first: int, dim: int) -> Pack:
    """Like `load`, for a row of `dim` numbers without padding: lanes past its end are 0.

    Rows are expected one after another, so later ones are fetched ahead.
    """


def store(values: Array, first: int, pack: Pack) -> None:
    """Write a pack at `values[first]`."""


def store_row(values: Array, first: int, dim: int, pack: Pack) -> None:
    """Like `store`, for a row of `dim` numbers without padding: nothing is written past its end."""


def on_stack() -> Array:
    """Room for `STACK` numbers, until the calling kernel returns.

    The compiler knows that nothing else points there, so it may keep them in registers.
    """


def set_state(instance: object, values: Array) -> None:
    """Let `values` take the place of a dataclass's array `state`, until the program returns."""


def offset(values: Array, first: int) -> Array:
    """`values[first:]`."""


def spread(value: float) -> Pack:
    """A pack with `value` in every lane."""


def lanes(first: int) -> Pack:
    """The pack first, first + 1, …."""


def inside(first: int, dim: int) -> Pack:
    """`lanes(first) < dim`, but quicker: the lanes that are not padding."""


def multiply_add(a: Pack, b: Pack, c: Pack) -> Pack:
    """a·b + c, rounded once."""


def truncated_remainder(a: Pack, b: Pack) -> Pack:
    """C's `fmod`, which is exact."""


def library_sin(x: Pack) -> Pack:
    """The C library's sine. It is slow, and its last place depends on the platform."""


def library_cos(x: Pack) -> Pack:
    """The C library's cosine."""


def total(pack: Pack) -> float:
    """The sum of the lanes."""


def largest(pack: Pack) -> float:
    """The largest lane."""


def interleaved(dim: int) -> int:
    """The `dim` of interleaved runs that have so many coordinates."""


def coordinates(dim: int) -> int:
    """How many coordinates a run has."""


def numbers(dim: int) -> int:
    """How many numbers a vector has, apart from padding."""


def no_sum(dim: int) -> Pack:
    """The start of a sum over the coordinates, to which packs are added with `+=`."""


def each_total(sums: Pack, dim: int) -> Pack:
    """The run's sum, or a pack of those of interleaved runs. The padding must have added 0."""


def each_largest(pack: Pack, dim: int) -> Pack:
    """In each lane, the largest lane of the same run."""


def announce(upcoming: Array, row: Array, dim: int) -> None:
    """Say that the row after this one will be read next."""


def fetch_announced(upcoming: Array, first: int, dim: int) -> None:
    """Bring a pack of a long announced row into the cache, so that memory works during the step."""


def power_of_two(biased: Pack) -> Pack:
    """2ᵏ, given k + 1023 + 1.5·2⁵² for whole k in [−1022, 1023]; 0 at −1023 and ∞ at 1024."""


def split(x: Pack) -> tuple[Pack, Pack]:
    """(m, k) with x = m·2ᵏ and √½ ≤ m < √2, for normal x > 0."""
