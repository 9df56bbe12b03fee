"""The workflow outside a checkout."""

import re
import tomllib
import zipfile
from pathlib import Path

import yaml
from hatchling.builders.wheel import WheelBuilder

CHECKOUT = Path(__file__).parents[2]
CONDA_SUFFIX = re.compile(r"-(base|core)(?=>)")


def test_environment_yml_lists_the_projects_dependencies():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    environment = yaml.safe_load((CHECKOUT / "environment.yml").read_text())
    *conda, pip = environment["dependencies"]
    listed = {CONDA_SUFFIX.sub("", name) for name in conda + pip["pip"]}
    assert listed == {
        *project["dependencies"],
        f"python{project['requires-python']}",
        "pip",
        "-e .",
    }
    assert environment["channels"] == ["conda-forge", "nodefaults"]


def test_init_from_a_wheel_lays_out_a_workflow_that_runs(unbuilt, tmp_path):
    (wheel,) = WheelBuilder(str(CHECKOUT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path / "installed")
    unbuilt.packages = tmp_path / "installed"
    unbuilt.run("mirrorlab", "init", "study")
    assert "already holds Snakefile" in unbuilt.run("mirrorlab", "init", "study", status=2)

    unbuilt.root /= "study"
    for folder in ("workflow", "config", "profiles", "notebooks"):
        for path in CHECKOUT.glob(f"{folder}/**/[!.]*.*"):
            if ".ipynb_checkpoints" not in path.parts:
                assert (unbuilt / path.relative_to(CHECKOUT)).read_bytes() == path.read_bytes()
    assert "figures/figure-1" in unbuilt.pending()
