"""Machine code on disk, keyed on the very bytecode that it was compiled from.

Numba's own cache misses an edit to a function in another file. Here the key covers every function
and constant that a layout can reach, and a warm start does not import Numba at all.
"""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.metadata import version
from numbers import Number
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from mirrorlab.kernels.layout import Layout

DIGEST_BYTES = hashlib.sha256().digest_size


def folder() -> Path:
    """`$MIRRORLAB_CACHE`, by default `~/.cache/mirrorlab`."""
    return Path(os.environ.get("MIRRORLAB_CACHE") or Path.home() / ".cache" / "mirrorlab")


def ingredients(item: Any, seen: set[int]) -> Iterator[str]:
    """Text that changes whenever the compiled meaning of `item` does."""
    if isinstance(item, tuple):  # A layout, a constant, or the parts listed below.
        for part in item:
            yield from ingredients(part, seen)
    elif isinstance(item, str | bytes | Number | np.bool_ | None):
        yield repr(item)
    elif isinstance(item, np.ndarray):
        yield from ingredients((str(item.dtype), item.shape, item.tobytes()), seen)
    elif isinstance(item, CodeType):
        yield from ingredients((item.co_code, item.co_names, item.co_consts), seen)
    elif isinstance(item, type) and id(item) not in seen:
        seen.add(id(item))
        members = {name: getattr(item, name, None) for name in dir(item) if name[:2] != "__"}
        methods = [pair for pair in members.items() if hasattr(pair[1], "is_kernel")]
        yield from ingredients((item.__name__, getattr(item, "_fields", ()), *methods), seen)
    elif isinstance(item, FunctionType) and hasattr(item, "is_kernel") and id(item) not in seen:
        seen.add(id(item))
        used = [cell.cell_contents for cell in item.__closure__ or ()]
        used += reached(item.__globals__, set(names(item.__code__)), set())
        yield from ingredients((item.__code__, item.__defaults__, *used), seen)
    else:
        yield getattr(item, "__name__", "")


def names(code: CodeType) -> Iterator[str]:
    """The globals and attributes that code uses, in its inner functions too."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names(constant)


def reached(namespace: dict[str, Any], wanted: set[str], visited: set[str]) -> Iterator[Any]:
    """The values of these names, also within any module among them, as in `module.CONSTANT`."""
    for name in sorted(wanted & namespace.keys()):
        yield (value := namespace[name])
        if isinstance(value, ModuleType) and value.__name__ not in visited:
            yield from reached(vars(value), wanted, visited | {value.__name__})


def key(layout: Layout, processor: str) -> str:
    """A hash of the layout's code, this package, the compilers and the processor."""
    own_sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    parts = (layout, processor, sys.version, version("numba"), version("llvmlite"), *own_sources)
    return hashlib.sha256("\0".join(ingredients(parts, set())).encode()).hexdigest()


def cached(name: str, build: Callable[[], bytes]) -> bytes:
    """The bytes stored under `name`, built if they are missing or damaged. Jobs may race."""
    path = folder() / name
    with suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(stored[DIGEST_BYTES:]).digest() == stored[:DIGEST_BYTES]:
            return stored[DIGEST_BYTES:]
    code = build()
    with suppress(OSError):  # Without a writable cache, each process compiles for itself.
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
            draft.write(hashlib.sha256(code).digest() + code)
        Path(draft.name).replace(path)
    return code
