"""A table refitted on cells whose numbers are bits of the argument, so that no search is needed.

A cell is the t for which t + offset differs only in its last few bits. Cells therefore double in
width with their distance from −offset, which suits a singularity there or a long tail. If −offset
is far away, they are equal. A cell's polynomial is expanded about its centre, and 0 is a centre, so
a small t keeps its relative accuracy.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.formulas.bisection import ordered
from mirrorlab.geometry.numerical.pieces import EPSILON, NODES, TOLERANCE
from mirrorlab.geometry.numerical.table import DEGREE, Sealed, Table, interpolate, with_derivatives
from mirrorlab.kernels.elementary import ROUNDER
from mirrorlab.kernels.simd import Pack, cell_of, every, kernel, polynomial, take_polynomial

MOST_CELLS = 8192
"""Half a megabyte of coefficients, which stays in the processor's cache."""
MANTISSA = 52


@dataclass(frozen=True, eq=False)
class Cells(Sealed):
    """A polynomial for each cell, and the values on either side of the grid. NaN is unknown."""

    rows: Array
    below: float
    above: float


@dataclass(frozen=True, eq=False)
class Grid:
    """The function of a table, on cells that know all of it."""

    table: Table
    first: float
    last: float
    offset: float
    bits: int
    count: int
    values: Cells
    slopes: Cells
    bends: Cells

    @staticmethod
    def of(table: Table) -> "Grid":
        offset, bits, first, last = window(table)
        low, high = sorted((np.array([first, last]) + offset).view(np.int64) >> bits)
        count = 1 << int(high - low).bit_length()
        numbers, centres = cell_of((np.arange(low, high + 1) << bits).view(float), bits, count)
        rows = np.full((count, DEGREE + 1), np.nan)
        rows[numbers.astype(int)] = fitted = refit(table, centres - offset, width_at(centres, bits))
        ends = np.array([table.first, table.last])
        outside = table.value(ends), *(table.evaluate(r, ends) for r in (table.slopes, table.bends))
        sides = np.where(ends == [first, last], outside, np.nan).tolist()
        cells = (Cells(r, *s) for r, s in zip(with_derivatives(rows, 1.0), sides, strict=True))
        kind = PartialGrid if np.isnan(fitted).any() or np.isnan(sides).any() else Grid
        return kind(table, first, last, offset, bits, count, *cells)

    @kernel
    def known(self, cells: Cells, t: Pack) -> Pack:
        """What the cells say of t."""
        number, centre = cell_of(t + self.offset, self.bits, self.count)
        value = take_polynomial(cells.rows, number, t - (centre - self.offset))
        return np.where(t <= self.first, cells.below, np.where(t >= self.last, cells.above, value))

    @kernel
    def value(self, t: Pack) -> Pack:
        return self.known(self.values, t)

    @kernel
    def slope(self, t: Pack) -> Pack:
        return self.known(self.slopes, t)

    @kernel
    def bend(self, t: Pack) -> Pack:
        return self.known(self.bends, t)


class PartialGrid(Grid):
    """The table serves wherever the cells do not know it. Its code slows a short loop."""

    @kernel
    def value(self, t: Pack) -> Pack:
        x = self.known(self.values, t)
        return x if every(x == x) else np.where(x == x, x, self.table.value(t))

    @kernel
    def slope(self, t: Pack) -> Pack:
        return self.derivative(self.slopes, self.table.slopes, t)

    @kernel
    def bend(self, t: Pack) -> Pack:
        return self.derivative(self.bends, self.table.bends, t)

    @kernel
    def derivative(self, cells: Cells, rows: Array, t: Pack) -> Pack:
        x = self.known(cells, t)
        return x if every(x == x) else np.where(x == x, x, self.table.evaluate(rows, t))


def width_at(shifted: Array, bits: int) -> Array:
    """The width of the cell in which t + offset is `shifted`."""
    return np.abs(np.spacing(shifted)) * 2.0**bits


def spacings(edges: Array, gains: Array) -> Iterator[tuple[float, int]]:
    """Offsets and bits to try: cells that grow from either end of the table, and equal cells."""
    widths = np.diff(edges)
    for digits in range(5, 10):  # There are 2ᵈⁱᵍⁱᵗˢ cells to an octave.
        for end, outwards in (0, -1), (-1, 1):
            origin = edges[end] + outwards * widths[end] * 2.0 ** (digits - 1)
            yield float(cell_of(-origin, MANTISSA - digits, 1)[1]), MANTISSA - digits
    for power in np.unique(np.floor(np.log2(widths[gains >= 1e-4 * gains.max()])))[::-1]:
        yield float(ROUNDER * 2.0**power), 0


def window(table: Table) -> tuple[float, int, float, float]:
    """The offset, bits and ends of the grid that covers the most x with cells no wider than pieces.

    x is measured by its arctangent, so that the points of ordinary size decide.
    """
    edges = table.edges
    gains = np.abs(np.diff(np.arctan(table.value(edges))))
    most, best = 0.0, (1.0, 0, table.first, table.first)
    for offset, bits in spacings(edges, gains):
        widths = width_at(edges + offset, bits)
        fits = np.diff(edges) >= np.maximum(widths[:-1], widths[1:])
        covered = np.append(0.0, np.cumsum(gains * fits))
        numbers = ordered((edges + offset).view(np.int64)) >> bits
        stops = np.searchsorted(numbers, numbers + MOST_CELLS) - 1
        start = (covered[stops] - covered).argmax()
        if (share := covered[stops[start]] - covered[start]) > most * (1 + 1e-9):
            most, best = share, (offset, bits, float(edges[start]), float(edges[stops[start]]))
    return best


def refit(table: Table, centres: Array, widths: Array) -> Array:
    """One row of coefficients for each cell; NaN unless it matches the table as well as pieces do.

    The slope is interpolated at every other node, and the value and the slope are compared at all.
    """

    def on_pieces(rows: Array, pieces: np.ndarray, t: Array) -> Array:
        return take_polynomial(rows, pieces, table.local(pieces, t))

    w, edges = (NODES[:, None] - 0.5) * widths, table.edges
    w[len(w) // 2] = 0
    t = centres + w
    pieces = np.searchsorted(edges[1:-1], t, side="right")
    values, slopes = (on_pieces(rows, pieces, t) for rows in (table.values, table.slopes))
    series = interpolate(w[::2], slopes[::2])
    rows = np.vstack([values[len(w) // 2], series / np.arange(1, DEGREE + 1)[:, None]])

    leftmost, rightmost = pieces[[0, -1]]
    ahead, behind = (on_pieces(table.values, k, edges[rightmost]) for k in (leftmost, rightmost))
    allowed = abs(ahead - behind) + 4 * EPSILON * abs(values) + 2 * TOLERANCE * abs(w * slopes)
    matches = abs(polynomial(w, rows) - values) <= allowed
    matches &= abs(polynomial(w, series) - slopes) <= 2 * TOLERANCE * slopes
    # A cell of more than two pieces may hide a feature between its nodes.
    return np.where(matches.all(axis=0) & (rightmost - leftmost < 2), rows, np.nan).T
