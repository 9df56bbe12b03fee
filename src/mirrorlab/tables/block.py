"""The chosen columns of a table as finite numbers, oldest row first."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mirrorlab.arguments import Array
from mirrorlab.tables.cells import content, is_missing, to_numbers
from mirrorlab.tables.columns import choose, listed, set_aside
from mirrorlab.tables.files import load
from mirrorlab.tables.labels import Role, find_roles, is_newest_first
from mirrorlab.tables.spec import TableSpec

_SUMMARY = re.compile(r"\s*((grand )?totals?|sum|mean|average)\W*", re.I)


@dataclass(frozen=True)
class Block:
    values: Array
    """A regression's target is the last column."""
    columns: list[str]
    labels: pd.Series
    """Each row's date or index, or else its number. Indexed by the row's number in the file."""
    notes: list[str]
    """All that was left out or reordered."""

    def first(self, where: np.ndarray) -> tuple[int, int, str]:
        """The first of these cells: its row, its column, and its place as the user sees it."""
        row, column = divmod(int(where.argmax()), len(self.columns))
        label = "" if self.labels.name is None else f" ({self.labels.iloc[row]})"
        return row, column, f"row {self.labels.index[row]}{label}, column {self.columns[column]!r}"


def read_block(spec: TableSpec) -> Block:
    cells, layout = load(spec)
    missing = pd.DataFrame({i: is_missing(cells[i]) for i in cells})
    is_past_the_end = missing.all(axis=1)[::-1].cummin()[::-1]
    missing.loc[_remarks(cells[0], missing)] = True
    roles = find_roles(cells, missing, layout.names)
    names = [name or str(i + 1) for i, name in enumerate(layout.names)]
    chosen = choose(spec, names, roles)

    # A row is empty only if the columns that were not chosen have no number in it either.
    numeric = sorted({*chosen, *(i for i, role in enumerate(roles) if role == "numbers")})
    is_empty = missing[numeric].all(axis=1)
    is_incomplete = ~is_empty & missing[chosen].any(axis=1) & spec.skip_incomplete
    kept = ~(is_empty | is_incomplete)
    if not kept.any():
        raise ValueError("no row has a number in every chosen column")
    skipped = {
        "above the table": layout.start - any(layout.names),
        "without numbers": (is_empty & ~is_past_the_end).sum(),
        "with a missing value": is_incomplete.sum(),
    }
    notes = set_aside(names, roles, chosen)
    notes += [f"rows skipped {why}: {count:,}" for why, count in skipped.items() if count]

    labels, role = _labels(cells, kept, roles, chosen)
    if (spec.order == "newest-first") if spec.order else is_newest_first(labels, role):
        labels = labels[::-1]
        notes.append("reversed the rows, which were newest first")

    rows = labels.index.to_numpy() - cells.index[0]
    values = np.empty((len(rows), len(chosen)))
    for column, i in enumerate(chosen):
        values[:, column] = to_numbers(cells[i], layout.decimal).to_numpy()[rows]
    block = Block(values, [names[i] for i in chosen], labels, notes)

    if (bad := ~np.isfinite(values)).any():
        row, column, place = block.first(bad)
        cell = labels.index[row], chosen[column]
        if not missing.loc[cell]:
            text = str(cells.loc[cell])
            advice = ". If its comma is a decimal mark, pass --decimal comma" * ("," in text)
            raise ValueError(f"{place}: {text!r} is not a finite number{advice}")
        gappy = [block.columns[i] for i in np.flatnonzero(bad.any(axis=0))]
        raise ValueError(
            f"{place}: the value is missing. Fill it in, choose --columns other than "
            f"{listed(gappy)}, or give --skip-incomplete to leave out such rows"
        )
    return block


def _remarks(first: pd.Series, missing: pd.DataFrame) -> pd.Index:
    """The rows that are a comment, or words in the first of several columns and nothing else."""
    if pd.api.types.is_numeric_dtype(first):
        return first.index[:0]
    text = first[~missing[0]].astype(str)
    is_alone = missing.iloc[:, 1:].all(axis=1) & (missing.shape[1] > 1)
    alone = text[is_alone[text.index]]
    return text.index[text.str.startswith("# ")].union(alone.index[alone.map(content) != "number"])


def _labels(
    cells: pd.DataFrame, kept: pd.Series, roles: list[Role], chosen: list[int]
) -> tuple[pd.Series, Role]:
    """The column that best names the kept rows, or else their numbers."""
    for wanted in ("dates", "index", "text"):
        for i, role in enumerate(roles):
            if role == wanted and i not in chosen:
                labels = cells[i][kept]
                if len(labels) > 1 and (labels == labels.iloc[0]).all():
                    continue
                if _SUMMARY.fullmatch(str(labels.iloc[-1])):
                    raise ValueError(
                        f"row {labels.index[-1]} ({labels.iloc[-1]}) sums up the table. Remove it"
                    )
                return labels, role
    rows = cells.index[kept]
    return pd.Series(rows, rows), "empty"
