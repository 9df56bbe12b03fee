"""From YAML files and `--config` overrides to one mapping."""

import re
from functools import reduce
from pathlib import Path
from typing import Any

import yaml

from mirrorlab.pipeline.build import Build

SCIENTIFIC = re.compile(r"[-+]?(\d[\d_]*\.?\d*|\.\d+)[eE][-+]?\d+$")


class Loader(yaml.SafeLoader):
    """Reads `1e-3` as a number, and refuses a key that is given twice."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        lines: dict[str, int] = {}
        for key, _ in node.value:
            if (name := str(key.value)) in lines:
                problem = f"{name!r} is given twice: remove or rename it here or on line"
                raise yaml.MarkedYAMLError(None, None, f"{problem} {lines[name]}", key.start_mark)
            lines[name] = key.start_mark.line + 1
        return node


Loader.add_implicit_resolver("tag:yaml.org,2002:float", SCIENTIFIC, list("-+.0123456789"))


def read(build: Build) -> dict[str, Any]:
    """The build's config. Its keys are sorted, so that their order can change no result."""
    layers = [_load(build.root / config) for config in build.configs]
    return _sorted(reduce(_merge, [*layers, _typed(build.overrides)]))


def _load(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            config = yaml.load(file, Loader)
    except OSError as error:
        raise ValueError(f"cannot be read: {error.strerror}") from None
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from None
    if not isinstance(config, dict):
        raise ValueError("must be a mapping, with the key `experiments` or `studies`")
    return config


def _typed(value: Any) -> Any:
    """Snakemake hands over nested `--config` values as strings: read them as a file's would be."""
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if isinstance(value, str) and re.fullmatch(r"([-+]?\.?\w[\w.+-]*)?", value):
        return yaml.load(value, Loader)
    return value


def _merge(base: Any, layer: Any) -> Any:
    if isinstance(base, dict) and isinstance(layer, dict):
        return base | {key: _merge(base.get(key), value) for key, value in layer.items()}
    return layer


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _sorted(value[key]) for key in sorted(value, key=str)}
    return [_sorted(item) for item in value] if isinstance(value, list) else value
