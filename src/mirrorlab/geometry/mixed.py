"""A reparameterization that mixes coordinates. It need not have a regularizer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mirrorlab.arguments import Array, array
from mirrorlab.formulas.mapping import Mapping
from mirrorlab.geometry.function_map import FunctionMap

NEWTON_STEPS, RESIDUAL = 200, 1e-10
RIDGE = 1e-13
"""Lets Newton's method work where J is singular, as that of a softmax is."""
ADVICE = "The map is not square unless it has one formula for each of u1, u2, …"


class MixedMap(Mapping, FunctionMap):
    """A `FunctionMap` from one formula in u1, u2, … for each coordinate of x.

    It may start anywhere. The u that plays the start is sought from `near`, by default (1, …, 1).

    >>> from mirrorlab import Box, LinearLosses, run
    >>> shear, losses = MixedMap(["u1", "u2 + u1^2"]), LinearLosses([[1, 0]] * 2)
    >>> run("ogd", shear, Box(2, -1, 1), losses, eta=0.5).x.values[-1]
    array([-0.5 ,  0.25])
    """

    dim: int

    def __init__(
        self, formulas: Sequence[str], /, near: ArrayLike | None = None, **parameters: Any
    ) -> None:
        if not isinstance(formulas, list | tuple):
            raise ValueError(f"formulas must be a list, one a coordinate; got {formulas!r}")
        names = [f"u{i + 1}" for i in range(len(formulas))]
        Mapping.__init__(self, list(formulas), names, parameters, ADVICE)
        self.constants = parameters
        self.near = np.ones(self.dim) if near is None else array("near", near, ndim=1)
        if len(self.near) != self.dim:
            raise ValueError(f"near has {len(self.near)} coordinates, but q has {self.dim}")

    def __repr__(self) -> str:
        named = "".join(f", {name}={value}" for name, value in self.constants.items())
        return f"MixedMap({self.formulas}, near={self.near.tolist()}{named})"

    def pullback(self, u: Array, g: Array) -> Array:
        return (np.asarray(g)[..., None, :] @ self.jacobian(u))[..., 0, :]

    def require_reachable(self, points: Array) -> None:
        try:
            self.q_inverse(np.unique(points, axis=0), "x")
        except ValueError as error:
            raise ValueError(
                f"regret is against a point that q may not reach: {error}. "
                "Otherwise give a domain within the range of q, a comparator, or regret=False"
            ) from None

    @np.errstate(all="ignore")
    def q_inverse(self, x: Array, name: str = "start") -> Array:
        """A u with q(u) = x, for each x along the last axis, by Newton's method.

        Its steps are short, to keep to the branch of `near`, and are halved until they help.
        """

        def size(vectors: np.ndarray) -> Array:
            return np.abs(vectors).max(axis=-1, keepdims=True)

        def missed(u: Array) -> Array:
            """Without rounding, which in a large coordinate would hide the error of a tiny one."""
            miss = x - self.q(u)
            return np.where(np.abs(miss) <= 1e-15 * np.abs(x), 0.0, miss)

        u = np.broadcast_to(self.near, x.shape)
        miss, share = missed(u), np.ones_like(size(x))
        for _ in range(NEWTON_STEPS):
            jacobian = self.jacobian(u)
            gram = jacobian.mT @ jacobian
            gram += np.eye(self.dim) * (RIDGE * gram + 1e-300)
            step = np.linalg.solve(gram, jacobian.mT @ miss[..., None])[..., 0]
            step *= share / np.maximum(2 * size(step) / np.maximum(size(u), 1), 1)
            if not (size(step) > 1e-15 * size(u)).any():
                break
            new_miss = missed(u + step)
            helps = size(new_miss) < size(miss)
            u, miss = np.where(helps, u + step, u), np.where(helps, new_miss, miss)
            share = np.where(helps, 1.0, share / 2)
        if not (reached := size(miss) <= RESIDUAL * np.maximum(size(x), 1)).all():
            raise ValueError(
                f"{name} = {np.atleast_2d(x)[reached.argmin()]} is played by no u that was found "
                f"for {self}. If there is one, give a point close to it as near"
            )
        return u
