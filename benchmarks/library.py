"""The library against itself: formulas, scaling, threads, projections and the comparator."""

import sys
from functools import partial
from typing import Any

import numpy as np

import mirrorlab as ml
from benchmarks.timing import command, cores, seconds, table

ALGORITHMS = ("omd", "ogd")


def noise(rounds: int, dim: int, low: float = -1.0, high: float = 1.0) -> np.ndarray:
    return np.random.default_rng(0).uniform(low, high, (rounds, dim))


def run_time(algorithm: str, geometry: Any, domain: Any, losses: Any, eta: Any = 0.01) -> float:
    return seconds(partial(ml.run, algorithm, geometry, domain, losses, eta, regret=False))


def formulas() -> None:
    """The last two rows differ from a built-in geometry by 1e-9, so they run on tables."""
    box, simplex, losses = ml.Box(10, 0.01, 1), ml.FilledSimplex(10, 0.01), noise(300_000, 10)
    pairs = [
        (ml.from_reparameterization("u**2/4"), ml.Entropy(), simplex),
        (ml.from_reparameterization("exp(u)"), ml.LogBarrier(), box),
        (ml.from_reparameterization("(0.75*u)^(4/3)"), ml.Tempered(0.5), box),
        (ml.from_link("asinh(x)"), ml.Hypentropy(1), box),
        (ml.from_reparameterization("u**2/4 + 1e-9*u**3"), ml.Entropy(), simplex),
        (ml.from_reparameterization("exp(u) + 1e-9*u"), ml.LogBarrier(), box),
    ]
    rows = []
    for formula, built_in, domain in pairs:
        play = partial(run_time, domain=domain, losses=ml.LinearLosses(losses))
        ratios = [play(name, formula) / play(name, built_in) for name in ALGORITHMS]
        rows.append([f"`{formula}`", f"`{built_in}`", *ratios])
    table("A formula's time over the built-in's", ["formula", "built-in", "OMD", "OGD"], rows)


def scaling() -> None:
    def generated(algorithm: str, dim: int, rounds: int) -> float:
        return run_time(algorithm, ml.Entropy(), ml.Simplex(dim), ml.RandomSigns(dim, rounds))

    steps = [((10, 10**5), (10, 10**6)), ((10, 10**6), (10, 10**7))]
    steps += [((10**k, 10**4), (10 ** (k + 1), 10**4)) for k in (2, 3)]
    rows = [
        [f"{a} → {b}", *(generated(name, *b) / generated(name, *a) for name in ALGORITHMS)]
        for a, b in steps
    ]
    table("Ten times the work: ratio of times", ["(d, T)", "OMD", "OGD"], rows)
    script = (
        "import mirrorlab as ml, pathlib\n"
        "ml.run('ogd', ml.Entropy(), ml.Simplex(10), ml.RandomSigns(10, {}), 1e-4)\n"
        "print(pathlib.Path('/proc/self/status').read_text().split('VmHWM:')[1].split()[0])"
    )
    peaks = [int(command(sys.executable, "-c", script.format(10**k))) / 1024 for k in (6, 6, 8)]
    table("Peak memory with generated losses, in MiB", ["T = 10⁶", "T = 10⁸"], [peaks[1:]])


def threads() -> None:
    rows = []
    for dim, runs in [(10, 16), (100, 64)]:
        losses = ml.LinearLosses(noise(4 * 10**8 // (dim * runs), dim))
        problem = ml.Entropy(), ml.Simplex(dim), losses, np.geomspace(1e-4, 1e-2, runs)
        for algorithm in ALGORITHMS:
            times, results = [], []
            for count in (1, 2):
                with cores(count):
                    times.append(run_time(algorithm, *problem))
                    results.append(ml.run(algorithm, *problem, regret=False))
            rows.append([dim, runs, algorithm, times[0] / times[1], results[0].equals(results[1])])
    table("A sweep on two cores", ["d", "step sizes", "algorithm", "speed-up", "same bits"], rows)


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
    table("Bregman / Euclidean step, in ns a coordinate", header, rows)


def calls() -> None:
    entropy, simplex, x = ml.Entropy(), ml.Simplex(10), np.full(10, 0.1)
    step = partial(ml.step, "omd", entropy, simplex, x)
    cases = {"`step`, d = 10, a thousand calls": lambda: [step(x, 0.1) for _ in range(1000)]}
    cases["`step`, d = 10, 10⁵ rows in one call"] = partial(step, noise(10**5, 10), 0.1)
    for rounds, dim in [(5_000, 36), (10**6, 100)]:
        data = noise(rounds, dim, 0.9, 1.1)
        horizons = np.unique(np.geomspace(1, rounds, 100).round())
        for losses in (ml.PortfolioLosses(data), ml.SquaredLosses(data, data[:, :3].mean(axis=1))):
            name = f"`{type(losses).__name__}.best_fixed`, {rounds:,} × {dim}"
            cases[name] = partial(losses.best_fixed, ml.Simplex(dim), horizons)
    table("Single calls", ["call", "seconds"], [[k, seconds(v, 1)] for k, v in cases.items()])
