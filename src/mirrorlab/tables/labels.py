"""Columns that label the rounds and are no data, and the order in time that they give."""

import re
import warnings
from typing import Literal

import numpy as np
import pandas as pd

from mirrorlab.tables.cells import content

Role = Literal["numbers", "dates", "index", "text", "empty", "unclear"]

_CALENDAR = re.compile(r"(.*[ _.])?(date|datetime|timestamp)|time|year|month|week|day|datum", re.I)
_COUNTER = re.compile(r"unnamed: \d+|index|idx|id|[tin]|n[or]\.?|round|row|step|period|obs", re.I)
_ENOUGH = 8
"""Fewer whole numbers than this may rise steadily by chance."""


def find_roles(cells: pd.DataFrame, missing: pd.DataFrame, names: list[str]) -> list[Role]:
    """What each column holds, judged by its name and its filled cells."""
    first = int(missing.all().argmin())
    unnamed = "index" if any(names) else ""  # pandas and R give their index no name.
    return [
        _role(name or unnamed, cells[i][~missing[i]], i == first) for i, name in enumerate(names)
    ]


def _role(name: str, column: pd.Series, is_first: bool) -> Role:
    if column.empty:
        return "empty"
    if not pd.api.types.is_numeric_dtype(column):
        found = [content(str(cell).strip()) for cell in column.iloc[:: len(column) // 200 + 1]]
        if 2 * found.count("date") > len(found):
            return "dates"
        if "number" not in found:
            return "text"
        column = pd.to_numeric(column, errors="coerce").dropna()
    if _CALENDAR.fullmatch(name):
        return "index"
    is_counter = _COUNTER.fullmatch(name)
    if not (is_first or is_counter) or len(column) < 2 or (column % 1 != 0).any():
        return "numbers"
    if is_counter and column.is_unique:
        return "index"
    steps = np.diff(column.to_numpy(float))
    if not ((steps > 0).all() or (steps < 0).all()):
        return "numbers"
    counts = (abs(steps) == 1).all()
    if column.between(1900_01_01, 2100_12_31).all() or (counts and len(column) >= _ENOUGH):
        return "index"
    starts_a_count = counts and len(column) > 2 and column.min() in (0, 1)
    return "unclear" if starts_a_count or len(column) >= _ENOUGH else "numbers"


def is_newest_first(labels: pd.Series, role: Role) -> bool:
    """Whether the rows run backwards in time. Dates that give no one order are refused."""
    if role != "dates":
        index = pd.to_numeric(labels, errors="coerce")
        return role == "index" and index.is_monotonic_decreasing and index.iloc[0] > index.iloc[-1]

    readings = _readings(labels)
    complete = [dates for dates in readings if dates.notna().all()]
    if not complete:
        row = max(readings, key=pd.Series.count).isna().idxmax()
        raise ValueError(
            f"row {row}: {str(labels.fillna('')[row])!r} is not a date like the others. Mend or "
            "remove the row, or give --order oldest-first or newest-first to leave the dates unread"
        )
    ordered = [d for d in complete if d.is_monotonic_increasing or d.is_monotonic_decreasing]
    directions = {bool(dates.iloc[0] > dates.iloc[-1]) for dates in ordered}
    if len(directions) == 1:
        return directions.pop()
    problem = "the order of the dates depends on whether the day or the month comes first"
    if not directions:
        dates = complete[0]
        rising, falling = dates > dates.shift(), dates < dates.shift()
        row = min(rising, falling, key=pd.Series.sum).idxmax()
        problem = f"the date {labels[row]} in row {row} is out of order"
    raise ValueError(f"{problem}. Sort the rows, or give --order oldest-first or newest-first")


def _readings(labels: pd.Series) -> list[pd.Series]:
    """The dates as ISO 8601 or Excel's Jan-24, or else both month first and day first."""
    text = labels.astype(str).str.strip()
    for pattern in ("ISO8601", "%b-%y"):
        if (dates := pd.to_datetime(text, format=pattern, errors="coerce", utc=True)).notna().all():
            return [dates]
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return [
            pd.to_datetime(text, dayfirst=dayfirst, errors="coerce", utc=True)
            for dayfirst in (False, True)
        ]
