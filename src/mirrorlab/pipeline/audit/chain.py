"""The chain of jobs behind a file, with each link audited."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from mirrorlab.pipeline.audit import staleness
from mirrorlab.pipeline.config.build import Build
from mirrorlab.pipeline.config.plan import BuildPlan
from mirrorlab.pipeline.store import manifest
from mirrorlab.pipeline.store.files import digest_of, sha256_of
from mirrorlab.pipeline.store.layout import job_of, outputs_of
from mirrorlab.pipeline.store.provenance import Record, read_record
from mirrorlab.suggestion import suggest


@dataclass(frozen=True)
class Link:
    outputs: list[str]
    record: Record | None
    problems: list[str]


@dataclass(frozen=True)
class Chain:
    build: Build
    links: list[Link]
    """From the file back to the loss sequences."""

    @classmethod
    def within(cls, plan: BuildPlan, name: str) -> "Chain":
        """To a file of the build, or to a figure by its name."""
        if "/" not in name and name not in plan.experiments:
            raise ValueError(f"there is no figure {name!r}. {suggest(name, plan.experiments)}")
        plan.require(output := name if "/" in name else f"figures/{name}.png")
        folder, digest = plan.build.path, cache(sha256_of)
        # A fresh clone has no results, but its manifest says what they were.
        listed = manifest.read(folder)
        records = manifest.ancestry(
            [job_of(output)], lambda job: read_record(folder, job) or listed.get(job)
        )
        links = [
            Link(outputs_of(job), record, staleness.problems(plan, job, record, digest))
            for job, record in reversed(records.items())
        ]
        if "manifest" not in records and (record := read_record(folder, "manifest")):
            # After a partial build the manifest may lag behind, but it may never be altered.
            altered = staleness.damage(record, folder, digest)
            links += [Link(outputs_of("manifest"), None, altered)] if altered else []
        return cls(plan.build, links)

    @property
    def experiment(self) -> str | None:
        """The name of the figure at which the chain starts, if it starts at one."""
        stage, _, name = job_of(self.links[0].outputs[0]).partition("/")
        return name if stage == "figures" else None

    def broken(self) -> dict[str, list[str]]:
        """The problems of each link that has any, by its first output."""
        return {link.outputs[0]: link.problems for link in self.links if link.problems}

    def describe(self, with_settings: bool = True) -> str:
        lines = []
        for link in self.links:
            lines.append(f"{'✗' if link.problems else '✓'} {link.outputs[0]}")
            facts = [*_facts(link.record)] if link.record else []
            for label, text in [*facts, *(("BROKEN", problem) for problem in link.problems)]:
                if with_settings or label != "settings":
                    lines.append(f"    {label:<10} {text}".replace("\n", "\n" + " " * 15))
        return "\n".join(lines)


def locate(target: Path) -> tuple[BuildPlan, str]:
    """The build that holds a file, or a name as in `builds/smoke/lemma-4`, and its path there."""
    target = target.absolute()
    stores = [parent for parent in target.parents if parent.name in ("figures", "results")]
    for folder in [*(store.parent for store in stores), target.parent]:
        build = Build.at(folder)
        if (build.root / ".snakemake").is_dir() or (build.root / "Snakefile").is_file():
            break
    else:
        raise ValueError(f"{target} is not in the figures/ or results/ of a build")
    return BuildPlan.load(build), target.relative_to(folder).as_posix()


def _facts(record: Record) -> Iterator[tuple[str, str]]:
    for file, sha256 in record["outputs"].items():
        yield "wrote", f"{file} {sha256:.12}"
    for file, sha256 in record["inputs"].items():
        yield "from", f"{file} {sha256:.12}"
    for entry in record["data"]:
        yield "data", f"{entry['file']} {entry['sha256']:.12}"
    # An experiment's settings are the same in each of its stages, so show them once.
    for key, value in record["parameters"].items():
        if value not in ("", {}) and (key != "settings" or not record["inputs"]):
            yield key, as_yaml(value) if isinstance(value, dict | list) else str(value)
    yield "code", f"{len(record['code'])} files {digest_of(record['code'])[:12]}"
    yield "libraries", ", ".join(f"{name} {v}" for name, v in record["libraries"].items())


def as_yaml(settings: object) -> str:
    """As in a config file, without the keys that are not set."""

    def stated(value: object) -> object:
        if isinstance(value, dict):
            return {key: stated(item) for key, item in value.items() if item is not None}
        return [stated(item) for item in value] if isinstance(value, list) else value

    return yaml.safe_dump(
        stated(settings), default_flow_style=None, sort_keys=False, allow_unicode=True, width=60
    ).rstrip()
