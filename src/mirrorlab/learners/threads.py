"""Shares jobs among threads, in turns so short that none is left with much to do at the end."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import Empty, SimpleQueue
from threading import Event

Job = Iterator[None]
"""Each item is the end of a turn."""
Task = Callable[[], object]


def thread_limit() -> int:
    """`$NUMBA_NUM_THREADS`, by default the cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return int(os.environ.get("NUMBA_NUM_THREADS") or cores or 1)


def nothing() -> None:
    pass


class Team(ThreadPoolExecutor):
    """So many threads, of which the caller's is one. An error or Ctrl-C ends all within a turn."""

    def __init__(self, threads: int) -> None:
        super().__init__(threads)
        self.helpers, self.has_failed = threads - 1, Event()
        self.waiting: SimpleQueue[Job] = SimpleQueue()

    def __exit__(self, *error: object) -> None:
        self.shutdown(wait=self.has_failed.is_set())  # Else the helpers are idle already.

    def share(self, jobs: Iterable[Job], first: Task, after_turn: Task) -> None:
        """Do the jobs. Only the caller's thread does `first` and `after_turn`."""
        helpers: list[Future[None]] = []
        try:
            for job in jobs:
                self.waiting.put(job)
                if len(helpers) < self.helpers:
                    helpers.append(self.submit(self.take_turns))
            first()
            self.take_turns(after_turn)
            for helper in helpers:
                helper.result()
        except BaseException:
            self.has_failed.set()
            raise

    def take_turns(self, after_turn: Task = nothing) -> None:
        while not self.has_failed.is_set():
            try:
                next(job := self.waiting.get_nowait())
            except Empty:
                return
            except StopIteration:
                continue
            except Exception:
                self.has_failed.set()
                raise
            self.waiting.put(job)
            after_turn()
