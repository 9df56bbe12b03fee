"""Compiled passes over the relatives, for a portfolio in each lane of a pack.

A horizon may have more rounds than there are rows, which are then played again from the first.
"""

from dataclasses import dataclass
from math import prod

import numpy as np

from mirrorlab.arguments import Array
from mirrorlab.kernels.batch import aligned, packs, padded
from mirrorlab.kernels.program import Program
from mirrorlab.kernels.simd import (
    LANES,
    Pack,
    every,
    kernel,
    kernel_class,
    largest,
    load,
    load_row,
    multiply_add,
    offset,
    on_stack,
    spread,
    store,
)
from mirrorlab.kernels.structs import Static
from mirrorlab.losses.stored import Rounds

BLOCK = Static(8)
"""So many rows are read side by side, and share one logarithm. Their growths stay in registers."""
LEAST_GROWTH = 1e-35
"""A block of greater growths cannot underflow. A lesser one counts as ruin."""
SPANS = LANES + 1
"""The horizons in a pack cut the rows into at most so many spans."""


@kernel
def get(values: Array, index: int) -> Pack:
    """An entry of an array of packs."""
    return load(values, index * LANES)


@kernel
def put(values: Array, index: int, pack: Pack) -> None:
    store(values, index * LANES, pack)


@kernel
def log_growth(rows: Array, count: int, dim: int, points: Array, growths: Array) -> Pack:
    """Σ log(r·x) over `count` rows, or ±∞ if it is out of range. `growths` gets each r·x."""
    for k in range(count):
        put(growths, k, spread(0.0))
    for i in range(dim):
        load_row(rows, count * (dim + i), 0)  # It reads nothing, but fetches later rows.
        if every(get(points, i) == 0.0):
            continue
        for k in range(count):
            put(growths, k, multiply_add(get(points, i), rows[k * dim + i], get(growths, k)))
    product = least = get(growths, 0)
    for k in range(1, count):
        product, least = product * get(growths, k), np.minimum(least, get(growths, k))
    return np.log(np.where(least > LEAST_GROWTH, product, 0.0))


@np.errstate(invalid="ignore")
def log_wealth(relatives: Array, x: Array, rounds: Rounds) -> Array:
    """Σ log(rₜ·x) up to each of the rising horizons. It is not finite after an extreme growth."""
    epochs, rests = np.divmod(rounds, len(relatives))
    ends = np.unique(np.append(rests, min(rounds[-1], len(relatives))))
    logs = np.zeros(len(ends))
    Program(SpanLogs(relatives, len(x), padded(x[:, None]), ends.astype(float), logs))(len(ends))
    sums = logs.cumsum()
    return epochs * sums[-1] + sums[ends.searchsorted(rests)]


@kernel_class
class SpanLogs:
    """Sums log(rₜ·x) over each of the spans of rows that stop at `ends`."""

    relatives: Array
    dim: int
    points: Array
    ends: Array
    logs: Array
    block: int = BLOCK

    @kernel
    def execute(self, spans: int) -> None:
        dim, x, growths, t = self.dim, self.points, on_stack(), 0
        for span in range(spans):
            logs, end = spread(0.0), int(self.ends[span])
            while t + self.block <= end:
                logs += log_growth(offset(self.relatives, t * dim), self.block, dim, x, growths)
                t += self.block
            while t < end:
                logs += log_growth(offset(self.relatives, t * dim), 1, dim, x, growths)
                t += 1
            self.logs[span] = largest(logs)


