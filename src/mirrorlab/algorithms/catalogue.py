"""The built-in rules, by the names that the library, configs and commands use."""

from mirrorlab.algorithms.ftrl import FTRL
from mirrorlab.algorithms.mirror_descent import MirrorDescent
from mirrorlab.algorithms.reparameterized_gd import ReparameterizedGD
from mirrorlab.algorithms.rule import Rule
from mirrorlab.geometry.base import Geometry, Map
from mirrorlab.geometry.euclidean import Euclidean

RULES: dict[str, Rule] = {"omd": MirrorDescent(), "ogd": ReparameterizedGD(), "ftrl": FTRL()}
PAPER_ALGORITHMS = ("omd", "ogd")


def gradient_descent(geometry: Map) -> Rule:
    """The rule that "ogd" means for a geometry."""
    if isinstance(geometry, Geometry) and geometry.parameters():
        # It brings in the calculus of formulas, on which no other run should depend.
        from mirrorlab.algorithms.overparameterized_gd import OverparameterizedGD

        return OverparameterizedGD.of(geometry)
    # With q(u) = u the two algorithms are one, and mirror descent's step is the shorter.
    return RULES["omd" if type(geometry) is Euclidean else "ogd"]


def rule_for(algorithm: str | Rule, geometry: Map) -> Rule:
    """The rule that a name stands for, or a user's own once it is checked."""
    if isinstance(algorithm, str):
        algorithm = RULES.get(algorithm, algorithm)
    if type(algorithm) is ReparameterizedGD:
        return gradient_descent(geometry)
    if isinstance(algorithm, type) and issubclass(algorithm, Rule):
        raise ValueError(f"algorithm must be a rule, not its class: write {algorithm.__name__}()")
    if not isinstance(algorithm, Rule):
        raise ValueError(f'algorithm must be "omd", "ogd", "ftrl" or a Rule, got {algorithm!r}')
    if not callable(getattr(algorithm, "step", None)):
        raise ValueError(f"algorithm {algorithm} needs a method step(geometry, z, x, g, eta)")
    return algorithm
