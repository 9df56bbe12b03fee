"""Finds or compiles the fragment of a kernel, and those of all that it calls, for given classes."""

from dataclasses import dataclass, field
from functools import cache
from types import FunctionType
from typing import cast

from numba import types

from mirrorlab.kernels import fragment, instances, interleaved  # noqa: F401
from mirrorlab.kernels.backend import translate
from mirrorlab.kernels.fragment import Call, Field, Fragment, Instance, Method, Types
from mirrorlab.kernels.layout import Layout
from mirrorlab.kernels.lowering import POINTER
from mirrorlab.kernels.refusal import KernelError
from mirrorlab.kernels.snapshot import FUNCTIONS
from mirrorlab.kernels.spans import SPAN

KINDS = {"float": types.float64, "integer": types.int64, "pointer": POINTER, "span": SPAN}

Layouts = tuple[Layout | None, ...]
"""For each argument, its layout if it is an instance."""


@dataclass(frozen=True, eq=False)
class Compiled:
    """A fragment, and for each of its questions the offset of the field, or the callee."""

    fragment: Fragment
    targets: list["int | Compiled | None"]


@dataclass
class Scope:
    """Answers a kernel's questions from the classes of its arguments."""

    layouts: Layouts
    answers: dict[Field | Call, types.Type] = field(default_factory=dict)
    targets: list[int | Compiled | None] = field(default_factory=list)

    def layout(self, instance: Instance) -> Layout:
        layout = cast(Layout, self.layouts[int(instance.path[0])])
        for name in instance.path[1:]:
            layout = cast(Layout, dict(layout.members)[name])
        return layout

    def function(self, owner: Instance | None, name: str) -> FunctionType:
        return self.layout(owner).origin.kernels[name] if owner else FUNCTIONS[name]

    def ask(self, question: Field | Call) -> types.Type:
        if question not in self.answers:
            found = self.read(*question) if isinstance(question, Field) else self.call(*question)
            self.answers[question] = found[0]
            self.targets.append(found[1])
        return self.answers[question]

    def read(self, owner: Instance, name: str) -> tuple[types.Type, int | None]:
        layout = self.layout(owner)
        if function := layout.origin.kernels.get(name):
            return Method(function), None
        if (kind := dict(layout.members).get(name)) is None:
            return types.undefined, None
        found = Instance(*owner.path, name) if isinstance(kind, Layout) else KINDS[kind]
        return found, layout.offset(name)

    def call(self, owner: Instance | None, name: str, given: Types) -> tuple[types.Type, Compiled]:
        given = (owner, *given) if owner else given
        layouts = tuple(self.layout(kind) if type(kind) is Instance else None for kind in given)
        arguments = tuple(Instance(str(n)) if layouts[n] else kind for n, kind in enumerate(given))
        callee = compiled(self.function(owner, name), arguments, layouts)
        return callee.fragment.result, callee

    def symbol(self, question: Field | Call) -> str:
        return fragment.symbol(list(self.answers).index(question))


@cache
def compiled(function: FunctionType, arguments: Types, layouts: Layouts) -> Compiled:
    for earlier in fragment.stored(function, arguments):
        scope = Scope(layouts)
        if all(scope.ask(question) == answer for question, answer in earlier.answers.items()):
            return Compiled(earlier, scope.targets)
    with instances.asking(scope := Scope(layouts)):
        bitcode, result = translate(function, arguments)
    # An instance's path means nothing to another kernel, unless `Scope.call` has renamed it.
    others = [result, *(kind for kind in arguments if type(kind) is not Instance)]
    if any(map(fragment.holds_instance, others)):
        raise KernelError(function, "an instance cannot be returned, or passed inside a tuple")
    fragment.store(function, arguments, new := Fragment(bitcode, result, scope.answers))
    return Compiled(new, scope.targets)
