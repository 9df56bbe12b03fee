"""Plays a run on a spare core while its comparator is being found."""

from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from threading import Event

from mirrorlab.learners.runs import Progress
from mirrorlab.losses.base import BestFixed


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
