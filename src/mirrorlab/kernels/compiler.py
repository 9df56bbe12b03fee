"""Compiles a dataclass's `execute` method with Numba, to an object file that needs no runtime.

Each layout is a Numba type whose methods are looked up in its class, so a call such as
`self.geometry.q(u)` is resolved, and inlined, while compiling.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

import llvmlite.binding as llvm
from numba import cfunc, config, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    lower_getattr_generic,
    models,
    overload,
    overload_method,
    register_model,
)

from mirrorlab.kernels.layout import Layout
from mirrorlab.kernels.lowering import JIT_OPTIONS, POINTER
from mirrorlab.kernels.simd import KERNELS

KINDS = {"float": types.float64, "integer": types.int64, "array": POINTER}


class Instance(types.Type):
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.members = {
            name: Instance(kind) if isinstance(kind, Layout) else KINDS[kind]
            for name, kind in layout.members
        }
        super().__init__(f"{layout.origin.__name__}{abs(hash(layout))}")

    @property
    def key(self) -> Layout:
        return self.layout


@register_model(Instance)
class InstanceModel(models.StructModel):
    def __init__(self, manager: Any, instance: Instance) -> None:
        super().__init__(manager, instance, list(instance.members.items()))


@infer_getattr
class FieldTyping(AttributeTemplate):
    key = Instance

    def generic_resolve(self, instance: Instance, name: str) -> Any:
        method = getattr(instance.layout.origin, name, None)
        if hasattr(method, "is_kernel"):
            return self.context.resolve_getattr(instance, alias(method))
        return instance.members.get(name)


@lower_getattr_generic(Instance)
def read_field(context: Any, builder: Any, instance: Instance, value: Any, name: str) -> Any:
    return context.data_model_manager[instance].get(builder, value, name)


def alias(method: object) -> str:
    """Numba wants one signature for each method name, so each method gets a name of its own."""
    return f"method_{id(method)}"


def introduce(function: Callable[..., Any]) -> None:
    """Make a function marked with `kernel` known to Numba."""
    choose = wraps(function)(lambda *_: function)
    if function.__code__.co_varnames[:1] == ("self",):
        overload_method(Instance, alias(function), strict=False, jit_options=JIT_OPTIONS)(choose)
    else:
        overload(function, strict=False, jit_options=JIT_OPTIONS)(choose)


@contextmanager
def unoptimized() -> Iterator[None]:
    """Spare Numba optimizing each small function: the whole is optimized once, below."""
    with global_compiler_lock:
        # Numba's shared backend keeps the level that it is made with, so make it first.
        cpu_target.target_context.refresh()
        level, config.OPT = config.OPT, type(config.OPT)(0)
        try:
            yield
        finally:
            config.OPT = level


def object_code(layout: Layout, machine: llvm.TargetMachine, symbol: str) -> bytes:
    """Machine code for `void symbol(instance*, int64 t)`, which runs `instance.execute(t)`."""
    while KERNELS:
        introduce(KERNELS.pop())

    def entry(instance: Any, t: int) -> None:
        instance[0].execute(t)

    with unoptimized():
        signature = types.void(types.CPointer(Instance(layout)), types.int64)
        compiled = cfunc(signature, error_model="numpy")(entry)
    module = llvm.parse_assembly(compiled.inspect_llvm())
    for value in [*module.functions, *module.global_variables]:
        if value.name == compiled.native_name:
            value.name = symbol
        elif not value.is_declaration:
            value.linkage = "internal"
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    needs = [f.name for f in module.functions if f.is_declaration and f.name[:5] != "llvm."]
    if needs:
        raise TypeError(f"{layout.origin.__name__} raises or allocates in compiled code: {needs}")
    return machine.emit_object(module)
