"""`python launcher.py -m MODULE ARGUMENT…` is `python -m MODULE ARGUMENT…`, its code hashed.

Python trusts a module's bytecode while the source keeps its size and date, so a hash of the source
need not be that of the code that runs. Here a source is read once, and those bytes are both hashed
and run. This file is a script, which has no bytecode, and imports nothing of the package.
"""

import gc
import hashlib
import marshal
import os
import runpy
import site
import sys
import sysconfig
import time
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from types import CodeType

BLAS = ("OMP_NUM", "OPENBLAS_NUM", "GOTO_NUM", "MKL_NUM", "VECLIB_MAXIMUM")
ONE_THREAD = {f"{library}_THREADS": "1" for library in BLAS}
"""The last bits of a threaded BLAS depend on how many threads it has."""
INSTALLED = tuple(
    f"{spelling}/"
    for folder in (
        sysconfig.get_path("stdlib"),
        site.getusersitepackages(),
        *site.getsitepackages(),
    )
    for spelling in (folder, os.path.realpath(folder))
)
"""The libraries' folders. Homebrew's Python names them by a link, and loads from its target."""
OWN = {"mirrorlab"}
NAME = "mirrorlab.pipeline.processes.launcher"
STARTED = time.time() if __name__ == "__main__" else float("inf")
"""When the job began, if this process is one."""
EXECUTED: dict[str, str] = {}
"""The SHA-256 of each source that has run, by its path."""

trusting_get_code = SourceFileLoader.get_code


def count_as_own(name: str) -> None:
    """Hash the code of the package that holds `module` or `module:Class`, even if installed."""
    OWN.add(name.partition(":")[0].partition(".")[0])


def is_library(module: str, path: str) -> bool:
    """A library is recorded by its version, and any other code by its hash."""
    if module.partition(".")[0] in OWN:
        return False
    return path.startswith(INSTALLED) or os.path.realpath(path).startswith(INSTALLED)


def get_code(loader: SourceFileLoader, module: str) -> CodeType | None:
    """The module's code. Its bytecode is kept under the hash of the source that it came from."""
    if is_library(module, loader.path):
        return trusting_get_code(loader, module)
    source = loader.get_data(loader.path)
    sha256 = hashlib.sha256(source)
    EXECUTED.setdefault(loader.path, sha256.hexdigest())
    header = MAGIC_NUMBER + bytes([sys.flags.optimize]) + sha256.digest()
    name = hashlib.sha256(os.fsencode(loader.path)).hexdigest()
    cache = f"{os.environ['MIRRORLAB_BYTECODE']}/{name}"
    with suppress(OSError, EOFError, ValueError):
        if (stored := loader.get_data(cache)).startswith(header):
            return marshal.loads(stored[len(header) :])
    code = loader.source_to_code(source, loader.path)
    loader.set_data(cache, header + marshal.dumps(code))
    return code


if __name__ == "__main__":
    sys.modules[NAME] = sys.modules[__name__]
    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
    os.environ.setdefault("MIRRORLAB_BYTECODE", str(Path.cwd() / ".snakemake/mirrorlab-bytecode"))
    os.environ.update(ONE_THREAD)
    if not sys.flags.safe_path:
        sys.path[0] = str(Path.cwd())
    del sys.argv[:2]
    # Print η as \u03b7 where the encoding has no such letter, as standard error does.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Imports and compilation make many small objects, and little garbage.
    gc.set_threshold(100_000)
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    # Collecting the libraries' objects on exit would add a third to a short job.
    gc.freeze()
