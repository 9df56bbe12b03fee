"""Lemma 4 and Remark 5: from a shared point, the two steps land O(η^(3/2)) or O(η²) apart."""

from dataclasses import replace

import numpy as np
import xarray as xr
from pydantic import Field, PositiveFloat, field_validator

from mirrorlab.claims.constants import constants
from mirrorlab.claims.experiment import Bundle, Claim, Experiment, Finding, Section, Verdict
from mirrorlab.claims.one_step import TOLERANCE, GapSearch, gaps, lowest, take_steps
from mirrorlab.claims.specs import Setting

KINDS = ("projected", "unprojected", "mismatched")


class Lemma4(Experiment):
    """The worst one-step gap against η, with and without a projection, and under a wrong q."""

    settings: list[Setting] = Field(min_length=1, description="Geometries on bounded domains.")
    gradient_norm: PositiveFloat | None = Field(
        default=None,
        description="G_F, the bound on ‖g‖₂. By default a step of η = 1 can just cross the domain.",
    )
    search: GapSearch = Field(default=GapSearch(), description="The step sizes and the effort.")

    @field_validator("settings")
    @classmethod
    def _can_be_searched(cls, settings: list[Setting]) -> list[Setting]:
        for _, domain in map(Setting.build, settings):
            if not 0 < domain.bounds[1] - domain.bounds[0] < np.inf:
                raise ValueError(
                    f"Lemma 4 needs a bounded domain of more than one point, not {domain}"
                )
        return settings

    def norm(self, setting: Setting) -> float:
        """G_F. A step moves x by at most η·G_F/μ, so the default suits a domain of any size."""
        if self.gradient_norm:
            return self.gradient_norm
        geometry, domain = setting.build()
        return float(f"{np.ptp(domain.bounds) * constants(geometry, domain).mu:.1g}")

    def losses(self) -> Bundle:
        return {
            f"setting-{i}": self.search.probes(
                *setting.build(), KINDS, self.seed, self.norm(setting)
            )
            for i, setting in enumerate(self.settings)
        }

    def run(self, algorithm: str, losses: Bundle) -> Bundle:
        return {
            name: take_steps(algorithm, *setting.build(), probes)
            for setting, (name, probes) in zip(self.settings, losses.items(), strict=True)
        }

    def check(self, losses: Bundle, runs: dict[str, Bundle]) -> Bundle:
        pairs = zip(self.settings, losses, strict=True)
        gap = xr.concat([gaps(runs, name, *setting.build()) for setting, name in pairs], "setting")
        either = gap.sel(steps=["projected", "unprojected"]).max("steps").expand_dims(steps=["any"])
        worst = self.search.fit(xr.concat([gap, either], "steps"))
        worst["gradient_norm"] = "setting", [self.norm(setting) for setting in self.settings]
        rules = [setting.domain.build().constraint for setting in self.settings]
        worst["always_projected"] = "setting", [int(bool(rule and rule.equality)) for rule in rules]
        return {"worst": worst.assign_coords(setting=self.labels())}

    def labels(self) -> list[str]:
        """Settings that share a geometry are told apart by their domains."""
        short = [setting.label for setting in self.settings]
        return [
            label if short.count(label) == 1 else f"{label} on {setting.domain.build()}"
            for label, setting in zip(short, self.settings, strict=True)
        ]

    def judge(self, fits: xr.Dataset, power: float) -> Finding:
        """Whether every setting's gap is O(η^power). Steps that coincide give their gap, 0."""
        least = lowest(fits)
        if least.value == np.inf:
            return Finding(0.0, 0.0, Verdict.HOLDS)
        short = np.flatnonzero(fits.exponent.values < power - TOLERANCE)
        if short.size:
            promised = any(constants(*self.settings[i].build()).met for i in short)
            return Finding(*least, Verdict.FAILS if promised else Verdict.UNMET)
        return Finding(*least, Verdict.LOOSE if least.value > power + TOLERANCE else Verdict.HOLDS)

    def claims(self, check: Bundle) -> list[Claim]:
        def row(id: str, statement: str, steps: str, power: float) -> Claim:
            fits = check["worst"].sel(steps=steps)
            resolved = np.isfinite(fits.exponent).any()
            return Claim(
                id=id,
                section=Section.GHAI,
                source=id.capitalize().replace("-", " "),
                statement=statement,
                predicted=f"exponent at least {power:g}",
                quantity="lowest exponent of the worst gap in η" if resolved else "worst gap",
                finding=self.judge(fits, power),
                control="A mismatched q, with q′² = 2/R″",
                control_finding=self.judge(check["worst"].sel(steps="mismatched"), power),
            )

        lemma = "From a shared point, one step of OMD and one of OGD land O(η^(3/2)) apart."
        remark = row(
            "remark-5", "Where no projection acts, they land O(η²) apart.", "unprojected", 2
        )
        if check["worst"].always_projected.all():
            remark = replace(remark, finding=Finding(np.nan, np.nan, Verdict.UNMET))
        return [row("lemma-4", lemma, "any", 1.5), remark]
