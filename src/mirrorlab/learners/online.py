"""A whole run of an algorithm, or a sweep of step sizes, as a labelled dataset."""

from functools import cache, partial

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from mirrorlab.algorithms.perturbed_mirror_descent import Perturbation
from mirrorlab.algorithms.rule import Rule
from mirrorlab.algorithms.update import Update
from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain
from mirrorlab.geometry.base import Map
from mirrorlab.kernels.batch import MEMORY, POINT, VECTORS, Batch
from mirrorlab.kernels.snapshot import is_users
from mirrorlab.learners.comparator import Comparator, require_same_losses
from mirrorlab.learners.records import Records, recorded_rounds
from mirrorlab.learners.result import CURVES, LONG_NAMES, POINTS, Variables, labelled, stacked
from mirrorlab.learners.setup import Setup
from mirrorlab.learners.step_sizes import Eta, StepSizes, step_sizes
from mirrorlab.learners.sweep import Runs
from mirrorlab.learners.threads import Job, Progress
from mirrorlab.losses.adversary import Adversary
from mirrorlab.losses.base import BestFixed, Losses
from mirrorlab.losses.linear import best_linear
from mirrorlab.losses.stored import Stored


def run(
    algorithm: str | Rule,
    geometry: Map,
    domain: Domain,
    losses: Losses,
    eta: Eta,
    *,
    start: ArrayLike | None = None,
    record: str | ArrayLike | None = None,
    regret: bool = True,
    comparator: ArrayLike | None = None,
    perturbation: Perturbation | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Play "omd", "ogd", "ftrl" or a `Rule` against the losses, from `start` or the centre.

    `eta` is a step size or a function of the array of rounds t, and a list of either adds a leading
    `eta` dimension. The result has the point played, `x`, and `cumulative_loss` at the rounds in
    `record`: about a hundred log-spaced ones, "all", or a list; the last is always T. With `regret`
    it also has `regret`, `best_fixed_loss` and `optimality_gap` at those rounds, and
    `best_fixed_point` at T. With a `comparator`, a point or one for each round, it has `regret` and
    `comparator_loss` instead. `progress` is told the rounds played.

    >>> from mirrorlab import Box, Euclidean, LinearLosses
    >>> result = run("ogd", Euclidean(), Box(1, -1, 1), LinearLosses([[1]] * 3), eta=0.5)
    >>> result.regret.values
    array([1. , 1.5, 1.5])
    """
    setup = Setup(algorithm, geometry, domain)
    if not isinstance(losses, Losses):
        kind = type(losses).__name__
        raise ValueError(f"losses must be losses such as LinearLosses(gradients), got a {kind}")
    if comparator is not None and not regret:
        raise ValueError("comparator is what regret is measured against, but regret is False")
    domain, start = setup.domain, setup.start(start)
    u = setup.mapping.q_inverse(start) if setup.mapping else None
    own = {} if u is None else setup.seen.named(u)
    names = [*own, *setup.state_names]
    if taken := [name for name in names if name in LONG_NAMES or names.count(name) > 1]:
        raise ValueError(f"a state or parameter may not be named {min(taken)}, which run records")
    losses = losses.for_domain(domain)
    sizes, is_sweep = step_sizes(eta, losses.rounds)
    runs, count = runs_from(setup, start, u, sizes, perturbation), len(sizes.first)
    parameters = sum(values.size for values in own.values())
    width = domain.dim + parameters + len(setup.state_names) * max(parameters, domain.dim)
    rounds = recorded_rounds(record, losses.rounds, count * width)
    named = None if comparator is None else Comparator.of(comparator, domain, losses.rounds)
    wants_best, compiled = regret and not named, [] if setup.is_plain else names
    with_memory = wants_best and isinstance(losses, Adversary)
    places = [POINT, *range(VECTORS, VECTORS + len(compiled)), *[MEMORY] * with_memory]
    records = Records.empty(count, rounds, domain, places)
    if wants_best and not with_memory:
        best = play_and_solve(runs, losses, records, rounds, progress)
        require_same_losses(runs, losses, best)
    else:
        runs.play(losses, records, progress)
    vectors, loss = records.vectors, records.cumulative_loss
    if with_memory:  # A view of the vectors would keep an adversary's memory alive with the result.
        best, vectors = best_linear(domain, vectors[:, -1]), vectors[:, :-1].copy()

    variables: Variables = {"x": (POINTS, vectors[:, 0]), "cumulative_loss": (CURVES, loss)}
    variables |= {name: (POINTS, vectors[:, k]) for k, name in enumerate(compiled, start=1)}
    variables |= {name: stacked(name, records, own) for name in names[len(compiled) :]}
    variables |= {name: (CURVES, values) for name, values in sizes.recorded(rounds).items()}
    if named:
        paid = named.cumulative_loss(runs, losses, rounds)
        variables |= {"regret": (CURVES, loss - paid), "comparator_loss": (CURVES, paid)}
    elif regret:
        geometry.require_reachable(best.point.reshape(-1, domain.dim))
        losses.check_best(domain, rounds, best, vectors[:, 0].reshape(-1, domain.dim))
        variables |= {
            "regret": (CURVES, loss - best.loss),
            "best_fixed_loss": (CURVES, best.loss),
            "optimality_gap": (CURVES, best.gap),
            "best_fixed_point": (("eta", "coordinate"), best.point[..., -1, :].copy()),
        }
    result = labelled(variables, sizes.first if is_sweep else sizes.first[0], rounds, domain.dim)
    result.attrs = {"algorithm": setup.name, "geometry": str(geometry), "domain": str(domain)}
    return result


def runs_from(
    setup: Setup, start: Array, u: Array | None, sizes: StepSizes, perturbation: Perturbation | None
) -> Runs:
    if not isinstance(perturbation, Perturbation | None):
        raise ValueError(f"perturbation must be a Perturbation(size), got {perturbation!r}")
    if perturbation and (setup.name != "omd" or setup.is_plain):
        raise ValueError(
            f'perturbation is Lemma 6\'s change to the compiled "omd", and not for '
            f'"{setup.name}" with {setup.geometry}'
        )

    def begin(part: slice) -> tuple[Batch, Update]:
        batch, update = setup.begin(sizes.first[part], start, u)
        if not perturbation:
            return batch, update
        lengths = perturbation.sizes(sizes.first)[part]
        return batch, perturbation.around(update, setup.domain, start, lengths)

    return Runs(begin, sizes, setup.domain, setup.is_plain)


def play_and_solve(
    runs: Runs, losses: Losses, records: Records, rounds: np.ndarray, progress: Progress | None
) -> BestFixed:
    """Fill `records`, and find the best fixed points. If there are none, no long run goes on."""
    solve = cache(partial(losses.best_fixed, runs.domain, rounds))

    def solving() -> Job:
        solve()
        yield

    # A user's class need not be safe on two threads, and generators would only wait for each other.
    solves_first = runs.is_plain or not isinstance(losses, Stored) or is_users(type(losses))
    if solves_first:
        solve()
    try:
        runs.play(losses, records, progress, [] if solves_first else [solving()])
    except ValueError:
        solve()  # Its refusal comes first, however the threads were timed.
        raise
    return solve()
