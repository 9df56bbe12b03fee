"""Builds repeat, survive being killed, and keep to their own folders."""

import fcntl
import os
import signal
import time
from pathlib import Path

import nbformat
import pytest

from mirrorlab.pipeline.results import Results


def test_a_killed_build_elsewhere_resumes_on_eight_cores_to_the_same_bytes(unbuilt, reference):
    with unbuilt.cold().start("snakemake", "--cores", "8", start_new_session=True) as build:
        # The figure's job is then between its outputs.
        while build.poll() is None and not (unbuilt / "figures/toy.png").exists():
            time.sleep(0.002)
        os.killpg(build.pid, signal.SIGKILL)
    assert not (unbuilt / "figures/manifest.json").exists()
    unbuilt.run("snakemake", "--cores", "8", "--set-threads", "runs=2")
    assert unbuilt.products() == reference.products()


def test_jobs_share_the_cores_that_exist_and_may_still_ask_for_more(unbuilt):
    unbuilt.append("toy/step.py", "import os\nprint(os.environ['NUMBA_NUM_THREADS'])\n")
    many, run = str(4 * os.cpu_count() + 4), "results/runs/toy/gd.nc"
    unbuilt.run("snakemake", run, "--cores", many)
    assert int((unbuilt / "logs/runs/toy/gd.log").read_text()) <= max(1, os.cpu_count() // 4)
    unbuilt.run("snakemake", run, "--force", "--cores", many, "--set-threads", f"runs={many}")
    assert (unbuilt / "logs/runs/toy/gd.log").read_text() == f"{many}\n"


def test_a_second_build_of_the_same_folder_is_refused(built):
    with (built / ".snakemake/mirrorlab/lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "another build is writing" in built.build("--forceall", status=1)
    assert built.git("status", "--porcelain") == ""


def test_a_file_system_without_flock_gets_a_build(built):
    (built / "src/sitecustomize.py").write_text(
        "import fcntl\n"
        "def flock(*_): raise OSError(38, 'Function not implemented')\n"
        "fcntl.flock = flock\n"
    )
    assert "run one build at a time" in built.cold().build("--forcerun", "manifest")
    assert built.git("status", "--porcelain", "figures") == ""


def test_a_user_who_may_not_write_is_told_so(built):
    (built / "src/sitecustomize.py").write_text(
        "import os\nos.access = lambda path, *_, **__: '.snakemake/metadata/' not in str(path)\n"
    )
    output = built.cold().build(status=1)
    assert "another user owns" in output and "Traceback" not in output


def while_the_losses_are_made(project, action):
    """The exit status and output of a build whose first job waits for `action`."""
    wait = "open('began', 'w')\n        while not Path('go').exists(): time.sleep(0.01)\n        "
    project.edit("toy/claims/decay.py", "start = np", f"{wait}start = np")
    project.append("toy/claims/decay.py", "import time\n")
    with project.start("snakemake", "--cores", "1", "results/checks/toy.nc") as build:
        while build.poll() is None and not (project / "config/began").exists():
            time.sleep(0.01)
        try:
            action()
        finally:
            (project / "config/go").touch()
        output = build.communicate()[0]
    return build.returncode, output


def test_an_edit_and_a_dry_run_do_not_reach_a_running_build(unbuilt):
    def edit():
        unbuilt.edit("config/config.yaml", "1e-1", "2e-1")
        unbuilt.pending()

    assert while_the_losses_are_made(unbuilt, edit)[0] == 0
    results = Results(unbuilt.root)
    assert [results.provenance(n)["parameters"]["settings"]["eta"] for n in results] == [0.1] * 3
    assert "losses/toy" in unbuilt.pending()


@pytest.mark.parametrize(
    ("file", "moved"),
    [
        ("toy/claims/decay.py", "toy/claims/decay.py"),
        ("toy/claims/decay.py", "toy"),
        ("toy/claims/constants.txt", "toy/claims/constants.txt"),
        ("data/départ 1.txt", "data"),
    ],
)
def test_a_file_that_is_replaced_while_a_job_uses_it_fails_the_build(unbuilt, file, moved):
    (unbuilt / "toy/claims/constants.txt").touch()
    other = unbuilt.copy(unbuilt.root.with_name("older"))
    other.append(file, "# Edited.\n")

    def replace():
        (unbuilt / moved).rename(unbuilt / "former")
        (other / moved).rename(unbuilt / moved)

    status, output = while_the_losses_are_made(unbuilt, replace)
    assert status == 1 and f"{Path(file).name} was edited while it was in use" in output


def test_a_file_that_is_only_linked_elsewhere_meanwhile_fails_no_job(unbuilt):
    (file := unbuilt / "toy/claims/constants.txt").touch()
    assert while_the_losses_are_made(unbuilt, lambda: os.link(file, unbuilt / "link"))[0] == 0


def test_a_job_refuses_inputs_that_were_made_with_other_settings(built):
    built.edit("config/config.yaml", "1e-1", "2e-1")
    output = built.build("results/checks/toy.nc", "--allowed-rules", "checks", status=1)
    assert "settings changed after results/losses/toy.nc was made" in output


def test_jobs_and_commands_survive_a_narrow_encoding(built, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    built.append("toy/step.py", "print('η → 0')\n")
    assert "decay: holds" in built.cold().build("toy")
    assert "Every link matches" in built.cold().run("mirrorlab", "trace", "figures/toy.png")


def test_a_truncated_intermediate_is_named_and_rebuilt(built, reference):
    file = "results/checks/toy.nc"
    os.truncate(built / file, 1000)
    named = f"{file} does not match its recorded hash"
    assert named in built.run("mirrorlab", "trace", "figures/toy.png", status=1)
    with pytest.raises(ValueError, match=f"{file} is damaged"):
        Results(built.root).open("checks/toy")
    drawing = ["figures/toy.png", "--allowed-rules", "figures", "--force"]
    assert f"{file} is damaged" in built.build(*drawing, status=1)
    assert named in built.build()
    assert built.products() == reference.products()


def test_another_config_builds_apart_with_its_own_data_and_notebooks(built, reference):
    (built / "mine").mkdir()
    (built / "mine/start.txt").write_text("6\n8\n")
    (built / "mine/config.yaml").write_text(
        "notebooks: true\nexperiments: {own: {kind: 'toy.claims.decay:Decay', file: start.txt}}"
    )
    source = (
        "import mirrorlab as ml\n"
        "print('norm', float(ml.Results()['checks/own']['norm'].norm[0]))\n"
        "ml.Results()['checks/own']['norm']"
    )
    (built / "notebooks").mkdir()
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    nbformat.write(notebook, built / "notebooks/a tour.ipynb")

    output = built.build("--configfile", "mine/config.yaml")
    (folder,) = built.root.glob("builds/*")
    assert f"builds in builds/{folder.name}" in output
    assert Results(folder).names() == ["losses/own", "runs/own/gd", "checks/own"]
    assert "norm 10.0" in (folder / "results/notebooks/a tour.html").read_text()
    assert "Every link matches" in built.run("mirrorlab", "trace", folder / "figures/own.png")
    assert built.products() == reference.products()
    assert built.git("status", "--porcelain", "README.md") == ""


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import ipywidgets\nipywidgets.interact(lambda x: 1 / x, x=0)", "1: ZeroDivisionError"),
        ("from mirrorlab.claims.specs import Setting", "take today's from `mirrorlab init"),
    ],
)
def test_a_notebook_that_breaks_even_within_a_widget_fails_the_build(built, source, said):
    cell = nbformat.v4.new_code_cell(source)
    (built / "notebooks").mkdir()
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), built / "notebooks/broken.ipynb")
    built.append("config/config.yaml", "notebooks: true\n")
    assert said in built.build(status=1)


