import json
import subprocess
import sys

from mirrorlab.pipeline.store import sources
from mirrorlab.pipeline.store.files import sha256_of
from mirrorlab.pipeline.store.layout import PACKAGE
from mirrorlab.pipeline.store.provenance import Request


def used_by(code, folder):
    """The files and libraries of a process that runs `code`."""
    program = (
        f"import json, pathlib; from mirrorlab.pipeline.store import sources\n{code}\n"
        "files = sources.loaded(pathlib.Path.cwd())\n"
        "print(json.dumps([[*sources.hashes(files)], [*sources.libraries(files)]]))"
    )
    return json.loads(subprocess.check_output([sys.executable, "-c", program], cwd=folder))


def test_what_was_imported_counts_with_its_packages_data_and_libraries(tmp_path):
    counted = {
        "own/__init__.py": "from . import eager",
        "own/eager.py": "import json, yaml as y\ndef f():\n    import helper",
        "own/tables/constants.txt": "",
        "helper.py": "def never():\n    from numpy.linalg import norm",
    }
    ignored = dict.fromkeys(["own/unused.py", "own/eager.py~", "own/caption.rst"], "")
    for name, text in (counted | ignored).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    files, libraries = used_by("import own; own.eager.f()", tmp_path)
    assert [file for file in files if not file.startswith("mirrorlab/")] == sorted(counted)
    assert {"python", "PyYAML", "numpy"} <= set(libraries) and "scipy" not in libraries


def test_a_python_that_is_reached_by_a_link_is_no_code_of_the_users(tmp_path, monkeypatch):
    (tmp_path / "opt").symlink_to(sys.base_prefix)
    (tmp_path / "sitecustomize.py").write_text(f"import sys; sys.base_prefix = '{tmp_path}/opt'")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    code = "import decimal, sysconfig, wave; assert '/opt/' in sysconfig.get_path('stdlib')"
    assert all(file.startswith("mirrorlab/") for file in used_by(code, tmp_path)[0])


def test_a_warm_compile_cache_changes_no_record(tmp_path, monkeypatch):
    monkeypatch.setenv("MIRRORLAB_CACHE", str(tmp_path / "cache"))
    code = "import mirrorlab as ml; ml.step('omd', ml.Entropy(), ml.Box(1, 1, 2), [1], [1], 0.1)"
    cold, warm = (used_by(code, tmp_path) for _ in range(2))
    assert cold == warm and "mirrorlab/kernels/compiler.py" in warm[0] and "numba" in warm[1]


def test_the_packages_own_libraries_are_found_without_a_slow_search(monkeypatch):
    monkeypatch.delattr(sources.metadata, "packages_distributions")
    files = [sources.SourceFile("mirrorlab", str(path), "") for path in PACKAGE.rglob("*.py")]
    assert {"numpy", "PyYAML"} <= sources.libraries(files).keys()


def test_a_record_holds_no_absolute_path(tmp_path):
    file = tmp_path / "prices.csv"
    file.touch()
    request = Request({"settings": {"tables": [{"file": str(file)}]}}, data=[str(file)])
    for part in (request.recorded_parameters(), request.recorded_data(tmp_path, sha256_of)):
        assert "prices.csv" in str(part) and str(tmp_path) not in str(part)
