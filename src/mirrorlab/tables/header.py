"""Where a table starts and what its columns are called, from a file's first rows."""

from itertools import pairwise
from statistics import mode
from typing import NamedTuple

from mirrorlab.tables.cells import Content, content

Row = list[str]

SAMPLE = 5000
"""About so many cells show what each column usually holds."""


class Header(NamedTuple):
    start: int
    """How many rows lie above the data."""
    skipped: int
    """How many of those give no names."""
    names: Row
    """One a column; empty where the file gives none."""
    usual: list[Content]
    """What each column holds."""


def is_comment(row: Row) -> bool:
    """Whether it starts with a # that begins no label such as #1, and no error such as #N/A."""
    first, *others = row or [""]
    return first[:2] in ("#", "# ") or (first[:1] == "#" and not (first.isupper() or any(others)))


def find_header(head: list[Row], has_header: bool | None) -> Header:
    """Tell titles, comments and names from the data, by how they differ from the later rows."""
    head = [[cell.strip() for cell in row] for row in head]
    filled = {i: row for i, row in enumerate(head) if any(row) and not is_comment(row)}
    if not (rows := [row for row in filled.values() if _has_numbers(row)] or [*filled.values()]):
        raise ValueError("found no rows of numbers")
    width = mode(map(len, rows[len(rows) // 2 :]))
    body = rows[len(rows) // 2 :][: 2 + SAMPLE // width]
    found = ([content(row[i]) for row in body if i < len(row)] for i in range(width))
    usual: list[Content] = [mode([c for c in cs if c != "missing"] or ["missing"]) for cs in found]

    start = _first_row(filled, usual)
    names, height = ([], 0) if has_header is False else _names(head[:start], usual)
    recur = (name == cell != "" for row in body for name, cell in zip(names, row, strict=False))
    if has_header is None and (any(recur) or _has_numbers(names)):
        raise _doubt(start - 1)
    if not names and has_header is None:
        has_header = _is_header(start, filled, usual)
    if not names and has_header:
        names, start, height = head[start], start + 1, 1
    if len(names) == width - 1 and len({row[0] for row in body if "." not in row[0]}) == len(body):
        names = ["", *names]  # R gives its row names no heading.
    return Header(start, start - height, names + [""] * (width - len(names)), usual)


def _has_numbers(row: Row) -> bool:
    return "number" in map(content, row)


def _is_whole(cell: str) -> bool:
    return cell.removeprefix("-").isdecimal()


def _is_unlike(row: Row, usual: list[Content]) -> bool:
    """Whether it has words where numbers or times belong, or no time to begin with."""
    pairs = [*zip(map(content, row), usual, strict=False)]
    misplaced = {("word", "number"), ("time", "number"), ("word", "time")}
    return pairs[0] == ("missing", "time") or not misplaced.isdisjoint(pairs)


def _first_row(rows: dict[int, Row], usual: list[Content]) -> int:
    """The first that may be data, be it damaged. Above it are titles, and names without numbers."""
    is_named = False
    for (index, row), (_, after) in pairwise([*rows.items(), (0, ["0"])]):
        is_odd = _is_unlike(row, usual) or len(row) < len(usual)
        is_remark = content(row[0]) == "word" and sum(map(bool, row)) <= 1 + is_odd < len(usual)
        is_title = is_remark or (is_odd and not _has_numbers(after))  # Such as `Rate, 0.05`.
        if (_has_numbers(row) or not is_odd) and (is_named or not is_title):
            return index
        is_named |= not _has_numbers(row) and not is_remark and _spans(row, usual)
    raise ValueError("found no rows of numbers below its header")


def _distinct(row: Row) -> int:
    return len({cell for cell in row if cell.isalpha() or content(cell) != "missing"})


def _spans(row: Row, usual: list[Content]) -> bool:
    """Whether it could name the columns of numbers."""
    last = max((i for i, each in enumerate(usual) if each == "number"), default=len(usual))
    reach = len(row) + (usual[0] != "number" or len(usual) > 2)  # R leaves out the corner.
    fits = len(row) == len(usual) if is_comment(row) or _has_numbers(row) else reach > last
    return fits and 2 * _distinct(row) > usual[row[:1] == [""] :].count("number")


def _names(rows: list[Row], usual: list[Content]) -> tuple[Row, int]:
    """The last row with the most names, or two joined as in `Close AAPL`, and their height."""
    bare = [row[1:] if row[:1] == ["#"] and len(row) > len(usual) else row for row in rows]
    spanning = [row for row in reversed(bare) if _spans(row, usual)]
    names = max(spanning, key=lambda r: (not is_comment(r), _distinct(r[: len(usual)])), default=[])
    data = [i for i, each in enumerate(usual) if each == "number"]

    def are_distinct(row: Row) -> bool:
        return len({row[i] for i in data if i < len(row)}) == len(data)

    levels = [i for i, row in enumerate(rows) if any(row[1:]) and not is_comment(row)][-2:]
    if len(levels) == 2 and not are_distinct(names):
        upper, lower = (rows[i] + [""] * (len(usual) - len(rows[i])) for i in levels)
        for i in range(1, len(upper)):
            upper[i] = upper[i] or upper[i - 1]  # Merged cells have their value in the first.
        joined = [f"{above} {below}".strip() for above, below in zip(upper, lower, strict=False)]
        if 0 not in data:  # The index is named on a row of its own, or else not at all.
            own = (row[0] for row in rows[levels[1] + 1 :] if any(row))
            joined[0] = next(own, upper[0] * (not lower[0]))
        if are_distinct(joined):
            return joined, len(rows) - levels[0]
    return ([names[0].lstrip("# "), *names[1:]], 1) if names else ([], 0)


def _is_header(start: int, rows: dict[int, Row], usual: list[Content]) -> bool:
    """Whether the first row names the columns, although it could be data."""
    row, below = rows[start], [other for i, other in rows.items() if i > start]
    if len(above := rows.get(start - 1, [])) == len(usual) and _has_numbers(above):
        raise _doubt(start - 1)
    if 1 < len(above) < len(usual) and all(above):
        raise ValueError(
            f"row {start} has {len(above)} names, but the rows below have {len(usual)} fields. "
            "If commas mark decimals, save it with semicolons; if it is a title, give --no-header"
        )
    places = [
        i for i, cell in enumerate(row[: len(usual)]) if content(cell) == usual[i] == "number"
    ]
    # Numbers that serve as names are whole and differ. They stand out if no others are whole.
    names = [int(row[i]) for i in places if _is_whole(row[i])]
    are_names = len({*names}) == len(places)
    others = (other[i] for other in below for i in places if i < len(other))
    stand_out = are_names and not any(map(_is_whole, others))
    if "number" not in usual:  # Names do not recur, as categories do.
        recur = {any(other[i : i + 1] == [cell] for other in below) for i, cell in enumerate(row)}
        is_sure, may_be = recur == {False}, False in recur
    elif _is_unlike(row, usual):  # Such as `Date, 7203`.
        is_sure, may_be = stand_out or (are_names and usual[0] == "time"), True
    elif not are_names or len(names) < (1 if stand_out else 2) or usual[0] == "time":
        return False
    else:  # Such as years, or pandas' 0, 1, 2.
        counts = names == [*range(len(names))]
        is_sure = counts and len(names) > 1 and (stand_out or not row[0])
        may_be = counts or (stand_out and len(below) > 3) or 1900 < min(names) < max(names) < 2100
    if may_be and not is_sure:
        raise _doubt(start)
    return is_sure


def _doubt(index: int) -> ValueError:
    return ValueError(f"row {index + 1} could be names or data. Give --header or --no-header")
