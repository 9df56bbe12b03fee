"""Algorithms, step sizes and comparators as a config or a command line names them."""

import pkgutil
import re
import sys
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from mirrorlab.algorithms.catalogue import PAPER_ALGORITHMS, RULES
from mirrorlab.algorithms.rule import Rule
from mirrorlab.arguments import Array, array, number, positive
from mirrorlab.formulas.schedule import Schedule
from mirrorlab.specs.problems import unknown
from mirrorlab.tables.block import read_block
from mirrorlab.tables.spec import TableSpec

_OWN_RULE = re.compile(r"(?P<module>[\w.]+?)(\.py)?:(?P<name>\w+)\s*(\((?P<settings>.*)\))?")


def algorithm_name(text: str) -> str:
    """What results call an algorithm: "ftrl", or "AdaGrad-0.1" for `rules:AdaGrad(floor=0.1)`."""
    if own := _OWN_RULE.fullmatch(text.strip()):
        return "-".join(
            [own["name"], *(f"{v:g}".replace("+", "") for v in _settings(own).values())]
        )
    if (name := text.strip().lower()) not in RULES:
        raise unknown("algorithm", text, [*RULES, "MODULE:CLASS"])
    return name


def build_algorithm(text: str) -> str | Rule:
    """A built-in's name, or a user's rule. Its module may be in the working directory."""
    if not (own := _OWN_RULE.fullmatch(text.strip())):
        return algorithm_name(text)
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        found = pkgutil.resolve_name(f"{own['module']}:{own['name']}")
        if isinstance(found, type) and issubclass(found, Rule):
            return found(**_settings(own))
    except (ImportError, AttributeError, SyntaxError, NameError, TypeError) as error:
        raise ValueError(f"cannot load the algorithm {text}: {error}") from None
    raise ValueError(f"the algorithm {text} is not a subclass of mirrorlab.Rule")


def _settings(own: re.Match[str]) -> dict[str, float]:
    pairs = (item.partition("=") for item in (own["settings"] or "").split(",") if item.strip())
    return {
        key.strip(): number(f"{key.strip()} of {own['name']}", value) for key, _, value in pairs
    }


def further_algorithms(texts: list[str]) -> list[str]:
    """Those besides OMD and OGD, which always run."""
    names = [algorithm_name(text) for text in texts]
    reserved = ["gd", "mismatched"]
    if len({*map(str.casefold, names + reserved)}) < len(names + reserved):
        raise ValueError(f"each algorithm needs a name of its own, got {', '.join(names)}")
    return [text for text, name in zip(texts, names, strict=True) if name not in PAPER_ALGORITHMS]


def step_size(given: float | str) -> float | str:
    """A positive number, or the text of a formula in the round t and the horizon T."""
    try:
        size = float(given)
    except ValueError:
        # The horizon is not known yet. At T = 1, t/(T − 1) would pass for a division by zero.
        return str(Schedule(str(given), rounds=10**6 + 3))
    return positive("eta", size)


def point_or_file(given: list[float] | Path | str) -> list[float] | Path:
    """Text is a point if it is numbers with commas between them, and otherwise names a file."""
    if not isinstance(given, str):
        return given
    try:
        return [float(part) for part in given.strip("[]() ").split(",")]
    except ValueError:
        return Path(given)


def build_comparator(given: list[float] | Path) -> Array:
    """A point, or a table's rows, one for each round."""
    if not isinstance(given, Path):
        return array("comparator", given, ndim=1)
    try:
        rows = read_block(TableSpec(file=given, kind="losses", trust_kind=True)).values
    except ValueError as error:
        raise ValueError(f"comparator {given}: {error}") from None
    return rows[0] if len(rows) == 1 else rows


def as_list(given: object) -> object:
    return [given] if isinstance(given, str | int | float) else given


Algorithms = Annotated[list[str], BeforeValidator(as_list), AfterValidator(further_algorithms)]
StepSize = Annotated[float | str, AfterValidator(step_size)]
ComparatorSpec = Annotated[list[float] | Path, BeforeValidator(point_or_file)]
