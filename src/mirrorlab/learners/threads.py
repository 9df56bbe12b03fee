"""Shares a call's work among threads: its groups of runs, and its comparator."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

from mirrorlab.losses.base import BestFixed

WORK_PER_THREAD = 2**19
"""With fewer coordinates × rounds to play, a thread costs more than it saves."""

Progress = Callable[[int], object] | None
Tasks = Iterable[Callable[[], object]]


def thread_limit() -> int:
    """`$NUMBA_NUM_THREADS`, by default the cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return int(os.environ.get("NUMBA_NUM_THREADS") or cores or 1)


@contextmanager
def team(threads: int) -> Iterator[Callable[[Tasks], None]]:
    """A function that does some tasks on so many threads, of which the calling one is the last."""

    def alone(tasks: Tasks) -> None:
        for task in tasks:
            task()

    def share(tasks: Tasks) -> None:
        futures = {pool.submit(task): task for task in tasks}
        alone(futures[future] for future in reversed(futures) if future.cancel())
        alone(future.result for future in futures if not future.cancelled())

    if threads == 1:
        yield alone
    else:
        with ThreadPoolExecutor(threads - 1) as pool:
            yield share


def solve_beside(solve: Callable[[], BestFixed], play: Callable[[Progress], None]) -> BestFixed:
    """The solver keeps this thread, so its refusal, or Ctrl-C, comes at once and stops the run."""
    is_over = Event()

    def stop_if_over(played: int) -> None:
        if is_over.is_set():
            raise CancelledError

    with ThreadPoolExecutor(1) as pool:
        try:
            playing = pool.submit(play, stop_if_over)
            best = solve()
            playing.result()
        finally:
            is_over.set()
    return best
