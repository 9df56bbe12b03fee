"""The libraries that the `warm` interpreter imports ahead of the jobs that use them.

It holds none of this package's modules, so a job runs and records the same code as it would in an
interpreter of its own.
"""

import gc
import sys
import sysconfig
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from mirrorlab.pipeline.processes.launcher import is_library

STORAGE = ("xarray", "h5netcdf", "h5py", "numpy.random", "pydantic")
NUMERICS = (*STORAGE, "scipy.special", "scipy.optimize", "flint", "numba.core.registry")
MATPLOTLIB = ("matplotlib.mathtext", "matplotlib.backends.backend_pdf", "PIL.JpegImagePlugin")
PLOTS = (*STORAGE, *MATPLOTLIB, "seaborn")
KERNEL = (*NUMERICS, *PLOTS, "ipykernel.kernelapp", "ipywidgets")
NOTEBOOKS = ("nbclient", "nbconvert")


class Preloader:
    def __init__(self) -> None:
        gc.disable()
        for name in [name for name in sys.modules if name.partition(".")[0] == "mirrorlab"]:
            del sys.modules[name]
        self._at_start, self._installed = set(sys.modules), last_installation()
        self._asked = {""}
        self._has_users_code = False

    @property
    def is_sound(self) -> bool:
        """Whether all that is loaded is libraries, in the versions that a job would record."""
        return not self._has_users_code and last_installation() == self._installed

    def load(self, names: list[str]) -> None:
        for name in (name for name in names if name not in self._asked):
            self._asked.add(name)
            with suppress(Exception):  # The job meets the same fault, and reports it.
                first_use(name)
            for added in sys.modules.keys() - self._at_start:
                file = getattr(sys.modules[added], "__dict__", {}).get("__file__")
                self._has_users_code |= file is not None and not is_library(added, file)
            gc.freeze()


def first_use(name: str) -> None:
    """Import a module, and do once what each job would on its first use of it."""
    # jsonschema does without this grammar, which takes half a second and serves no notebook.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    try:
        module = import_module(name)
    finally:
        del sys.modules["rfc3987_syntax"]
    if name == "xarray":
        module.backends.list_engines()
    if name == "pydantic":
        module.create_model("Settings", seed=(int, module.Field(ge=0)))
    if name == "matplotlib.mathtext":
        module.MathTextParser("path").parse("$x^2$")
    if name == "numba.core.registry":
        module.cpu_target.target_context.refresh()


def last_installation() -> int:
    return Path(sysconfig.get_path("purelib")).stat().st_mtime_ns