def test_a_kernel_listens_in_a_private_folder_even_with_a_long_tmpdir(built, tmp_path, monkeypatch):
    (long := tmp_path / ("long" * 30)).mkdir()
    monkeypatch.setenv("TMPDIR", str(long))
    cell = nbformat.v4.new_code_cell(
        "import ipykernel, pathlib\n"
        "address = ipykernel.get_connection_info(unpack=True)\n"
        "print(address['transport'], oct(pathlib.Path(address['ip']).parent.stat().st_mode))"
    )
    (built / "notebooks").mkdir()
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), built / "notebooks/address.ipynb")
    built.append("config/config.yaml", "notebooks: true\n")
    built.build()
    assert "ipc 0o40700" in (built / "results/notebooks/address.html").read_text()


def test_an_override_builds_apart(built):
    output = built.build("-n", "--config", "experiments={toy: {rounds: 1e1}}", "--quiet", "host")
    assert "files: builds/config-" in output and " results/" not in output


def test_a_wrong_config_fails_before_any_job(unbuilt):
    unbuilt.edit("config/config.yaml", "eta:", "etas:")
    output = unbuilt.build(status=1)
    assert "experiments.toy.etas: unknown key. Did you mean 'eta'?" in output
    assert "Traceback" not in output and not unbuilt.products()
    unbuilt.append("config/config.yaml", "  - [\n")
    assert "line 6" in unbuilt.build(status=1)


def test_a_claim_id_used_twice_is_an_error(built):
    built.append("config/config.yaml", "  twin: {kind: 'toy.claims.decay:Decay'}\n")
    assert "'decay' is used twice" in built.build("figures/claims.csv", status=1)
