"""Applies a rule in NumPy, to whole arrays, one run after another."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mirrorlab.algorithms.rule import Rule
from mirrorlab.algorithms.update import Frame, RuleUpdate
from mirrorlab.arguments import Array
from mirrorlab.kernels.batch import GRADIENT, POINT, STATE
from mirrorlab.kernels.simd import kernel_class


@dataclass
class PlainRun:
    """One run of a batch, with what its rule keeps. The rule may see the state in a `frame`."""

    rule: Rule
    geometry: Any
    frame: Frame | None
    rows: Array
    """Its state, point and gradient in the batch."""
    kept: tuple[Any, ...]
    u: Any = None
    """The parameters, unless the batch holds them."""

    def step(self, eta: float) -> None:
        """Leave the rule's next state in the batch, for the projection."""
        rows = self.rows.copy()  # The rule may change or keep what it is given.
        z, x, g = rows[STATE], rows[POINT], rows[GRADIENT]
        if self.frame:
            self.rows[STATE] = self.frame.inner(self.moved(self.frame.outer(z), x, g, eta))
        else:
            self.rows[STATE] = self.moved(z, x, g, eta)

    def moved(self, z: Array, x: Array, g: Array, eta: float) -> Array:
        returned = self.rule.step(self.geometry, z, x, g, eta, *self.kept)
        if self.kept:
            if type(returned) is not tuple or len(returned) != 1 + len(self.kept):
                raise ValueError(
                    f"step of {self.rule} must return a tuple: the next state, and then the "
                    f"{len(self.kept)} value(s) of initial_state"
                )
            returned, self.kept = returned[0], returned[1:]
        if (found := getattr(returned, "shape", None)) != z.shape:
            got = f"a {type(returned).__name__}" if found is None else f"the shape {found}"
            raise ValueError(
                f"step of {self.rule} must return an array of shape {z.shape}, got {got}"
            )
        return returned

    def named(self) -> dict[str, Any]:
        """What a run records of it."""
        return dict(zip(self.rule.state_names, self.kept, strict=False))


class ParameterRun(PlainRun):
    """A run on a map with parameters of their own shape. The batch has only the point."""

    def step(self, eta: float) -> None:
        x, g = self.rows[POINT].copy(), self.rows[GRADIENT].copy()
        self.u = np.asarray(self.moved(self.u, x, g, eta), float)
        self.rows[STATE] = self.geometry.q(self.u)

    def named(self) -> dict[str, Any]:
        return self.geometry.named(self.u) | super().named()


@kernel_class
class PlainUpdate(RuleUpdate):
    """Its compiled half only projects, once each of `runs` has stepped."""

    runs: list[PlainRun]
