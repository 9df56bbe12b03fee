"""A dataclass bound to the machine code of its `execute` method."""

import ctypes
import os
import threading
from functools import cache, cached_property
from typing import Any

import llvmlite.binding as llvm

from mirrorlab.kernels.cache import cached, key
from mirrorlab.kernels.layout import Layout, flatten

SYMBOL = "execute"
SIGNATURE = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int64)
LOADING = threading.Lock()


@cache
def load(layout: Layout) -> llvm.ExecutionEngine:
    """The layout's code, from disk or newly compiled, for the processor that Numba would target."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    name = os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name()
    features = "" if name == "generic" else llvm.get_host_cpu_features().flatten()
    features = os.environ.get("NUMBA_CPU_FEATURES", features)
    target = llvm.Target.from_triple(llvm.get_process_triple())
    machine = target.create_target_machine(cpu=name, features=features, jit=True)

    def build() -> bytes:
        from mirrorlab.kernels.compiler import object_code

        return object_code(layout, machine, SYMBOL)

    code = cached(key(layout, f"{target.triple} {name} {features}"), build)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine


class Program:
    """Runs `instance.execute(t)` compiled, without the interpreter's lock.

    Numbers are copied from the instance when it is bound; its arrays are shared.
    """

    def __init__(self, instance: Any) -> None:
        words = bytearray()
        self.instance, self.layout = instance, flatten(instance, words)
        self.words = bytes(words)

    @cached_property
    def code(self) -> Any:
        with LOADING:
            return SIGNATURE(load(self.layout).get_function_address(SYMBOL))

    def __call__(self, t: int = 0) -> None:
        self.code(self.words, t)
