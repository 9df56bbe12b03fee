"""Shares the independent tasks of one job among forked processes."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from threading import Thread
from typing import Any, TypeVar

Result = TypeVar("Result")

TASKS: list[Callable[[], Any]] = []
"""Those of a worker, which inherits them, so they need not be pickled."""


def results_of(tasks: Sequence[Callable[[], Result]], processes: int) -> list[Result]:
    """What each task returns. What a task imports is imported here too, for the job's record."""
    processes = min(processes, len(tasks))
    if processes < 2 or sys.platform != "linux":  # Only Linux can safely fork these libraries.
        return [task() for task in tasks]
    with ProcessPoolExecutor(
        processes, multiprocessing.get_context("fork"), adopt, (tasks,)
    ) as pool:
        chunk = 1 + len(tasks) // (4 * processes)  # Neighbours tend to need the same compiled code.
        results, imports = zip(*pool.map(perform, range(len(tasks)), chunksize=chunk), strict=True)
    for name in sorted(set().union(*imports) - sys.modules.keys()):
        import_module(name)
    return list(results)


def adopt(tasks: Sequence[Callable[[], Any]]) -> None:
    """Make this process a worker on one thread, which ends with the job even if that is killed."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    TASKS[:], os.environ["NUMBA_NUM_THREADS"] = tasks, "1"
    Thread(target=end_with_parent, daemon=True).start()


def perform(index: int) -> tuple[Any, set[str]]:
    """A task's result, and the modules that it imported."""
    before = set(sys.modules)
    result = TASKS[index]()
    return result, {name for name in sys.modules.keys() - before if sys.modules[name].__spec__}
