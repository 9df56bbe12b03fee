"""Shares jobs among threads, in turns so short that none is left with much to do at the end."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from queue import Empty, SimpleQueue
from threading import Event

Job = Iterator[None]
"""Each item is the end of a turn."""
Task = Callable[[], object]
Progress = Callable[[int], object]

SECONDS_PER_REPORT = 0.1


def thread_limit() -> int:
    """`$NUMBA_NUM_THREADS`, by default the cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return int(os.environ.get("NUMBA_NUM_THREADS") or cores or 1)


class Team:
    """So many threads, of which the caller's is one. An error or Ctrl-C ends all within a turn."""

    def __init__(self, threads: int) -> None:
        self.helpers, self.pool = threads - 1, ThreadPoolExecutor(max(threads - 1, 1))
        self.waiting: SimpleQueue[Job] = SimpleQueue()
        self.has_failed = Event()

    def __enter__(self) -> "Team":
        return self

    def __exit__(self, *error: object) -> None:
        self.pool.shutdown(wait=self.has_failed.is_set())  # Else the helpers are idle already.

    def share(self, jobs: Iterable[Job], report: Task) -> None:
        """Do the jobs. The caller's thread calls `report` regularly."""
        helpers: list[Future[None]] = []
        try:
            for job in jobs:
                self.waiting.put(job)
                if len(helpers) < self.helpers:
                    helpers.append(self.pool.submit(self.take_turns))
            self.take_turns(report)
            while helpers and wait(helpers, SECONDS_PER_REPORT).not_done:
                report()
            for helper in helpers:
                helper.result()
        except BaseException:
            self.has_failed.set()
            raise

    def take_turns(self, after_each: Task = lambda: None) -> None:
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
            after_each()
