"""Makes each Python process log the CPU seconds that it spends on imports and on compilation."""

import atexit
import os
import sys
import time
from collections.abc import Callable
from importlib import _bootstrap
from pathlib import Path
from typing import Any

spent = {"imports": time.process_time(), "compilation": 0.0}
running: list[str] = []


def timed(kind: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """Only the outermost of nested calls is counted."""

    def wrapper(*arguments: Any) -> Any:
        start = time.thread_time()
        running.append(kind)
        try:
            return function(*arguments)
        finally:
            running.pop()
            if not running:
                spent[kind] += time.thread_time() - start
            if arguments[0] == "mirrorlab.kernels.compiler":
                compiler = sys.modules[arguments[0]]
                compiler.object_code = timed("compilation", compiler.object_code)

    return wrapper


@atexit.register
def report() -> None:
    with Path(os.environ["OVERHEAD_LOG"]).open("a") as log:
        print(*spent.values(), file=log)


_bootstrap._find_and_load = timed("imports", _bootstrap._find_and_load)
