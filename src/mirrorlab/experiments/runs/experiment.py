"""A user's own runs: the algorithms on a generator or a file, at a list of step sizes."""

from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import xarray as xr
from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, PositiveInt, Tag

from mirrorlab import run
from mirrorlab.algorithms.catalogue import PAPER_ALGORITHMS
from mirrorlab.arguments import Array
from mirrorlab.claims.experiment import Bundle, Claim, Experiment, Finding, Section
from mirrorlab.claims.glossary import GLOSSARY
from mirrorlab.claims.measures.baselines import MISMATCH, MISMATCHED
from mirrorlab.claims.measures.fits import mean
from mirrorlab.claims.measures.stacks import by_algorithm, distance_from_omd
from mirrorlab.claims.verdicts import at_most
from mirrorlab.formulas.schedule import Schedule
from mirrorlab.learners.result import LONG_NAMES
from mirrorlab.learners.setup import Setup
from mirrorlab.losses.base import Losses
from mirrorlab.losses.margin import MarginLosses
from mirrorlab.specs.learners import (
    Algorithms,
    ComparatorSpec,
    StepSize,
    algorithm_name,
    as_list,
    build_algorithm,
    build_comparator,
)
from mirrorlab.specs.problems import Problem
from mirrorlab.specs.sequences import LossSpec, restore, seed_for, store
from mirrorlab.tables import TableSpec, read_table
from mirrorlab.tables.defaults import as_played, default_start, meaning_of_weights
from mirrorlab.tables.play import display_name

CLOSE = 0.1
"""Two regrets are alike if they never differ by this share of OMD's largest in size."""
RECORDS = 50
"""How many evenly spaced rounds are kept."""
FIT_FREELY = "To fit freely: geometry: euclidean, domain: unconstrained, and intercept: true."


def source_of(given: object) -> str:
    is_table = isinstance(given, TableSpec) or (isinstance(given, dict) and "name" not in given)
    return "table" if is_table else "generator"


def in_order(etas: list[float | str]) -> list[float | str]:
    """Each once: the numbers rising, and then the formulas as they were given."""
    return sorted(dict.fromkeys(etas), key=lambda eta: np.inf if isinstance(eta, str) else eta)


Source = Annotated[
    Annotated[LossSpec, Tag("generator")] | Annotated[TableSpec, Tag("table")],
    Discriminator(source_of),
]
Etas = Annotated[
    list[StepSize], Field(min_length=1), BeforeValidator(as_list), AfterValidator(in_order)
]


