"""`mirrorlab init`: lay out the workflow in a new folder."""

import shlex
import shutil
from pathlib import Path
from typing import Annotated

import typer

PARTS = ("Snakefile", "workflow", "config", "profiles", "notebooks", ".gitignore")


def init(
    directory: Annotated[Path, typer.Argument(help="A folder that is new or empty.")],
) -> None:
    """Lay out the workflow, its configs and the notebooks in a folder."""
    # A wheel carries these files beside the package. In a checkout they are above src/.
    packages = Path(__file__).parents[2]
    source = packages.parent if packages.name == "src" else packages / "mirrorlab_workflow"
    parts = [part for part in PARTS if (source / part).exists()]
    if taken := [part for part in parts if (directory / part).exists()]:
        raise ValueError(f"{directory} already holds {', '.join(taken)}; nothing was written")
    directory.mkdir(parents=True, exist_ok=True)
    for part in parts:
        if (source / part).is_dir():
            caches = shutil.ignore_patterns(".*", "__pycache__")
            shutil.copytree(source / part, directory / part, ignore=caches)
        else:
            shutil.copyfile(source / part, directory / part)
    typer.echo(f"Next: cd {shlex.quote(str(directory))} && snakemake --cores 8")
