"""The files and libraries that a module needs, read from its source without running it."""

import ast
import re
import site
import sys
from collections.abc import Iterator
from functools import cache
from importlib.metadata import packages_distributions
from importlib.util import find_spec, resolve_name
from pathlib import Path

from mirrorlab.pipeline.provenance import Code


def code_of(*modules: str) -> Code:
    """Everything that importing and using `modules` can run.

    That covers imports within functions, and the data files of each package on the way. Installed
    libraries count by their version instead.
    """
    own = frozenset(module.partition(".")[0] for module in modules)
    roots: dict[str, str] = {}
    files: set[str] = set()
    libraries: set[str] = set()
    pending = {(module, True) for module in modules}
    seen = set()
    while pending:
        seen.add(item := pending.pop())
        module, is_used = item
        top = module.partition(".")[0]
        if top in sys.stdlib_module_names or not (root := _root(top)):
            continue
        if top not in own and _is_installed(root):
            libraries.update(_distributions().get(top, []))
        elif path := locate(module):
            roots[top] = str(root)
            source = path / "__init__.py" if path.is_dir() else path
            found = [source, *_data(path)] if path.is_dir() else [source]
            files.update(file.relative_to(root).as_posix() for file in found if file.is_file())
            pending |= {(name, True) for name in _imports(module, source, is_used)} - seen
            pending |= {(module.rpartition(".")[0] or module, False)} - seen
    return Code(roots, sorted(files), sorted(libraries))


def locate(module: str) -> Path | None:
    """A module's file or a package's folder."""
    root = _root(module.partition(".")[0])
    path = root and root.joinpath(*module.split("."))
    if path is None or (path / "__init__.py").is_file():
        return path
    return next((p for p in (path.with_name(f"{path.name}.py"), path) if p.exists()), None)


@cache
def _root(top: str) -> Path | None:
    """The folder that holds a top-level module or package."""
    if not (top and (spec := find_spec(top))):
        return None
    place = next(iter(spec.submodule_search_locations or ()), spec.origin)
    return Path(place).parent if place else None


_distributions = cache(packages_distributions)


def _is_installed(root: Path) -> bool:
    return str(root) in (*site.getsitepackages(), site.getusersitepackages())


def _data(folder: Path) -> Iterator[Path]:
    """A package's files that are not Python, leaving out subpackages, caches and backups."""
    for path in folder.iterdir():
        if re.search(r"^[.#]|^__pycache__$|(~|\.py|\.orig|\.bak)$", path.name):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not (path / "__init__.py").exists():
            yield from _data(path)


@cache
def _imports(module: str, source: Path, is_used: bool) -> frozenset[str]:
    """The modules that a source file imports.

    A package with a `__getattr__` loads its exports lazily, from submodules that it names in
    strings. They count if the package itself `is_used`, and not on the way to a submodule.
    """
    if not source.is_file():
        return frozenset()
    try:
        tree = ast.parse(source.read_bytes())
    except SyntaxError as error:
        raise ValueError(f"{source}, line {error.lineno}: {error.msg}") from None
    package = module if source.name == "__init__.py" else module.rpartition(".")[0]
    is_lazy = any(getattr(node, "name", "") == "__getattr__" for node in tree.body)
    names: set[str] = set()
    nodes: list[ast.AST] = [tree]
    while nodes:
        match node := nodes.pop():
            case ast.If(test=ast.Name("TYPE_CHECKING")):
                nodes += node.orelse
            case ast.Import():
                names.update(alias.name for alias in node.names)
            case ast.ImportFrom():
                parent = resolve_name("." * node.level + (node.module or ""), package)
                children = [f"{parent}.{alias.name}" for alias in node.names]
                names.update(child if locate(child) else parent for child in children)
            case ast.Constant(str(text)) if (
                is_lazy and is_used and re.fullmatch(r"\w+(\.\w+)*", text)
            ):
                names.add(f"{package}.{text}")
            case _:
                nodes += ast.iter_child_nodes(node)
    return frozenset(names)
