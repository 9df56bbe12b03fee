"""Execute a notebook on the build's results, and keep it as HTML."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import UUID

import nbformat
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbconvert import HTMLExporter
from nbconvert.filters import strip_ansi

from mirrorlab.pipeline.jobs.job import Job, main
from mirrorlab.pipeline.processes import handover, libraries
from mirrorlab.pipeline.store.files import write_text
from mirrorlab.pipeline.store.sources import SourceFile

CELL_SECONDS = 1200
LAST_CELL = """
import IPython.display, pathlib, mirrorlab.pipeline.store.sources as sources
IPython.display.JSON(sources.loaded(pathlib.Path({root!r})))
"""
"""Asks the kernel, which is another process, for the code that the notebook has used."""
ADVICE = "\nIf it came with an earlier mirrorlab, take today's from `mirrorlab init NEW-FOLDER`."
RANDOM_ID = re.compile(
    r"(?<![0-9a-f])[0-9a-f]{8}(-?)[0-9a-f]{4}\1(?:[0-9a-f]{4}\1){2}[0-9a-f]{12}\b"
)


class WarmKernel(AsyncKernelManager):
    """A kernel of this Python, with the libraries loaded if the build has a warm interpreter."""

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        options = ["-f", self.connection_file, "--matplotlib=inline", *(extra_arguments or [])]
        return [*handover.launch(*libraries.KERNEL), "-m", "ipykernel_launcher", *options]


def execute(job: Job) -> None:
    path = Path(job.request.directory, job.request.data[0])
    os.environ["MIRRORLAB_RESULTS"] = str(job.folder / "results")
    os.environ.pop("MPLBACKEND", None)
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(LAST_CELL.format(root=str(job.root))))
    resources = {"metadata": {"path": str(path.parent), "name": path.stem}}
    executor = NotebookClient(
        notebook,
        kernel_name="python3",
        kernel_manager_class=WarmKernel,
        resources=resources,
        timeout=CELL_SECONDS,
        record_timing=False,
        coalesce_streams=True,  # Else timing decides where printed text is split.
    )
    # nbclient can hang while it imitates an Output widget (jupyter/nbclient#312). Without that, a
    # widget's plot lands in its cell, where the page can also show it offline.
    executor.widget_registry = {}
    # Kernels that start together race for TCP ports (jupyter/jupyter_client#487), on which other
    # users could also read their output. `$TMPDIR` may be too long for the path of a socket.
    with TemporaryDirectory(dir="/tmp") as private, suppress(CellExecutionError):
        kernel = executor.create_kernel_manager()
        kernel.transport, kernel.ip = "ipc", f"{private}/kernel"
        executor.execute()
    _require_no_error(notebook, path)
    answer = notebook.cells.pop().outputs[-1].data["application/json"]
    job.code_elsewhere += [SourceFile(*source) for source in answer]
    html, _ = HTMLExporter().from_notebook_node(notebook, resources)
    write_text(job.outputs[0], _renumbered(html))


def _require_no_error(notebook: nbformat.NotebookNode, path: Path) -> None:
    """Of a cell that failed, or of `interact`, which shows an exception and carries on."""
    for number, cell in enumerate(notebook.cells, 1):
        for output in cell.get("outputs", []):
            if output.output_type == "error":
                error = f"{output.ename}: {output.evalue}"
                advice = ADVICE if re.match(r"(Import|ModuleNotFound).*'mirrorlab", error) else ""
                print(*map(strip_ansi, output.traceback), sep="\n", file=sys.stderr)
                sys.exit(f"\nError in {path}, cell {number}: {error}{advice}")


def _renumbered(html: str) -> str:
    """Widgets and xarray's tables draw random ids. Counting them instead makes the page repeat."""
    numbers: dict[str, int] = {}

    def renumber(found: re.Match[str]) -> str:
        number = UUID(int=numbers.setdefault(found[0], len(numbers)))
        return str(number) if found[1] else number.hex

    return RANDOM_ID.sub(renumber, html)


if __name__ == "__main__":
    main(execute)
