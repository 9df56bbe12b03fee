"""What every update rule provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from typing import Any, ClassVar

from mirrorlab.arguments import Array
from mirrorlab.domains.base import Domain
from mirrorlab.domains.projections.clip import Clip
from mirrorlab.geometry.base import Geometry
from mirrorlab.kernels.simd import Pack
from mirrorlab.kernels.snapshot import is_users


@dataclass(frozen=True)
class Rule(ABC):
    """A step, followed by a projection. Its fields are its settings.

    A subclass has the method `step(geometry, z, x, g, eta)`. It is given the state z in the
    projection's coordinates, the point x that z plays, g = ∇f(x) and the step size, and returns the
    next z before the projection. Each value of `initial_state` is one more argument, and `step`
    then returns a tuple: z, followed by their next values. A `step` that is marked as a `kernel` is
    compiled, and its values are vectors. Any other runs in NumPy, and they may be anything.
    """

    step: ClassVar[Callable[..., Pack]]

    @abstractmethod
    def projection(self, geometry: Geometry, domain: Domain) -> Clip:
        """The projection that follows the step, or an error that says why there is none."""

    def initial_state(self, geometry: Any, x: Array) -> tuple[Any, ...]:
        """What the rule keeps besides z, for a run that starts at x."""
        return ()

    def checked_state(self, geometry: Any, x: Array) -> tuple[Any, ...]:
        """`initial_state`; an error unless `step` and `state_names` fit it."""
        vectors = self.initial_state(geometry, x)
        if type(vectors) is not tuple:
            raise ValueError(f"initial_state of {self} must return a tuple, such as (0.0,)")
        try:
            if is_users(type(self)):
                signature(self.step).bind(*range(5), *vectors)
        except TypeError:
            raise ValueError(
                f"step of {self} must take self, geometry, z, x, g and eta, and then the "
                f"{len(vectors)} vector(s) of initial_state"
            ) from None
        if len(self.state_names) > len(vectors):
            raise ValueError(
                f"state_names of {self} must be a tuple with at most one name a vector"
            )
        return vectors

    @property
    def state_names(self) -> tuple[str, ...]:
        """Names for the first of those vectors, under which `run` records them."""
        return ()

    @property
    def is_built_in(self) -> bool:
        """Whether `step` is one for which the shortcuts of the projections were derived."""
        return not is_users(self.step)

    @property
    def memoryless(self) -> bool:
        """Whether the next point depends on x, g and η alone, as it does with no vectors kept."""
        return type(self).initial_state is Rule.initial_state
