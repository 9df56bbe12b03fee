"""Teaches Numba what `simd` means for interleaved runs, where a pack is a coordinate of each."""

import operator

from llvmlite import ir
from llvmlite.ir import IRBuilder as Builder
from llvmlite.ir import Value
from numba import types
from numba.core import cgutils

from mirrorlab.kernels import lowering, simd, spans
from mirrorlab.kernels.lowering import DOUBLES, FLAGS, MASK, PACK, POINTER, Vector, define
from mirrorlab.kernels.simd import LANES
from mirrorlab.kernels.spans import SPAN

DIM = Vector("interleaved dim", ir.IntType(64))
"""It is no number, so a kernel that takes the lanes for coordinates is unlikely to compile."""
SUMS = Vector("partial sums", ir.ArrayType(DOUBLES, LANES))
"""The sums that the lanes of a single run would hold, rotated so that the next one is first."""

define(simd.interleaved, DIM, types.int64)(lambda _, dim: dim)
define(simd.coordinates, types.int64, DIM)(lambda _, dim: dim)
define(simd.numbers, types.int64, DIM)(lambda builder, dim: builder.mul(dim, dim.type(LANES)))
define(simd.inside, MASK, types.int64, DIM)(lambda *_: FLAGS(True))
define(simd.each_largest, PACK, PACK, DIM)(lambda _, pack, __: pack)
define(simd.no_sum, SUMS, DIM)(lambda *_: SUMS.llvm([DOUBLES(-0.0)] * LANES))
define(simd.announce, types.none, POINTER, SPAN, DIM)(lambda *_: None)
define(simd.fetch_announced, types.none, POINTER, types.int64, DIM)(lambda *_: None)


@define(simd.load_row, PACK, SPAN, types.int64, DIM)
def load_row(builder: Builder, span: Value, first: Value, dim: Value) -> Value:
    index = builder.udiv(first, first.type(LANES))
    spans.require(builder, builder.icmp_unsigned("<", index, dim))
    entry = builder.gep(spans.start(builder, span, dim, relation="<="), [index])
    return lowering.spread(builder, builder.load(entry))


@define(operator.add, SUMS, SUMS, PACK)
@define(operator.iadd, SUMS, SUMS, PACK)
def add(builder: Builder, sums: Value, term: Value) -> Value:
    first, *rest = cgutils.unpack_tuple(builder, sums)
    return cgutils.pack_array(builder, [*rest, builder.fadd(first, term)])


@define(simd.each_total, PACK, SUMS, DIM)
def each_total(builder: Builder, sums: Value, _: Value) -> Value:
    """The order of `total`, which pairs the same sums however they are rotated."""
    terms = cgutils.unpack_tuple(builder, sums)
    while half := len(terms) // 2:
        terms = [builder.fadd(a, b) for a, b in zip(terms[:half], terms[half:], strict=True)]
    return terms[0]
