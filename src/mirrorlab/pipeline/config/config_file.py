"""Config files as Snakemake merges them, but with `1e-3` a number and repeated keys refused."""

import re
from collections.abc import Callable, Iterable
from functools import reduce
from pathlib import Path
from typing import Any

import yaml

Tree = dict[str, Any]
"""Nested mappings and lists, not yet validated."""

SCIENTIFIC = re.compile(r"[-+]?(\d[\d_]*\.?\d*|\.\d+)[eE][-+]?\d+$")
WORD = re.compile(r"([-+]?\.?\w[\w.+-]*)?$")


class Loader(yaml.SafeLoader):
    def compose_mapping_node(self, anchor: str | None) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        lines: dict[str, int] = {}
        for key, _ in node.value:
            if (name := str(key.value)) in lines:
                problem = f"{name!r} is given twice: remove or rename it here or on line"
                raise yaml.MarkedYAMLError(None, None, f"{problem} {lines[name]}", key.start_mark)
            lines[name] = key.start_mark.line + 1
        return node


Loader.add_implicit_resolver("tag:yaml.org,2002:float", SCIENTIFIC, list("-+.0123456789"))


def read(files: Iterable[Path], overrides: Tree) -> Tree:
    """Snakemake hands over nested `--config` values as text. They are read as a file's would be."""
    return _mapped(reduce(merge, [*map(load, files), _typed(overrides, WORD)]), lambda leaf: leaf)


def normalized(config: Tree) -> Tree:
    """A config that Snakemake has read."""
    return _typed(config, SCIENTIFIC)


def load(path: Path) -> Tree:
    try:
        with path.open("rb") as file:
            config = yaml.load(file, Loader)
    except OSError as error:
        raise ValueError(f"{path.absolute()}: {error.strerror}") from None
    except yaml.YAMLError as error:
        raise ValueError(f"{path.name}: {' '.join(str(error).split())}") from None
    if not isinstance(config, dict):
        raise ValueError(f"{path.name} must be a mapping, with the key `experiments` or `studies`")
    return config


def merge(base: Any, layer: Any) -> Any:
    if isinstance(base, dict) and isinstance(layer, dict):
        return base | {key: merge(base.get(key), value) for key, value in layer.items()}
    return layer


def _typed(config: Tree, pattern: re.Pattern[str]) -> Tree:
    def parse(leaf: object) -> object:
        leaf = str(leaf) if isinstance(leaf, Path) else leaf
        return yaml.load(leaf, Loader) if isinstance(leaf, str) and pattern.match(leaf) else leaf

    return _mapped(config, parse)


def _mapped(value: Any, change: Callable[[object], object]) -> Any:
    """A copy with each scalar changed. Keys are sorted, so that their order changes no result."""
    if isinstance(value, dict):
        return {str(key): _mapped(value[key], change) for key in sorted(value, key=str)}
    if isinstance(value, list | tuple):
        return [_mapped(item, change) for item in value]
    return change(value)
