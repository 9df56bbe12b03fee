"""Tasks in forked processes leave the job as it would be had it done them itself."""

import os
import subprocess
import sys
from concurrent.futures.process import BrokenProcessPool
from functools import partial

import pytest

from mirrorlab.pipeline.forks import results_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks.")


def test_results_come_in_order_from_other_processes():
    numbers, ids = zip(
        *results_of([lambda k=k: (k, os.getpid()) for k in range(20)], 3), strict=True
    )
    assert numbers == tuple(range(20)) and os.getpid() not in ids
    assert results_of([os.getpid], 3) == results_of([os.getpid], 1) == [os.getpid()]


def test_a_module_that_only_a_task_imports_is_loaded_for_the_record(tmp_path, monkeypatch):
    (tmp_path / "imported_late.py").write_text("VALUE = 3\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert results_of([int, lambda: __import__("imported_late").VALUE], 2) == [0, 3]
    assert sys.modules.pop("imported_late").VALUE == 3


def test_an_error_or_the_death_of_a_worker_fails_the_job():
    with pytest.raises(ValueError, match="invalid literal"):
        results_of([int, partial(int, "x")], 2)
    with pytest.raises(BrokenProcessPool):
        results_of([int, partial(os._exit, 1)], 2)


def test_workers_end_with_a_job_that_is_killed():
    script = (
        "import os, time\n"
        "from mirrorlab.pipeline.forks import results_of\n"
        "results_of([lambda: (os.write(1, b'!'), time.sleep(60))] * 2, 2)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as job:
        assert job.stdout.read(2) == b"!!"
        job.kill()
        assert job.communicate(timeout=20)[0] == b""  # The pipe closes with the last worker.
