"""Machine code on disk, keyed on the snapshots that it was compiled from.

Numba's own cache misses an edit to a function in another file. Here the key covers every function
and constant that a layout can reach, and a warm start does not import Numba at all.
"""

import hashlib
import os
import platform
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np

from mirrorlab.kernels import elementary
from mirrorlab.kernels.snapshot import digest, snapshot

DIGEST_BYTES = hashlib.sha256().digest_size


def folder() -> Path:
    """`$MIRRORLAB_CACHE`, by default `~/.cache/mirrorlab`."""
    return Path(os.environ.get("MIRRORLAB_CACHE") or Path.home() / ".cache" / "mirrorlab")


def toolchain() -> str:
    """A hash of the compilers and of this package, as they are installed now."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    return digest((sys.version, np.__version__, version("numba"), version("llvmlite"), sources))


TOOLCHAIN = toolchain()
ELEMENTARY = snapshot(elementary)
"""The functions that stand in for NumPy's in every kernel."""


def key(description: object) -> str:
    """A hash of all that the code so described depends on."""
    return digest((description, platform.machine(), TOOLCHAIN, ELEMENTARY))


def intact(path: Path) -> bytes:
    """The code stored at `path`, or none if it is missing or damaged."""
    with suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(stored[DIGEST_BYTES:]).digest() == stored[:DIGEST_BYTES]:
            return stored[DIGEST_BYTES:]
    return b""


@cache
def compiler_fits_keys() -> bool:
    """Asked once the compiler is loaded. False if an upgrade came between `TOOLCHAIN` and that."""
    return toolchain() == TOOLCHAIN


def write(name: str, code: bytes) -> None:
    with suppress(OSError):  # Without a writable cache, each process compiles for itself.
        if compiler_fits_keys():
            (path := folder() / name).parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
                draft.write(hashlib.sha256(code).digest() + code)
            Path(draft.name).replace(path)


@contextmanager
def turn(lock: Path) -> Iterator[None]:
    """Wait for any other process that holds the lock. Where none can be had, work is repeated."""
    with ExitStack() as held:
        with suppress(ImportError, OSError):
            import fcntl

            lock.parent.mkdir(parents=True, exist_ok=True)
            fcntl.flock(held.enter_context(lock.open("w")), fcntl.LOCK_EX)
            held.callback(lock.unlink, missing_ok=True)
        yield


def cached(name: str, build: Callable[[], bytes]) -> bytes:
    """The bytes stored under `name`. If there are none, the first job to ask builds them."""
    if code := intact(path := folder() / name):
        return code
    with turn(path.with_suffix(".lock")):
        if code := intact(path):
            return code
        write(name, code := build())
    return code
