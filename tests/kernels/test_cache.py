"""The compile cache, from new processes."""

import os
import subprocess
import sys

import pytest

from mirrorlab.kernels import cache

PROGRAM = """
import sys
from dataclasses import dataclass
import numpy as np
from mirrorlab.kernels.program import Program
from mirrorlab.kernels.simd import kernel
from elsewhere import answer

@dataclass
class Ask:
    out: np.ndarray

    @kernel
    def execute(self, t):
        self.out[0] = answer()

out = np.zeros(1)
Program(Ask(out))()
print(int(out[0]), "compiled" if "numba" in sys.modules else "loaded")
"""
ELSEWHERE = """
from mirrorlab.kernels.simd import kernel
BASE = {}
@kernel
def answer():
    return BASE + {}
"""


@pytest.fixture
def launch(tmp_path):
    def start(base, addend):
        (tmp_path / "elsewhere.py").write_text(ELSEWHERE.format(base, addend))
        environment = {**os.environ, "MIRRORLAB_CACHE": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-c", PROGRAM]
        return subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=-1, text=True)

    return start


def output(process):
    return process.communicate()[0].strip()


def test_an_edit_in_another_file_compiles_again_and_nothing_else_does(launch):
    assert output(launch(40, 2)) == "42 compiled"
    assert output(launch(40, 2)) == "42 loaded"
    assert output(launch(40, 3)) == "43 compiled"
    assert output(launch(50, 3)) == "53 compiled"


def test_numba_disable_jit_changes_nothing(launch, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert output(launch(40, 2)) == "42 compiled"


def test_code_is_not_stored_if_the_compiler_changed_since_the_key_was_made(monkeypatch, tmp_path):
    monkeypatch.setenv("MIRRORLAB_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "compiler_fits_keys", cache.compiler_fits_keys.__wrapped__)
    monkeypatch.setattr(cache, "version", lambda package: "newer")
    assert cache.cached("name", lambda: b"code") == b"code"
    assert not list(tmp_path.iterdir())


def test_racing_jobs_compile_once_and_a_damaged_entry_is_replaced(launch, tmp_path):
    racing = [launch(40, 2), launch(40, 2)]
    assert sorted(map(output, racing)) == ["42 compiled", "42 loaded"]
    entries = [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert len(entries) == 4  # The program, and a fragment for each of its three functions.
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[:-100])
    assert output(launch(40, 2)) == "42 compiled"
