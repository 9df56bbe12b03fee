"""Which columns of a table are used, and what becomes of the others."""

from mirrorlab.tables.labels import Role
from mirrorlab.tables.spec import TableSpec

_HEADINGS: dict[Role, str] = {
    "dates": "set aside as dates",
    "index": "set aside as an index",
    "text": "set aside as text",
    "empty": "set aside as empty",
    "unclear": "first column not chosen",
    "numbers": "not chosen",
}


def choose(spec: TableSpec, names: list[str], roles: list[Role]) -> list[int]:
    """The positions of the columns to use, with a regression's target last."""
    chosen = [i for i, role in enumerate(roles) if role == "numbers"]
    if spec.kind == "regression" and spec.target is None:
        raise ValueError(
            f"name the column to predict with --target: one of {listed([names[i] for i in chosen])}"
        )
    target = [] if spec.target is None else [_find(spec.target, names)]
    if spec.columns is not None:
        wanted = [part for c in spec.columns for part in ([c] if c in names else c.split(","))]
        chosen = [_find(name, names) for name in wanted if name.strip()]
        if len(set(chosen)) < len(chosen):
            raise ValueError(f"--columns names a column twice: {listed(wanted)}")
    elif "unclear" in roles and roles.index("unclear") not in target:
        raise ValueError(
            f"column {names[roles.index('unclear')]!r} is whole numbers in order, so it could be "
            "an index or data. Name the columns to use with --columns"
        )
    if not (chosen := [i for i in chosen if i not in target]):
        raise ValueError(f"found no column of numbers to use among {listed(names)}")
    return chosen + target


def set_aside(names: list[str], roles: list[Role], chosen: list[int]) -> list[str]:
    """A line for each kind of column that is not used."""
    unused = sorted({*range(len(names))} - {*chosen})
    shown = [f"column {name}" if name == str(i + 1) else name for i, name in enumerate(names)]
    groups = {what: [shown[i] for i in unused if roles[i] == what] for what in _HEADINGS}
    return [f"{_HEADINGS[what]}: {listed(group)}" for what, group in groups.items() if group]


def listed(names: list[str], most: int = 12) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _find(wanted: str, names: list[str]) -> int:
    """A column by its name, or else by that name in any case, or else by its position from 1."""
    wanted = wanted.strip()
    found = [i for i, name in enumerate(names) if name == wanted]
    found = found or [i for i, name in enumerate(names) if name.casefold() == wanted.casefold()]
    found = found or [i for i in range(len(names)) if str(i + 1) == wanted]
    if not found:
        raise ValueError(f"there is no column {wanted!r}. The columns are {listed(names, 40)}")
    if len(found) > 1:
        positions = listed([str(i + 1) for i in found])
        raise ValueError(f"several columns are named {wanted!r}. Give a position: {positions}")
    return found[0]