@dataclass(init=False)
class Expansion:
    """The loss −Σ log(rₜ·x) and its derivatives, for a horizon and a point x in each lane.

    Each lane's Hessian Σ rₜrₜᵀ/(rₜ·x)² sums its own rounds, but all take x from one lane. So the
    outer products are formed only once.
    """

    relatives: Array
    rows: int
    dim: int
    epochs: Array
    rests: Array
    """A lane has played all rows `epochs` times, and then this many."""
    points: Array
    loss: Array
    gradient: Array
    hessian: Array
    times: Array
    """How often each lane has played each span of rows."""
    slopes: Array
    """Σ rₜ/(rₜ·x) over one span."""
    squares: Array
    """For each span, the lower half of its Hessian, in rows of `width` numbers."""
    width: int
    weights: Array
    """1/(rₜ·x)² for the rows of one block."""
    block: int = BLOCK

    def __init__(self, relatives: Array, *, has_hessian: bool) -> None:
        self.relatives, (self.rows, self.dim) = relatives, relatives.shape
        self.width = has_hessian * -(-self.dim // LANES) * LANES
        self.epochs, self.rests, self.loss = blank(3)
        self.points, self.gradient, self.slopes = blank(3, self.dim)
        self.times, self.weights = blank(2, max(SPANS, BLOCK))
        self.hessian = blank(self.dim, self.width)
        self.squares = aligned(SPANS * self.dim * self.width)

    @kernel
    def update(self, wanted: Pack, lane: int) -> None:
        """Renew the `wanted` lanes. Their Hessians are taken at `lane`, or kept if that is −1."""
        put(self.loss, 0, np.where(wanted, 0.0, get(self.loss, 0)))
        for i in range(self.dim):
            put(self.gradient, i, np.where(wanted, 0.0, get(self.gradient, i)))
        rests, first, spans = get(self.rests, 0), 0, 0
        while first < self.rows:
            times = np.where(wanted, get(self.epochs, 0) + np.where(first < rests, 1.0, 0.0), 0.0)
            if every(times == 0.0):
                break
            end = int(-largest(-np.where(first < rests, rests, self.rows)))
            squares = offset(self.squares, spans * self.dim * self.width)
            self.add_span(first, end, times, lane, squares)
            put(self.times, spans, times)
            first, spans = end, spans + 1
        if lane >= 0:
            self.sum_squares(spans)

    @kernel
    def add_span(self, t: int, end: int, times: Pack, lane: int, squares: Array) -> None:
        """Add the rows from t to `end`, each so many `times`, to the loss and its gradient."""
        for i in range(self.dim):
            put(self.slopes, i, spread(0.0))
        for i in packs(self.dim * self.width if lane >= 0 else 0):
            store(squares, i, spread(0.0))
        logs = spread(0.0)
        while t + self.block <= end:
            logs += self.add_rows(t, self.block, lane, squares)
            t += self.block
        while t < end:
            logs += self.add_rows(t, 1, lane, squares)
            t += 1
        # A row that a lane has not played may ruin it, and 0·∞ would be NaN.
        put(self.loss, 0, get(self.loss, 0) - np.where(times > 0.0, times * logs, 0.0))
        for i in range(self.dim):
            slope = np.where(times > 0.0, times * get(self.slopes, i), 0.0)
            put(self.gradient, i, get(self.gradient, i) - slope)

    @kernel
    def add_rows(self, t: int, count: int, lane: int, squares: Array) -> Pack:
        """Add `count` rows to `slopes` and `squares`, and return their log-growth."""
        dim, rows, factors = self.dim, offset(self.relatives, t * self.dim), on_stack()
        logs = log_growth(rows, count, dim, self.points, factors)
        for k in range(count):
            put(factors, k, 1.0 / get(factors, k))
        for i in range(dim):
            add_column(offset(self.slopes, i * LANES), factors, offset(rows, i), count, dim)
        if lane >= 0:
            for k in range(count):
                put(self.weights, k, get(factors, k) * get(factors, k))
            for j in packs(dim):
                for k in range(count):
                    row = load_row(offset(rows, k * dim), j, dim)
                    put(factors, k, self.weights[k * LANES + lane] * row)
                for i in range(j, dim):
                    square = offset(squares, i * self.width + j)
                    add_column(square, factors, offset(rows, i), count, dim)
        return logs

    @kernel
    def sum_squares(self, spans: int) -> None:
        """Make each lane's Hessian from those of the spans."""
        for i in range(self.dim):
            for j in range(i + 1):
                entry = spread(0.0)
                for span in range(spans):
                    square = self.squares[(span * self.dim + i) * self.width + j]
                    entry = multiply_add(get(self.times, span), square, entry)
                put(self.hessian, i * self.width + j, entry)
                put(self.hessian, j * self.width + i, entry)


@kernel
def add_column(target: Array, factors: Array, column: Array, count: int, stride: int) -> None:
    """Add Σₖ factorsₖ·columnₖ to the pack at `target`."""
    pack = get(target, 0)
    for k in range(count):
        pack = multiply_add(get(factors, k), column[k * stride], pack)
    put(target, 0, pack)


def blank(*shape: int) -> Array:
    """An array of packs of zeros."""
    return aligned(prod(shape) * LANES).reshape(*shape, LANES)
