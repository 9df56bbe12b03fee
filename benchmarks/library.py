"""The library against plain Numba loops, against NumPy and against itself."""

import sys
from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np

import mirrorlab as ml
from benchmarks import classification, learners, two_layer
from benchmarks.timing import Race, command, noise, seconds, table
from mirrorlab.domains.base import Domain
from mirrorlab.geometry.base import Geometry
from mirrorlab.losses.base import Losses

ALGORITHMS = ("omd", "ogd")
JOBS = learners.JOBS | two_layer.JOBS | classification.JOBS
DIMS, NUMBERS = (2, 10, 100, 3000), 4 * 10**6
ETA = 0.01


def over_plain(race: Race, rounds: int) -> float:
    """The plain loop's time over `run`'s. Both give only the total loss, and must agree on it."""
    ours = partial(race.ours, record=[rounds], regret=False)
    np.testing.assert_allclose(ours().cumulative_loss.item(), race.plain(), rtol=1e-6)
    return seconds(race.plain, is_warm=True) / seconds(ours, is_warm=True)


def plain_loops() -> None:
    rows = [
        [name, *(over_plain(job(NUMBERS // dim, dim), NUMBERS // dim) for dim in DIMS)]
        for name, job in JOBS.items()
    ]
    table("Speed-up over a plain Numba loop", ["job", *(f"d = {dim:,}" for dim in DIMS)], rows)


def run_time(algorithm: str, geometry: Geometry, domain: Domain, losses: Losses) -> float:
    return seconds(partial(ml.run, algorithm, geometry, domain, losses, ETA, regret=False))


def formulas() -> None:
    """All but the first row differ from a built-in geometry by 1e-9, so they run on tables."""
    box, simplex = (
        (lambda dim: ml.Box(dim, 0.01, 1)),
        (lambda dim: ml.FilledSimplex(dim, 0.1 / dim)),
    )
    pairs = [
        ("u**2/4", ml.Entropy(), simplex),
        ("u**2/4 + 1e-9*u**3", ml.Entropy(), simplex),
        ("u**2/4 + 1e-9*exp(u)", ml.Entropy(), simplex),
        ("u**2/4 + 1e-9*exp(u)", ml.Entropy(), box),
        ("exp(u) + 1e-9*u", ml.LogBarrier(), simplex),
        ("exp(u) + 1e-9*u", ml.LogBarrier(), box),
    ]
    rows, cases = [], list(product(ALGORITHMS, (10, 100)))
    for text, built_in, domain in pairs:
        formula, ratios = ml.from_reparameterization(text), []
        for name, dim in cases:
            losses = ml.LinearLosses(noise(3_000_000 // dim, dim))
            play = partial(run_time, name, domain=domain(dim), losses=losses)
            ratios.append(play(formula) / play(built_in))
        rows.append([f"`{formula}`", f"`{built_in}`", type(domain(2)).__name__, *ratios])
    columns = (f"{name.upper()}, d = {dim}" for name, dim in cases)
    header = ["formula", "built-in", "domain", *columns]
    table("A formula's time over the built-in geometry's", header, rows)


def scaling() -> None:
    """Default calls, regret included."""

    def on_simplex(losses: Losses) -> Callable[[], object]:
        return partial(ml.run, "ogd", ml.Entropy(), ml.Simplex(losses.dim), losses, ETA)

    def worst(rounds: int, dim: int) -> Callable[[], object]:
        setting = "ogd", ml.Entropy(), ml.FilledSimplex(dim, 1e-4)
        return partial(ml.worst_case, *setting, rounds**-0.5, rounds)

    calls = {
        "Generated linear losses": lambda rounds, dim: on_simplex(ml.RandomSigns(dim, rounds)),
        "Portfolio": lambda *size: on_simplex(ml.PortfolioLosses(noise(*size, 0.9, 1.1))),
        "`worst_case`": worst,
    }
    for name in "FTRL, simplex, ηₜ = 1/√t", "OGD on `u*v`", "Logistic loss on the ℓ₂ ball":
        calls[name] = lambda *size, job=JOBS[name]: job(*size).ours
    rows = []
    for name, call in calls.items():
        sizes = (50_000, 10), (500_000, 10), (50_000, 100)
        small, *larger = (seconds(call(*size), 1) for size in sizes)
        rows.append([name, 1e3 * small, *(time / small for time in larger)])
    header = ["call", "ms at T = 50,000 and d = 10", "ratio for 10·T", "ratio for 10·d"]
    table("Ten times the size", header, rows)
    script = (
        "import mirrorlab as ml, pathlib\n"
        "ml.run('ogd', ml.Entropy(), ml.Simplex(10), ml.RandomSigns(10, {}), 1e-4)\n"
        "print(pathlib.Path('/proc/self/status').read_text().split('VmHWM:')[1].split()[0])"
    )
    peaks = [int(command(sys.executable, "-c", script.format(10**k))) / 1024 for k in (6, 6, 8)]
    table("Peak memory with generated losses, in MiB", ["T = 10⁶", "T = 10⁸"], [peaks[1:]])


def projections() -> None:
    """Remark 2. Every gradient pushes outwards, so every round projects."""
    dim, rounds = 100, 20_000
    losses = ml.LinearLosses(noise(rounds, dim, -1, 0.5))
    geometries = [ml.Euclidean(), ml.Entropy(), ml.LogBarrier(), ml.Tempered(0.5), ml.Hypentropy(1)]
    domains = [ml.Box(dim, 1e-3, 1), ml.FilledSimplex(dim, 1e-3), ml.PositiveBall(dim, 2, 1e-3)]
    rows = []
    for geometry in geometries:
        times = [[run_time(name, geometry, d, losses) for name in ALGORITHMS] for d in domains]
        costs = 1e9 * np.array(times) / (dim * rounds)
        rows.append([f"`{geometry}`", *(f"{omd:.2g} / {ogd:.2g}" for omd, ogd in costs)])
    header = ["geometry", *(type(domain).__name__ for domain in domains)]
    table("A step of OMD / OGD at d = 100, in ns a coordinate", header, rows)


def short_calls() -> None:
    """Calls that do next to nothing, as people make them in loops of their own."""
    x, g = np.full(10, 0.1), noise(1, 10)[0]
    setting = "omd", ml.Entropy(), ml.Simplex(10)

    def in_numpy() -> np.ndarray:
        y = x * np.exp(-ETA * g)
        return y / y.sum()

    def microseconds(call: Callable[[], object], count: int) -> float:
        return 1e6 * seconds(lambda: [call() for _ in range(count)]) / count

    numpy = microseconds(in_numpy, 5000)
    step = microseconds(partial(ml.step, *setting, x, g, ETA), 5000)
    run = microseconds(partial(ml.run, *setting, ml.LinearLosses([g]), ETA), 100)
    header = ["the step in NumPy", "`step`", "ratio", "`run` of one round"]
    table("Microseconds for one call at d = 10", header, [[numpy, step, step / numpy, run]])


def comparators() -> None:
    """`best_fixed` at a hundred log-spaced horizons, as `run` calls it."""
    sizes, rows = [(5_000, 36), (50_000, 100)], {}
    for rounds, dim in sizes:
        data, examples = noise(rounds, dim, 0.9, 1.1), classification.examples(rounds, dim)
        horizons = np.unique(np.geomspace(1, rounds, 100).round())
        for losses, domain in [
            (ml.PortfolioLosses(data), ml.Simplex(dim)),
            (ml.SquaredLosses(data, data[:, :3].mean(axis=1)), ml.Simplex(dim)),
            (ml.LogisticLosses(*examples), ml.L2Ball(dim, 2)),
            (ml.HingeLosses(*examples), ml.L2Ball(dim, 2)),
        ]:
            name = f"`{type(losses).__name__}` on `{type(domain).__name__}`"
            solve = partial(losses.best_fixed, domain, horizons)
            rows.setdefault(name, [name]).append(seconds(solve, 1, is_warm=rounds > sizes[0][0]))
    header = ["T × d", *(f"{rounds:,} × {dim}" for rounds, dim in sizes)]
    table("Seconds for the best fixed points", header, rows.values())
