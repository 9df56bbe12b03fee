"""Geometries and domains as a config or a command line names them."""

import inspect
import math
import re
from collections.abc import Collection
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, ConfigDict, Field, PlainSerializer, model_validator

from mirrorlab.algorithms.catalogue import PAPER_ALGORITHMS
from mirrorlab.domains.base import Domain
from mirrorlab.geometry.base import Geometry
from mirrorlab.learners.setup import Setup
from mirrorlab.specs.catalogue import DOMAINS, GEOMETRIES, Catalogue, snake_case
from mirrorlab.specs.settings import Settings
from mirrorlab.suggestion import suggest


def unknown(what: str, given: str, known: Collection[str]) -> ValueError:
    return ValueError(f"unknown {what} {given!r}. {suggest(given, known)}")


class Spec(Settings):
    """A name with numeric parameters: `{name: box, low: 0, high: 1}` or `box(low=0, high=1)`."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, float] = Field(init=False)
    what: ClassVar[str]
    choices: ClassVar[Catalogue]

    name: str

    @model_validator(mode="before")
    @classmethod
    def _read(cls, given: Any) -> Any:
        if isinstance(given, str):
            given = cls.parse(given.strip())
        if isinstance(given, dict) and isinstance(given.get("name"), str):
            given = {**given, "name": cls.choice(given["name"])}
        return given

    @classmethod
    def choice(cls, text: str) -> str:
        if (name := snake_case(text.strip())) not in cls.choices:
            raise unknown(cls.what, text, cls.choices)
        return name

    @classmethod
    def parse(cls, text: str) -> dict[str, Any]:
        """Unnamed values go to the parameters in order, leaving out `dim`."""
        name, _, inside = text.removesuffix(")").partition("(")
        found: dict[str, Any] = {"name": cls.choice(name)}
        unnamed = (key for key in cls.parameters_of(found["name"]) if key != "dim")
        for item in filter(str.strip, inside.split(",")):
            key, _, value = (part.strip() for part in item.rpartition("="))
            key = key or next(unnamed, "")
            if not key or key in found:
                raise ValueError(f"{text!r} has too many values")
            found[key] = value
        return found

    @classmethod
    def parameters_of(cls, name: str) -> dict[str, bool]:
        """Each parameter of a choice, and whether it must be given."""
        listed = inspect.signature(cls.choices[name]).parameters.values()
        return {p.name: p.default is p.empty for p in listed if p.kind != p.KEYWORD_ONLY}

    @property
    def parameters(self) -> dict[str, Any]:
        return self.__pydantic_extra__

    def construct_choice(self, **more: Any) -> Any:
        """The object, from the parameters that were given and `more` that the caller knows."""
        given, wanted = self.parameters | more, self.parameters_of(self.name)
        for key in self.parameters.keys() - wanted.keys():
            raise unknown(f"parameter of {self.name}", key, wanted)
        if missing := [key for key, needed in wanted.items() if needed and key not in given]:
            raise ValueError(f"the {self.what} {self.name} needs {' and '.join(missing)}")
        return self.choices[self.name](**given)


def _assignments(given: object) -> object:
    """`u=1, v=0.5` as a mapping."""
    if not isinstance(given, str):
        return given
    if not re.fullmatch(r"\s*\w+\s*=[^=,]+(,\s*\w+\s*=[^=,]+)*", given):
        raise ValueError(f"write a value for each parameter, as in u=1,v=0.5; got {given!r}")
    return dict(re.findall(r"(\w+)\s*=\s*([^,]*[^,\s])", given))


class GeometrySpec(Spec):
    """A built-in geometry, or a formula with its named parameters. Text in u is a formula for q."""

    what = "geometry"
    choices = GEOMETRIES

    name: str | None = None  # type: ignore[assignment]
    reparameterization: str | None = Field(default=None, description="q, as a formula in u.")
    link: str | None = Field(default=None, description="R′, as a formula in x.")
    u_range: tuple[float, float] | None = Field(default=None, description="The branch of q.")
    initial: Annotated[dict[str, float], BeforeValidator(_assignments)] | None = Field(
        default=None, description="The start of each parameter of a map with several, such as u*v."
    )

    @classmethod
    def parse(cls, text: str) -> dict[str, Any]:
        for variable, side in [("u", "reparameterization"), ("x", "link")]:
            if re.search(rf"\b{variable}\b", text):
                return {side: text}
        return super().parse(text)

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        if [self.name, self.reparameterization, self.link].count(None) != 2:
            raise ValueError("a geometry has exactly one of name, reparameterization and link")
        if (self.u_range or self.initial) and not self.reparameterization:
            raise ValueError("u_range and initial go with reparameterization")
        self.build()
        return self

    def build(self) -> Geometry:
        if self.name:
            return self.construct_choice()
        from mirrorlab.geometry.formula import from_link, from_reparameterization

        if self.reparameterization:
            initial = self.initial and dict(sorted(self.initial.items()))  # A config has no order.
            return from_reparameterization(
                self.reparameterization, self.u_range, initial=initial, **self.parameters
            )
        return from_link(str(self.link), **self.parameters)

    @property
    def label(self) -> str:
        """Such as "tempered, τ = 0.5"."""
        formula = (
            f"q = {self.reparameterization}" if self.reparameterization else f"R′ = {self.link}"
        )
        greek = {"tau": "τ", "beta": "β"}
        values = [f"{greek.get(k, k)} = {v:g}" for k, v in sorted(self.parameters.items())]
        values += [f"{key} from {value:g}" for key, value in (self.initial or {}).items()]
        return ", ".join([self.name.replace("_", " ") if self.name else formula, *values])


def _finite_or_text(value: float) -> float | str:
    return value if math.isfinite(value) else str(value)


class DomainSpec(Spec):
    """A domain. Where data fix the dimension, `dim` may be left out."""

    # A box may have an infinite side, which JSON can hold only as text.
    model_config = ConfigDict(allow_inf_nan=True)
    __pydantic_extra__: dict[str, Annotated[float, PlainSerializer(_finite_or_text)]] = Field(
        init=False
    )
    what = "domain"
    choices = DOMAINS

    def build(self, dim: int | None = None) -> Domain:
        stated = self.parameters.get("dim", dim)
        if dim is not None and stated != dim:
            raise ValueError(f"the domain has dim = {stated:g}, but the losses have {dim} columns")
        return self.construct_choice(**({"dim": dim} if dim else {}))


class Problem(Settings):
    """A geometry on a domain, where both algorithms can run."""

    geometry: GeometrySpec
    domain: DomainSpec

    @model_validator(mode="after")
    def _is_supported(self) -> Self:
        for algorithm in PAPER_ALGORITHMS:
            Setup(algorithm, *self.build())
        return self

    def build(self) -> tuple[Geometry, Domain]:
        return self.geometry.build(), self.domain.build()

    @property
    def label(self) -> str:
        return self.geometry.label
