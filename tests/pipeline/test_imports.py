from pathlib import Path

import pytest

from mirrorlab.pipeline.build import Build
from mirrorlab.pipeline.files import Digests
from mirrorlab.pipeline.imports import code_of
from mirrorlab.pipeline.planner import plan
from mirrorlab.pipeline.provenance import Code, Job

CHECKOUT = Path(__file__).parents[2]


def test_imports_are_followed_wherever_they_stand(tmp_path, monkeypatch):
    files = {
        "walked/__init__.py": "from . import eager",
        "walked/main.py": "import json, numpy\ndef f():\n    from .deep.late import g",
        "walked/eager.py": "if TYPE_CHECKING:\n    from walked import unused",
        "walked/deep/late.py": "import walked_helper",
        "walked/tables/constants.txt": "",
        "walked_helper.py": "",
    }
    for name, text in (files | {"walked/unused.py": "", "walked/main.py~": ""}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    code = code_of("walked.main")
    assert (code.files, code.libraries) == (sorted(files), ["numpy"])


def test_lazy_exports_count_only_for_those_who_use_them():
    assert "mirrorlab/learners/loop.py" in code_of("mirrorlab").files
    assert "mirrorlab/learners/loop.py" not in code_of("mirrorlab.arguments").files


@pytest.mark.parametrize("config", sorted(CHECKOUT.glob("config/**/*.yaml")), ids=lambda p: p.stem)
def test_shipped_configs_are_valid_and_keep_simulation_apart_from_drawing(config):
    for job in plan(Build(CHECKOUT, [str(config)]))["jobs"]:
        stage, files = job["name"].partition("/")[0], " ".join(job["code"]["files"])
        if stage == "figures":
            assert "paper.mplstyle" in files and "claims/" not in files and "kernels/" not in files
        elif stage != "notebooks":
            assert "plots/" not in files and "registry" not in files


def test_a_record_holds_no_absolute_path(tmp_path):
    file = tmp_path / "prices.csv"
    file.touch()
    parameters = {"settings": {"tables": [{"file": str(file)}]}}
    job = Job("a", "b:c", Code({}, [], []), [], parameters=parameters, data=[str(file)])
    record = str(job.provenance(tmp_path, Digests()))
    assert "prices.csv" in record and str(tmp_path) not in record