class OwnRuns(Experiment):
    """The control is OGD with q′² = 2/R″, which plays the points of OGD at twice the step size."""

    setting: Problem = Field(description="The geometry and the domain.")
    source: Source = Field(description="A generator or adversary, or a table.")
    etas: Etas = Field(description="The step sizes: numbers, or formulas in t and T.")
    others: Algorithms = Field(default=[], description="`ftrl` or `MODULE:CLASS`, to run as well.")
    comparator: ComparatorSpec | None = Field(
        default=None, description="A point, or a file with one a round. By default the best fixed."
    )
    rounds: PositiveInt = Field(default=10_000, description="Of a generator; a table has its own.")
    seeds: PositiveInt = Field(default=3, description="Draws of a random generator.")

    def claims(self, check: Bundle) -> list[Claim]:
        def judge(algorithm: str) -> Finding:
            gaps = check["apart"].regret_gap.sel(algorithm=algorithm, eta=check["about"].best_eta)
            share = mean(gaps)
            return at_most(share if self.is_random else (share.value, 0), CLOSE)

        return [
            Section.BEYOND.claim(
                id="runs",
                source="The study's losses",
                statement="At the step size where OMD does best, OGD's regret follows OMD's.",
                quantity="largest difference over OMD's largest |regret|",
                interval="95% interval over seeds" if self.is_random else "0: nothing is random",
                finding=judge("ogd"),
                control=(MISMATCHED, judge("mismatched")),
            )
        ]

    @property
    def algorithms(self) -> tuple[str, ...]:  # type: ignore[override]
        return (*PAPER_ALGORITHMS, "mismatched", *map(algorithm_name, self.others))

    @property
    def is_random(self) -> bool:
        return isinstance(self.source, LossSpec) and self.source.is_seeded

    def files(self) -> list[Path]:
        table = [self.source.file] if isinstance(self.source, TableSpec) else []
        return [*table, self.comparator] if isinstance(self.comparator, Path) else table

    def losses(self) -> Bundle:
        """The sequences, and any comparator that was named."""
        geometry, domain = self.setting.build()
        if isinstance(self.source, TableSpec):
            table, domain = read_table(self.source), domain.within(geometry)
            account = table.account()
            if weights := meaning_of_weights(self.source, domain):
                account += [weights, *[FIT_FREELY] * (self.source.kind == "regression")]
            stored = store(as_played(table.losses, domain))
            bundle = {"table": stored.assign_attrs(note="\n".join(account))}
        else:
            seeds = range(self.seeds if self.is_random else 1)
            drawn = (
                self.source.build(domain.dim, self.rounds, seed_for(self.seed, s)) for s in seeds
            )
            bundle = {f"seed-{seed}": store(each) for seed, each in enumerate(drawn)}
        if self.comparator is not None:
            x = build_comparator(self.comparator)
            bundle["comparator"] = xr.Dataset({"x": (("round", "coordinate")[-x.ndim :], x)})
        return bundle

    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        comparator = losses["comparator"].x.values if "comparator" in losses else None
        sequences = (restore(each) for key, each in losses.items() if key != "comparator")
        played = [self.sweep(algorithm, faced, comparator) for faced in sequences]
        has_formula = any(isinstance(eta, str) for eta in self.etas)
        labels = [eta if isinstance(eta, str) else f"{eta:.12g}" for eta in self.etas]
        runs = xr.concat(played, "seed", data_vars="all", join="override")
        return {"runs": runs.assign_coords(eta=labels if has_formula else self.etas)}

    def sweep(self, algorithm: str, losses: Losses, comparator: Array | None) -> xr.Dataset:
        """One algorithm on one sequence, at each step size."""
        geometry, domain = self.setting.build()
        name, factor = ("ogd", MISMATCH) if algorithm == "mismatched" else (algorithm, 1.0)
        rule = build_algorithm({algorithm_name(text): text for text in self.others}.get(name, name))
        start = default_start(Setup(rule, geometry, domain))
        play = partial(run, rule, geometry, domain, start=start)
        etas: list[Schedule] | xr.DataArray
        if any(isinstance(eta, str) for eta in self.etas):
            etas = [Schedule(f"{factor}*({eta})", losses.rounds) for eta in self.etas]
        else:
            etas = factor * xr.DataArray(self.etas, dims="eta")
        record = np.linspace(1, losses.rounds, RECORDS).round()
        played = play(losses, etas, record=record, comparator=comparator)
        played = played[[key for key in played if key in LONG_NAMES]]  # Not a rule's own state.
        if isinstance(losses, MarginLosses):
            counted = play(losses.counting_mistakes(), etas, record=record, regret=False)
            played["mistakes"] = counted.cumulative_loss
        return played

    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        played = by_algorithm(runs, "runs")
        omd = played.sel(algorithm="omd", drop=True)
        apart = played.regret.drop_sel(algorithm="omd") - omd.regret
        final = played[[key for key in ("regret", "mistakes") if key in played]]
        best = int(omd.regret.isel(round=-1).mean("seed").values.argmin())
        largest = abs(omd.regret).max("round").clip(min=np.finfo(float).tiny)
        source = self.source.file.name if isinstance(self.source, TableSpec) else self.source.label
        gaps = {
            "regret_gap": abs(apart).max("round") / largest,
            "distance": distance_from_omd(played.x).max("round"),
        }
        about = {
            "geometry": self.setting.label,
            "losses": source,
            "best_eta": played.eta.values[best],
            "threshold": CLOSE,
        }
        notes = [losses["table"].attrs["note"]] if "table" in losses else []
        if self.comparator is None:
            about["optimality_gap"] = played.optimality_gap.max()
        else:
            about["comparator"] = str(self.comparator)
            notes.append(f"regret is against the comparator {self.comparator}")
        if "mistakes" in played:
            counts = played.mistakes.isel(eta=best, seed=0, round=-1).drop_sel(
                algorithm="mismatched"
            )
            each = (f"{display_name(c.algorithm.item())} {int(c):,}" for c in counts)
            notes.append(f"mistakes at η = {about['best_eta']}: {', '.join(each)}")
        return {
            "at_best_eta": xr.Dataset({"regret": played.regret.isel(eta=best, drop=True)}),
            "final": final.isel(round=-1, drop=True),
            "apart": xr.Dataset(gaps),
            "about": xr.Dataset(about, attrs={"note": "\n".join(notes)} if notes else {}),
        }

    long_names = GLOSSARY | {
        "comparator/x": "comparator",
        "mistakes": "number of mistakes",
        "regret_gap": "largest difference from OMD's regret, over OMD's largest |regret|",
        "distance": "largest ℓ₂ distance from OMD's point",
        "losses": "source of the losses",
        "best_eta": "step size at which OMD does best",
        "threshold": "largest regret_gap at which two regrets are alike",
        "comparator": "comparator that was named",
    }
