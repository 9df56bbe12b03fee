"""`ml.run` beside jaxopt and NumPy, on the same work and the same cores."""

import json
import sys
import time
import warnings
from itertools import groupby

import numpy as np

from benchmarks.cells import CELLS, SHAPES, Cell
from benchmarks.contenders import with_jaxopt, with_mirrorlab, with_numpy
from benchmarks.timing import command, cores, seconds, table

NUMPY_ROUNDS = 1000
"""NumPy's loop is slow, so it plays this many rounds and its time is scaled."""


def measure(cell: Cell) -> list[float]:
    """Nanoseconds a coordinate and round for mirrorlab, jaxopt and NumPy, which must agree."""
    rows = cell.rows()
    ours, times = with_mirrorlab(cell, rows), []
    for peer, part in [(with_jaxopt, rows), (with_numpy, rows[:NUMPY_ROUNDS])]:
        call = peer(cell, part)
        for theirs, mine in zip(call(), with_mirrorlab(cell, part)(), strict=True):
            np.testing.assert_allclose(theirs, mine, rtol=1e-7, atol=1e-9, err_msg=str(cell))
        times.append(seconds(call, repeats=2) / len(part))
    return [1e9 * t / (cell.dim * cell.runs) for t in (seconds(ours, 2) / len(rows), *times)]


def steady_state() -> None:
    """Each number of cores gets a new process, as XLA sizes its thread pool only once."""
    header = ["geometry", "algorithm", "loss", *(f"d = {d} × {runs}" for d, runs in SHAPES)]
    for count in (1, 2):
        with cores(count):
            times = np.array(json.loads(command(sys.executable, "-m", __name__)))
        ratios = times[:, 1:] / times[:, :1]
        texts = [f"**{r:.1f}×** ({t:.2g})" for r, t in zip(ratios[:, 0], times[:, 0], strict=True)]
        groups = groupby(zip(CELLS, texts, strict=True), lambda pair: pair[0].family)
        rows = [[*family, *(text for _, text in pairs)] for family, pairs in groups]
        table(f"Against jaxopt, {count} core(s): speed-up (our ns)", header, rows)
        jaxopt, numpy = np.exp(np.log(ratios).mean(axis=0))
        print(
            f"\nGeometric mean {jaxopt:.2f}× jaxopt and {numpy:.0f}× NumPy. Of {len(CELLS)} cells, "
            f"{(ratios[:, 0] < 2).sum()} are under 2× jaxopt and {(ratios[:, 0] < 1).sum()} under "
            f"1×; the least is {ratios[:, 0].min():.2f}×."
        )


def first_call(folder: str) -> None:
    """A new process, its imports and one run of 1,000 rounds."""
    script = (
        "from benchmarks import cells, contenders as c\n"
        "cell = cells.Cell('omd', 'entropy', 'linear', 10, 1)\n"
        "c.with_{}(cell, c.np.ones((1000, 10)))()"
    )

    def launch(name: str) -> None:
        command("env", f"MIRRORLAB_CACHE={folder}/first", sys.executable, "-c", script.format(name))

    start = time.perf_counter()
    launch("mirrorlab")
    cold = time.perf_counter() - start
    warm, peer = (seconds(lambda name=name: launch(name)) for name in ("mirrorlab", "jaxopt"))
    rows = [["mirrorlab, cache warm", warm], ["mirrorlab, cache empty", cold], ["jaxopt", peer]]
    table("First result", ["process", "seconds", "of jaxopt's"], [[*r, r[1] / peer] for r in rows])


if __name__ == "__main__":
    warnings.simplefilter("ignore", DeprecationWarning)
    print(json.dumps([measure(cell) for cell in CELLS]))
