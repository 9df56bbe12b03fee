"""A learner for a loop of one's own."""

from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mirrorlab.algorithms.rule import Rule
from mirrorlab.arguments import Array, gradient_of
from mirrorlab.domains.base import Domain
from mirrorlab.geometry.base import Map
from mirrorlab.learners.setup import Setup
from mirrorlab.learners.step_sizes import Schedule, constant_sizes, evaluate

ONE = np.ones(1)


class Learner:
    """Plays `x` in its `round`, and then `update`s on the gradient. Its points are those of `run`.

    `eta` is a step size, or a function of the array of rounds t.

    >>> from mirrorlab import Box, Euclidean
    >>> learner = Learner("ogd", Euclidean(), Box(1, -1, 1), eta=lambda t: 0.5 / t)
    >>> learner.x, learner.update([1]), learner.update([1]), learner.round
    (array([0.]), array([-0.5]), array([-0.75]), 3)
    """

    def __init__(
        self,
        algorithm: str | Rule,
        geometry: Map,
        domain: Domain,
        eta: float | Schedule,
        start: ArrayLike | None = None,
    ) -> None:
        setup = Setup(algorithm, geometry, domain)
        first = evaluate(eta, ONE) if callable(eta) else constant_sizes(eta)
        if not callable(eta) and first.ndim:
            raise ValueError("eta must be one step size or a function of t: a learner is one run")
        self._x, self._round, self._names = setup.start(start), 1, setup.state_names
        self._arguments = algorithm, geometry, domain, eta, self._x
        self._schedule = eta if callable(eta) else None
        self._stepper = setup.stepper(first.ravel(), self._x)
        self._gradient, self._point = self._stepper.gradients[0], self._stepper.points[0]
        self._failure: BaseException | None = None

    @property
    def x(self) -> Array:
        """The point to play."""
        return self._x.copy()

    @property
    def round(self) -> int:
        """The round in which x is played, from 1."""
        return self._round

    @property
    def state(self) -> dict[str, Array]:
        """What `run` would record besides x: the parameters of a map, and the `state_names`."""
        batch, runs = self._stepper.batch, self._stepper.plain_runs
        vectors = dict(zip(self._names, batch.extra[:, 0, : batch.dim], strict=False))
        return deepcopy(runs[0].named() if runs else vectors)

    def update(self, g: ArrayLike) -> Array:
        """Take the step on g = ∇f(x), and return the next point."""
        if self._failure:
            raise ValueError(f"this learner has stopped: {self._failure}") from self._failure
        self._gradient[:] = gradient_of(g, len(self._x))
        if self._schedule:
            self._stepper.eta[0] = evaluate(self._schedule, ONE, self._round - 1).item()
        try:
            self._stepper(self._round)
        except BaseException as error:  # The state may be half way through a step.
            self._failure = error
            raise
        self._x, self._round = self._point.copy(), self._round + 1
        return self._point.copy()

    def __repr__(self) -> str:
        algorithm, geometry, domain, *_ = self._arguments
        return f"<Learner {algorithm} with {geometry} on {domain}, in round {self._round}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy goes on by itself. Its program cannot be copied, so it is made again."""
        kept = [deepcopy((run.u, run.kept)) for run in self._stepper.plain_runs]
        state = self._stepper.batch.block.copy(), kept, self._x, self._round, self._failure
        return type(self), self._arguments, state

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._stepper.batch.block[:], kept, self._x, self._round, self._failure = state
        for run, memory in zip(self._stepper.plain_runs, kept, strict=True):
            run.u, run.kept = memory
