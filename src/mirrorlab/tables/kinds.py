"""The losses that a block of numbers stands for."""

from dataclasses import dataclass

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.losses.linear import LinearLosses
from mirrorlab.losses.portfolio import PortfolioLosses
from mirrorlab.losses.squared import SquaredLosses
from mirrorlab.tables.block import Block
from mirrorlab.tables.spec import TableSpec

TableLosses = LinearLosses | PortfolioLosses | SquaredLosses


@dataclass(frozen=True)
class Table:
    losses: TableLosses
    columns: list[str]
    """The name of each coordinate."""
    labels: np.ndarray
    """Each round's date or index as the file has it, or else its row number."""
    notes: list[str]
    """All that was left out or reordered."""
    target: str | None = None


def as_losses(block: Block, spec: TableSpec) -> Table:
    """T rows give T rounds, except that T prices give the T − 1 relatives between them."""
    values, columns, labels = block.values, block.columns, block.labels.to_numpy()
    if spec.kind == "losses":
        return Table(LinearLosses(values, copy=False), columns, labels, block.notes)
    if spec.kind == "regression":
        losses = SquaredLosses(values[:, :-1], values[:, -1])
        return Table(losses, columns[:-1], labels, block.notes, target=columns[-1])

    if (values <= 0).any():
        row, column, place = block.first(values <= 0)
        advice = " A return of 0.01 is a relative of 1.01." * (spec.kind == "relatives")
        raise ValueError(
            f"{place}: {spec.kind} must be positive, got {values[row, column]:g}.{advice}"
        )
    if len(columns) < 2:
        raise ValueError(f"a portfolio needs at least two assets, got only {columns[0]!r}")
    if spec.kind == "prices" and len(values) < 2:
        raise ValueError("prices need at least two rows to make a round")
    if not spec.trust_kind and (doubt := _doubt(block, spec.kind)):
        other = "relatives" if spec.kind == "prices" else "prices"
        raise ValueError(
            f"these look like {other}, not {spec.kind}: {doubt}. "
            f"Give --kind {other}, or --trust-kind if they are {spec.kind}"
        )
    if spec.kind == "prices":
        values, labels = values[1:] / values[:-1], labels[1:]
    return Table(PortfolioLosses(values, copy=False), columns, labels, block.notes)


def _doubt(block: Block, kind: str) -> str | None:
    """Why the numbers may be of the other kind. Relatives scatter about 1; prices wander."""
    logs = np.log(block.values[:10_000])
    rows, levels, roughness = len(logs), np.exp(logs.mean(axis=0)), _roughness(logs)
    if kind == "prices":
        is_rebased = rows < 10 and not logs[0].any()
        if (abs(np.log(levels)) < 0.2).all() and roughness > 1 and not is_rebased:
            return "they scatter about 1, with no trend from row to row"
    elif (far := abs(np.log(levels)) > np.log(2)).any():
        return f"column {block.columns[far.argmax()]!r} is typically {levels[far.argmax()]:.4g}"
    elif roughness < min(1, rows / 25):
        return "each row stays close to the one before"
    return None


def _roughness(series: Array) -> float:
    """Mean squared step over variance, in the median column that moves; NaN if none does.

    This is von Neumann's ratio: about 2 for independent draws, and 6/T for a random walk.
    """
    moving = series[:, np.ptp(series, axis=0) > 0]
    if not moving.size:
        return np.nan
    return float(np.median((np.diff(moving, axis=0) ** 2).mean(axis=0) / moving.var(axis=0)))
