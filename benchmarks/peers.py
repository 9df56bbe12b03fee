"""`ml.run` beside jaxopt, and `ml.worst_case` beside PEPit."""

import sys
import time
from functools import partial
from statistics import geometric_mean

import numpy as np

import mirrorlab as ml
from benchmarks.cells import FAMILIES, Cell
from benchmarks.contenders import with_jaxopt, with_mirrorlab
from benchmarks.timing import command, cycles_per_second, seconds, table

PEPIT_HORIZONS, LONG_HORIZONS = (4, 9, 16, 25), (10**4, 10**6)
CHAINS = [(loss, dim) for dim in (2, 10) for loss in ("linear", "portfolio")]
CALLS = "the default call", "`record=[T]`", "`regret=False` on both sides"


def speed_ups(cell: Cell) -> list[float]:
    """jaxopt's time over ours, for each of `CALLS`. The two must agree."""
    rows = cell.rows()
    ours, theirs = with_mirrorlab(cell, rows), with_jaxopt(cell, rows)
    (x, regret), (their_x, their_regret) = ours(), theirs()
    np.testing.assert_allclose(their_x, x, rtol=1e-7, atol=1e-9, err_msg=str(cell))
    np.testing.assert_allclose(their_regret, regret, atol=1e-8 * cell.rounds, err_msg=str(cell))
    clock = partial(seconds, is_warm=True)
    peer = clock(theirs)
    return [
        peer / clock(ours),
        peer / clock(partial(ours, record=[cell.rounds])),
        clock(partial(theirs, regret=False)) / clock(partial(ours, regret=False)),
    ]


def jaxopt(shapes: list[tuple[int, int]]) -> None:
    ratios = np.array([[speed_ups(Cell(*kind, *shape)) for shape in shapes] for kind in FAMILIES])
    rows = [
        [geometry, algorithm.upper(), loss, *("**{:.1f}** ({:.1f})".format(*r) for r in row)]
        for (geometry, algorithm, loss), row in zip(FAMILIES, ratios, strict=True)
    ]
    header = ["geometry", "algorithm", "loss", *(f"{d:,} × {runs}" for d, runs in shapes)]
    table(
        "Speed-up over jaxopt: the default call (and `record=[T]`), by d × step sizes", header, rows
    )
    summary = [
        [name, geometric_mean(cells), cells.min(), *(f"{sum(cells < bar)}" for bar in (2, 1))]
        for name, cells in zip(CALLS, ratios.reshape(-1, len(CALLS)).T, strict=True)
    ]
    header = [f"{ratios.size // len(CALLS)} cells", "geometric mean", "least", "under 2", "under 1"]
    table("Summary of the speed-ups", header, summary)


def chains() -> None:
    """A single run at d = 2 or 10 has too little work to hide the wait for its last round."""

    def cycles(cell: Cell) -> str:
        calls = (contender(cell, cell.rows()) for contender in (with_mirrorlab, with_jaxopt))
        times = (seconds(partial(call, regret=False)) / cell.rounds for call in calls)
        return " / ".join(f"{time * frequency:.0f}" for time in times)

    frequency = cycles_per_second()
    rows = [
        [geometry, name.upper(), *(cycles(Cell(geometry, name, *case, 1)) for case in CHAINS)]
        for geometry, name in dict.fromkeys(family[:2] for family in FAMILIES)
    ]
    header = ["geometry", "algorithm", *(f"{loss}, d = {dim}" for loss, dim in CHAINS)]
    table("Cycles for one round of a single run, mirrorlab / jaxopt", header, rows)


def first_call(folder: str) -> None:
    """A new process, its imports and one run of 1,000 rounds."""
    script = (
        "from benchmarks import cells, contenders as c\n"
        "cell = cells.Cell('entropy', 'omd', 'linear', 10, 1)\n"
        "c.with_{}(cell, c.np.ones((1000, 10)))()"
    )

    def launch(name: str) -> None:
        command("env", f"MIRRORLAB_CACHE={folder}/first", sys.executable, "-c", script.format(name))

    cold = seconds(partial(launch, "mirrorlab"), 1, is_warm=True)
    warm, peer = (seconds(partial(launch, name), 1) for name in ("mirrorlab", "jaxopt"))
    header = ["mirrorlab, compile cache empty", "mirrorlab, cache warm", "jaxopt"]
    table("Seconds to the first result in a new process", header, [[cold, warm, peer]])


def worst_case() -> None:
    """Gradient descent on [0, 1], from 0 and at η = 1/√T, whose worst regret is √T."""
    from PEPit.examples.online_learning import wc_online_gradient_descent

    rows = []
    for rounds in (*PEPIT_HORIZONS, *LONG_HORIZONS):
        problem = "ogd", ml.Euclidean(), ml.Box(1, 0, 1), rounds**-0.5, rounds
        ours = partial(ml.worst_case, *problem, start=[0])
        worst, theirs = ours(), ["", ""]
        if rounds in PEPIT_HORIZONS:
            start = time.perf_counter()
            value, _ = wc_online_gradient_descent(M=1, D=1, n=rounds, verbose=-1)
            theirs = [f"{value:.4f}", time.perf_counter() - start]
        bracket = f"{worst.regret:.4f} to {worst.upper_bound:.4f}"
        rows.append([f"{rounds:,}", bracket, seconds(ours, 1, is_warm=True), *theirs])
    table(
        "The worst regret of gradient descent on [0, 1], which is √T",
        ["T", "`worst_case`", "seconds", "PEPit", "seconds"],
        rows,
    )
