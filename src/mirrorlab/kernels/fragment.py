"""One kernel's LLVM code, which serves every class that the kernel could be given.

Numba's type inference is most of the cost of compiling. So it is never told the class of an
instance, only where it was found, such as `losses` of the first argument. What a kernel needs to
know of one, it asks. The code is then valid for all classes that give the same answers.
"""

import inspect
import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from types import FunctionType
from typing import NamedTuple

from numba import types

from mirrorlab.kernels import cache
from mirrorlab.kernels.batch import Run
from mirrorlab.kernels.lowering import POINTER, Vector
from mirrorlab.kernels.snapshot import digest, name_of
from mirrorlab.kernels.spans import SPAN

Types = tuple[types.Type, ...]


class Instance(types.Opaque):
    """The address of a dataclass's words. `path` is an argument's number, and then field names."""

    def __init__(self, *path: str) -> None:
        self.path = path
        super().__init__(f"instance {'.'.join(path)}")


class Field(NamedTuple):
    """Asks for a field's type."""

    owner: Instance
    name: str


class Call(NamedTuple):
    """Asks what a method returns or, with no owner, the function of that name in `FUNCTIONS`."""

    owner: Instance | None
    name: str
    arguments: Types


class Method(types.Opaque):
    """The answer for a kernel. Its caller's code depends on its parameters and defaults."""

    def __init__(self, function: FunctionType) -> None:
        parameters = name_of(function) if function.__defaults__ else inspect.signature(function)
        super().__init__(f"method {parameters}")


@dataclass(frozen=True)
class Fragment:
    """It defines the function `kernel`, and leaves `symbol(n)` open for its question number n."""

    bitcode: bytes
    result: types.Type
    answers: dict[Field | Call, types.Type]
    """In the order of asking, since a question may depend on the answers before it."""


def symbol(question: int) -> str:
    """For a field, a constant that holds its offset in bytes. For a call, the function."""
    return f"question {question}"


def place(function: FunctionType, arguments: Types) -> str:
    return f"fragments/{cache.key((name_of(function), tuple(map(str, arguments))))}"


def is_named(kind: types.Type) -> bool:
    """Whether a type's name says all about it, in any process. That of a user's class does not."""
    if isinstance(kind, types.BaseTuple):
        return getattr(kind, "instance_class", Run) is Run and all(map(is_named, kind))
    plain = Instance, Method, Vector, types.Number, types.Boolean, types.NoneType, types.RangeType
    return isinstance(kind, plain) or kind in (POINTER, SPAN)


def holds_instance(kind: types.Type) -> bool:
    return "instance " in kind.name


def stored(function: FunctionType, arguments: Types) -> Iterator[Fragment]:
    """The fragments that were compiled before, for various answers."""
    if all(map(is_named, arguments)):
        files = (cache.folder() / place(function, arguments)).glob("*")
        yield from map(pickle.loads, filter(None, map(cache.intact, files)))


def store(function: FunctionType, arguments: Types, fragment: Fragment) -> None:
    passed = [kind for call in fragment.answers if type(call) is Call for kind in call.arguments]
    if all(map(is_named, [*arguments, *passed, *fragment.answers.values(), fragment.result])):
        name = f"{place(function, arguments)}/{digest(fragment.answers)}"
        cache.write(name, pickle.dumps(fragment))
