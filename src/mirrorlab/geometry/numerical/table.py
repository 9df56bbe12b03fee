"""A piecewise polynomial that NumPy and the compiled loop evaluate alike."""

from dataclasses import dataclass

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.kernels.simd import Pack, kernel, take

DEGREE = 7
ROW = DEGREE + 3
"""A piece is its origin, the inverse of its signed width, and its coefficients."""
CELLS = 4096


def interpolate(nodes: Array, values: Array) -> Array:
    """The coefficients, lowest first, of polynomials through points along the first axis.

    This is Björck and Pereyra's algorithm. A node at 0 that comes first is met exactly.
    """
    coefficients = values.copy()
    for k in range(1, len(nodes)):
        coefficients[k:] = np.diff(coefficients[k - 1 :], axis=0) / (nodes[k:] - nodes[:-k])
    for k in reversed(range(len(nodes) - 1)):
        coefficients[k:-1] -= nodes[k] * coefficients[k + 1 :]
    return coefficients


@dataclass(frozen=True, eq=False)
class Table:
    """A function on [first, last]. Up to `low` it is `below`, and from `high` on it is `above`.

    `guide` gives the first piece in each of `CELLS` equal cells, and a bisection from `stride`
    finds the piece within the cell. That is one step unless pieces crowd towards a singularity.
    """

    low: float
    high: float
    below: float
    above: float
    first: float
    last: float
    density: float
    stride: int
    guide: Array
    starts: Array
    rows: Array

    @classmethod
    def integral(
        cls, edges: Array, values: Array, offsets: Array, rates: Array, outside: Array
    ) -> "Table":
        """The function with these `values` at the `edges`, and these derivatives between them.

        `offsets` and `rates` have a column for each piece, and `DEGREE` rows from its left edge to
        its right. `outside` is low, high, below and above.
        """
        # Expanding about the edge nearer to 0 keeps the relative accuracy of small arguments.
        flipped = np.abs(edges[1:]) < np.abs(edges[:-1])
        offsets = np.where(flipped, offsets[::-1] - offsets[-1], offsets)
        slopes = interpolate(offsets / offsets[-1], np.where(flipped, rates[::-1], rates))
        near, far = np.arange(len(flipped)) + flipped, np.arange(len(flipped)) + ~flipped
        powers = np.arange(1, DEGREE + 1)[:, None]
        widths = edges[far] - edges[near]
        rows = np.vstack([edges[near], 1 / widths, values[near], slopes * widths / powers]).T
        wide = np.isfinite(1 / widths)  # Rounding leaves some pieces no width.
        starts, first, last = edges[:-1][wide], float(edges[0]), float(edges[-1])
        density = CELLS / (last - first)
        cells = ((starts[1:] - first) * density).astype(int)
        guide = np.searchsorted(cells, np.arange(CELLS + 1))
        reach = 1 << int(np.bincount(cells, minlength=1).max()).bit_length()
        low, high, below, above = map(float, outside)
        search = reach // 2, guide.astype(float), np.append(starts, np.full(reach, np.inf))
        return cls(low, high, below, above, first, last, density, *search, rows[wide].ravel())

    @property
    def edges(self) -> Array:
        return np.append(self.starts[self.starts < np.inf], self.last)

    @kernel
    def locate(self, t: Pack) -> tuple[Pack, Pack]:
        """Where the row of t's piece begins, and t's place in the piece, from 0 to 1."""
        t = np.clip(t, self.first, self.last)
        known = np.where(t > self.first, t, self.first)  # Never NaN.
        piece, stride = take(self.guide, (known - self.first) * self.density), self.stride
        while stride > 0:
            piece = np.where(known >= take(self.starts, piece + stride), piece + stride, piece)
            stride //= 2
        row = piece * ROW
        return row, (t - take(self.rows, row)) * take(self.rows, row + 1)

    @kernel
    def value(self, t: Pack) -> Pack:
        row, w = self.locate(t)
        total = take(self.rows, row + (DEGREE + 2))
        for k in range(DEGREE - 1, -1, -1):
            total = total * w + take(self.rows, row + (k + 2))
        return np.where(t <= self.low, self.below, np.where(t >= self.high, self.above, total))

    @kernel
    def derivatives(self, t: Pack) -> tuple[Pack, Pack]:
        """The first and the second."""
        row, w = self.locate(t)
        first, second = DEGREE * take(self.rows, row + (DEGREE + 2)), 0.0 * w
        for k in range(DEGREE - 1, 0, -1):
            first, second = first * w + k * take(self.rows, row + (k + 2)), second * w + first
        scale = take(self.rows, row + 1)
        return first * scale, second * scale * scale
