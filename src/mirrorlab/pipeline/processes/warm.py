"""An interpreter that imports libraries once, and forks a process for each job of a build.

Importing takes longer than most jobs' work. `handover` is the other end.
"""

import atexit
import gc
import marshal
import multiprocessing
import os
import runpy
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from tempfile import TemporaryDirectory

from mirrorlab.pipeline.processes.launcher import ONE_THREAD
from mirrorlab.pipeline.processes.libraries import Preloader

FEW_FAULTS = {
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}
"""Else glibc hands each temporary array back to the system, and faults it in again page by page."""
STREAMS = sys.stdin, sys.stdout, sys.stderr


@contextmanager
def serving() -> Iterator[str]:
    """The address of a new interpreter, in a private folder. Jobs look in `$MIRRORLAB_WARM`.

    It ends when its standard input closes, and so also if this process is killed.
    """
    with TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address := f"{folder}/warm")
        listener.listen()
        with subprocess.Popen(
            [sys.executable, "-m", __name__, str(listener.fileno())],
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            env=FEW_FAULTS | os.environ | ONE_THREAD | {"PYTHONHASHSEED": "0"},
        ):
            listener.close()
            yield address


def serve(listener: socket.socket) -> None:
    """Tell each caller its job's exit status, and kill a job whose caller has gone."""
    preloader = Preloader()
    jobs: dict[socket.socket, BaseProcess] = {}
    try:
        while 0 not in (ready := wait([0, listener, *jobs, *(j.sentinel for j in jobs.values())])):
            for caller in [c for c, job in jobs.items() if c in ready or job.sentinel in ready]:
                job = jobs.pop(caller)
                if caller in ready:
                    job.kill()
                job.join()
                with caller, suppress(OSError):
                    caller.sendall(str(job.exitcode).encode())
            if listener in ready:
                caller, _ = listener.accept()
                with suppress(ConnectionError, EOFError):  # The caller was killed as it spoke.
                    jobs[caller] = start(caller, preloader)
    finally:
        for job in jobs.values():
            job.kill()


def start(caller: socket.socket, preloader: Preloader) -> BaseProcess:
    streams = socket.recv_fds(caller, 1, 3)[1]
    with caller.makefile("rb") as file:
        libraries, arguments, folder, environment = marshal.load(file)
    preloader.load(libraries.split(","))
    request = streams, preloader.is_sound, list(arguments), folder, environment
    atexit._clear()  # A job runs only the handlers that it registers itself.
    job = multiprocessing.get_context("fork").Process(target=become, args=request)
    job.start()
    for stream in streams:
        os.close(stream)
    return job


def become(
    streams: list[int],
    is_sound: bool,
    arguments: list[str],
    folder: str,
    environment: dict[str, str],
) -> None:
    """Take the caller's streams, folder and environment, and run its script."""
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    if not is_sound:
        os.execv(sys.executable, [sys.executable, *arguments])
    # The old objects remember whether the old streams could seek.
    sys.stdin, sys.stdout, sys.stderr = (
        open(number, mode, 1, old.encoding, old.errors, closefd=False)  # noqa: SIM115
        for number, (mode, old) in enumerate(zip("rww", STREAMS, strict=True))
    )
    sys.path[:1] = [folder, *filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))]
    sys.argv = arguments
    del sys.modules["__mp_main__"]  # This module, which is none of the job's code.
    if random := sys.modules.get("numpy.random"):
        random.seed()  # Else all jobs' unseeded draws would be the same.
    gc.enable()
    try:
        runpy.run_path(arguments[0], run_name="__main__")
    finally:
        atexit._run_exitfuncs()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        serve(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)  # It has nothing to save, and its libraries have lost their exit handlers.
