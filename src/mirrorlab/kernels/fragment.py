"""One kernel's LLVM code, which serves every class that the kernel could be given.

Numba's type inference is most of the cost of compiling. So all that a kernel learns about the
classes of its arguments is recorded, as questions and answers in which the classes are only
numbered. Its code is then valid for any classes that give the same answers.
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


class Numbered(types.Opaque):
    """Stands for an instance. Layouts are numbered in the order in which a kernel meets them."""

    def __init__(self, number: int) -> None:
        self.number = number
        super().__init__(f"layout {number}")


class Method(types.Opaque):
    """The answer for a kernel. Its caller's code depends on its parameters and defaults."""

    def __init__(self, function: FunctionType) -> None:
        parameters = name_of(function) if function.__defaults__ else inspect.signature(function)
        super().__init__(f"method {parameters}")


class Question(NamedTuple):
    """Asks for the type of an attribute or, given `arguments`, of what a call returns.

    With no owner, the callee is the function of that name in `FUNCTIONS`.
    """

    owner: types.Type | None
    name: str
    arguments: Types | None = None


@dataclass(frozen=True)
class Fragment:
    """It defines the function `kernel`, and leaves `symbol(n)` open for its question number n."""

    bitcode: bytes
    result: types.Type
    answers: dict[Question, types.Type]
    """In the order of asking, since a question may depend on the answers before it."""


def symbol(question: int) -> str:
    """For a field, a constant that holds its offset in bytes. For a call, the function."""
    return f"question {question}"


def place(function: FunctionType, arguments: Types) -> str:
    return f"fragments/{cache.key((name_of(function), tuple(map(str, arguments))))}"


def is_portable(kind: types.Type) -> bool:
    """Whether a type's name says all about it, in any process. That of a user's tuple does not."""
    if isinstance(kind, types.BaseTuple):
        return getattr(kind, "instance_class", Run) is Run and all(map(is_portable, kind))
    plain = Numbered, Method, Vector, types.Number, types.Boolean, types.NoneType, types.RangeType
    return isinstance(kind, plain) or kind in (POINTER, SPAN)


def stored(function: FunctionType, arguments: Types) -> Iterator[Fragment]:
    """The fragments that were compiled before, for various answers."""
    if all(map(is_portable, arguments)):
        files = (cache.folder() / place(function, arguments)).glob("*")
        yield from map(pickle.loads, filter(None, map(cache.intact, files)))


def store(function: FunctionType, arguments: Types, fragment: Fragment) -> None:
    passed = [kind for question in fragment.answers for kind in question.arguments or ()]
    if all(map(is_portable, [*arguments, *passed, *fragment.answers.values(), fragment.result])):
        name = f"{place(function, arguments)}/{digest(fragment.answers)}"
        cache.write(name, pickle.dumps(fragment))
