"""Which config a build follows, and where it writes."""

import json
import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mirrorlab.pipeline.files import digest_of, read_json, write_json

DEFAULT_CONFIG = "config/config.yaml"


@dataclass(frozen=True)
class Build:
    """Config files, relative to `root` if they are inside it, and `--config` overrides."""

    root: Path
    configs: list[str] = field(default_factory=lambda: [DEFAULT_CONFIG])
    overrides: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def requested(cls, configfiles: Iterable[Path], overrides: Mapping[str, Any]) -> "Build":
        """The build that Snakemake's command line asks for, in the working directory."""
        root = Path.cwd()
        paths = [path.parent.resolve() / path.name for path in configfiles]
        configs = [str(p.relative_to(root) if p.is_relative_to(root) else p) for p in paths]
        return cls(root, configs or [DEFAULT_CONFIG], dict(overrides))

    @classmethod
    def at(cls, folder: Path) -> "Build":
        """The build whose `results/` and `figures/` are in `folder`."""
        folder = folder.resolve()
        request = read_json(folder / "build.json")
        if request is None:
            return cls(folder)
        root = folder.parents[len(Path(request["folder"]).parts) - 1]
        return cls(root, request["configs"], request["overrides"])

    def remember(self) -> None:
        """Leave what `at` reads."""
        if not self.is_paper:
            request = {"configs": self.configs, "overrides": self.overrides}
            write_json(self.path / "build.json", {"folder": str(self.folder), **request})

    @property
    def is_paper(self) -> bool:
        return self.configs == [DEFAULT_CONFIG] and not self.overrides

    @property
    def folder(self) -> Path:
        """Relative to `root`. Only a file in `config/` is named without a hash of the request."""
        if self.is_paper:
            return Path()
        shipped = re.fullmatch(r"config/([\w/-]+)\.yaml", self.configs[0])
        if shipped and len(self.configs) == 1 and not self.overrides:
            return Path("builds", shipped[1])
        stem = re.sub(r"[^\w-]+", "-", Path(self.configs[-1]).stem)
        return Path("builds", f"{stem}-{digest_of([self.configs, self.overrides])[:8]}")

    @property
    def path(self) -> Path:
        return self.root / self.folder

    @property
    def state(self) -> Path:
        """Where this machine's caches for the build are, relative to `root`."""
        return ".snakemake/mirrorlab" / self.folder

    def command(self, *outputs: str) -> str:
        """The command that builds `outputs`, or everything."""
        words = ["snakemake", *(str(self.folder / output) for output in outputs), "--cores", "8"]
        if self.configs != [DEFAULT_CONFIG]:
            words += ["--configfile", *self.configs]
        if self.overrides:
            words += ["--config", *(f"{k}={json.dumps(v)}" for k, v in self.overrides.items())]
        return shlex.join(words)
