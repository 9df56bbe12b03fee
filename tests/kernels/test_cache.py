"""The compile cache, from new processes."""

import os
import subprocess
import sys

import pytest

from mirrorlab.kernels.cache import key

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


@pytest.mark.parametrize(
    "source",
    [
        "import numpy\nTABLE = numpy.array([{}.0])\n@kernel\ndef answer(): return TABLE[0]",
        "import types\nother = types.ModuleType('other')\nother.VALUE = {}\n"
        "@kernel\ndef answer(): return other.VALUE",
        "@kernel\ndef _hidden(self): return {}\nanswer = type('Part', (), dict(_hidden=_hidden))",
    ],
    ids=["array", "module's constant", "private method"],
)
def test_the_key_follows_every_kind_of_reference(source):
    def key_with(value):
        namespace = {"kernel": lambda function: vars(function).update(is_kernel=True) or function}
        exec(source.format(value), namespace)
        return key(namespace["answer"], "processor")

    assert key_with(1) == key_with(1) != key_with(2)


def test_racing_jobs_agree_and_a_damaged_entry_is_replaced(launch, tmp_path):
    racing = [launch(40, 2), launch(40, 2)]
    assert [output(process)[:2] for process in racing] == ["42", "42"]
    (entry,) = (tmp_path / "cache").iterdir()
    entry.write_bytes(entry.read_bytes()[:-100])
    assert output(launch(40, 2)) == "42 compiled"
