"""The stages that every experiment goes through, and the ledger rows that it ends in."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from numbers import Real
from pathlib import Path
from typing import ClassVar

import xarray as xr
from pydantic import Field

from mirrorlab.specs.settings import Settings

Bundle = dict[str, xr.Dataset]
"""What one stage hands to the next: named datasets, stored as the groups of one NetCDF file."""


@dataclass(frozen=True, eq=False)
class LazyBundle(Mapping[str, xr.Dataset]):
    """Independent datasets, each made when it is read, so that processes can share the work."""

    makers: dict[str, Callable[[], xr.Dataset]]

    def __getitem__(self, name: str) -> xr.Dataset:
        return self.makers[name]()

    def __iter__(self) -> Iterator[str]:
        return iter(self.makers)

    def __len__(self) -> int:
        return len(self.makers)


class Verdict(StrEnum):
    HOLDS = "holds"
    LOOSE = "loose"
    CORRECTED = "holds once corrected"
    FAILS = "fails"
    UNMET = "assumptions not met"
    INCONCLUSIVE = "inconclusive"

    @classmethod
    def of(cls, holds: object) -> "Verdict":
        """`holds` or `fails`."""
        return cls.HOLDS if holds else cls.FAILS

    @property
    def truth(self) -> bool | None:
        """Whether the statement is true, or None if the data do not say."""
        if self in (Verdict.UNMET, Verdict.INCONCLUSIVE):
            return None
        return self != Verdict.FAILS


class Section(StrEnum):
    GHAI = "Ghai, Lu and Hazan"
    AMID = "Amid and Warmuth"
    BEYOND = "Beyond the two papers"
    OWN = "This paper"
    """Those of a user's own project."""

    def claim(self, *, finding: "Finding", control: tuple[str, "Finding"], **texts: str) -> "Claim":
        """A row of this section. By default it predicts what the findings' rule asks for."""
        change, turned = control if isinstance(control, tuple) else ("", None)
        if not (isinstance(finding, Finding) and isinstance(turned, Finding)):
            raise ValueError(
                "a claim takes a `finding` from a rule such as `at_most`, and a `control` that is a"
                " pair of a description and such a finding"
            )
        texts.setdefault("predicted", finding.predicted or turned.predicted)
        return Claim(section=self, finding=finding, control=change, control_finding=turned, **texts)


@dataclass(frozen=True)
class Bracket:
    """Exact bounds on a number, such as an attained regret and a bound over all sequences."""

    low: float
    high: float

    def __post_init__(self) -> None:
        if self.low > self.high:
            raise ValueError(f"a bracket's low end, {self.low}, is above its high end, {self.high}")


@dataclass(frozen=True)
class Finding:
    """A measured number, the half-width of its interval, and the verdict that follows from them."""

    value: float
    uncertainty: float
    verdict: Verdict
    bracket: Bracket | None = None
    """The interval's ends, if they are exact. It is then printed as [low, high]."""
    reason: str = ""
    """Why the verdict is not the one that the interval gives."""
    predicted: str = field(default="", compare=False)
    """What the rule asks of the value, such as "at most 1"."""
    excess: float = field(default=0.0, compare=False)
    """How far the value, or the worse end of a bracket or under "at most", is beyond that."""

    @classmethod
    def of(cls, measured: tuple[float, float] | Bracket, verdict: Verdict) -> "Finding":
        """From a value and its uncertainty, or from a bracket, whose middle is then the value."""
        if isinstance(measured, Real):
            raise ValueError(f"{measured} has no interval. Give (value, uncertainty), or a Bracket")
        if not isinstance(measured, Bracket):
            return cls(float(measured[0]), float(measured[1]), verdict)
        low, high = float(measured.low), float(measured.high)
        return cls((low + high) / 2, (high - low) / 2, verdict, Bracket(low, high))

    @property
    def ends(self) -> tuple[float, float]:
        if self.bracket:
            return self.bracket.low, self.bracket.high
        return self.value - self.uncertainty, self.value + self.uncertainty


@dataclass(frozen=True)
class Claim:
    """One row of the ledger. Its texts are plain Unicode, with no markup."""

    id: str
    section: Section
    source: str
    """The place in the paper."""
    statement: str
    predicted: str
    quantity: str
    """What the findings' values measure."""
    finding: Finding
    control: str
    """A change of setting that must turn the verdict. If it does not, the row is inconclusive."""
    control_finding: Finding
    """The same judgement, passed on the control's data."""
    interval: str = ""
    """What the findings' uncertainty or bracket is, such as "95% interval over seeds"."""
    quote: str = ""
    """The paper's own words, where the row is about a paper."""


class Experiment(Settings, ABC):
    """One figure's worth of measurements. Its fields are its settings in the config.

    Each stage is a job of its own, and depends on the fields and its arguments alone.
    """

    algorithms: ClassVar[tuple[str, ...]] = ("omd", "ogd")
    """One `run` job each."""
    loss_cores: ClassVar[int] = 1
    """The most processes that may share the making of a `LazyBundle` of losses."""
    long_names: ClassVar[dict[str, str]] = {}
    """What the stored variables and coordinates are, by "name" or by "dataset/name"."""

    seed: int = Field(default=0, ge=0, description="Root of every random draw.")

    def files(self) -> list[Path]:
        """The data files that `losses` reads."""
        return []

    @abstractmethod
    def losses(self) -> Mapping[str, xr.Dataset]:
        """What the algorithms will face: a `Bundle`, or a `LazyBundle`."""

    @abstractmethod
    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        """What one algorithm does on the stored losses."""

    @abstractmethod
    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        """The numbers that the figure shows and that the verdicts rest on."""

    def claims(self, check: Bundle) -> list[Claim]:
        """The rows that this experiment adds to the ledger."""
        return []

    def described(self, bundle: Bundle) -> Bundle:
        """The bundle with its `long_names`. A dataset's name counts up to its first hyphen."""
        copies = {key: dataset.copy() for key, dataset in bundle.items()}
        for key, dataset in copies.items():
            for name, variable in dataset.variables.items():
                own = self.long_names.get(f"{key.partition('-')[0]}/{name}")
                if text := own or self.long_names.get(str(name)):
                    variable.attrs["long_name"] = text
        return copies
