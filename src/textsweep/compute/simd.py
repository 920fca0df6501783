"""A sparse row times a dense matrix, which every learner is built on.

Numba does not vectorize a short loop over columns inside a loop over a row's entries, so the two
loops are emitted as LLVM vector code. A column's sum runs in the same order at every vector width.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from textsweep.compute.compiler import kernel
from textsweep.compute.sparse import Array, SparseRows


def _row_loop(lanes: int, scatter: bool) -> Any:
    """Over a row's entries (j, x), for `lanes` columns from `first` of C-ordered float32 arrays:
    `vector += x * matrix[j]`, or with `scatter`, `matrix[j] += x * vector`."""
    wide = ir.VectorType(ir.FloatType(), lanes)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        indices, data, matrix, vector = (
            context.make_array(signature.args[i])(context, builder, values[i]) for i in range(4)
        )
        start, stop, first = values[4:]
        width = builder.extract_value(matrix.shape, 1)

        def lanes_at(array: Any, offset: Any) -> Any:
            return builder.bitcast(builder.gep(array.data, [offset]), wide.as_pointer())

        held = cgutils.alloca_once_value(builder, builder.load(lanes_at(vector, first), align=4))
        with cgutils.for_range(builder, stop, start=start) as loop:
            j = builder.sext(builder.load(builder.gep(indices.data, [loop.index])), width.type)
            x = builder.insert_element(
                wide(None), builder.load(builder.gep(data.data, [loop.index])), j.type(0)
            )
            x = builder.shuffle_vector(x, x, ir.VectorType(ir.IntType(32), lanes)(None))
            row = lanes_at(matrix, builder.add(builder.mul(j, width), first))
            source, target = (held, row) if scatter else (row, held)
            product = builder.fmul(x, builder.load(source, align=4))
            builder.store(builder.fadd(builder.load(target, align=4), product), target, align=4)
        if not scatter:
            builder.store(builder.load(held), lanes_at(vector, first), align=4)

    @intrinsic
    def loop(
        _: Any, indices: Any, data: Any, matrix: Any, vector: Any, start: Any, stop: Any, first: Any
    ) -> Any:
        return types.void(indices, data, matrix, vector, types.intp, types.intp, types.intp), emit

    return loop


def _any_width(scatter: bool) -> Any:
    by16, by8, by4, by2, by1 = (_row_loop(lanes, scatter) for lanes in (16, 8, 4, 2, 1))

    @njit(inline="always")
    def apply(indices: Array, data: Array, start: int, stop: int, matrix: Array, vector: Array) -> None:
        width = matrix.shape[1]
        for first in range(0, width - 15, 16):
            by16(indices, data, matrix, vector, start, stop, first)
        if width & 8:
            by8(indices, data, matrix, vector, start, stop, width & ~15)
        if width & 4:
            by4(indices, data, matrix, vector, start, stop, width & ~7)
        if width & 2:
            by2(indices, data, matrix, vector, start, stop, width & ~3)
        if width & 1:
            by1(indices, data, matrix, vector, start, stop, width & ~1)

    return apply


gather = _any_width(scatter=False)  # vector += row @ matrix
scatter = _any_width(scatter=True)  # matrix += outer(row, vector)


@kernel
def _product(indptr: Array, indices: Array, data: Array, matrix: Array, out: Array) -> None:
    for i in range(len(out)):
        gather(indices, data, indptr[i], indptr[i + 1], matrix, out[i])


@kernel
def _transposed_product(indptr: Array, indices: Array, data: Array, matrix: Array, out: Array) -> None:
    for i in range(len(matrix)):
        scatter(indices, data, indptr[i], indptr[i + 1], out, matrix[i])


def product(rows: SparseRows, matrix: Array) -> Array:
    """`rows @ matrix`, in float32."""
    assert rows.width == len(matrix)  # the kernel checks no bounds
    out = np.zeros((len(rows), matrix.shape[1]), np.float32)
    _product(*rows.arrays, np.ascontiguousarray(matrix, np.float32), out)
    return out


def transposed_product(rows: SparseRows, matrix: Array) -> Array:
    """`rows.T @ matrix`, in float32."""
    assert len(rows) == len(matrix)
    out = np.zeros((rows.width, matrix.shape[1]), np.float32)
    _transposed_product(*rows.arrays, np.ascontiguousarray(matrix, np.float32), out)
    return out


@kernel
def _place(
    indptr: Array, indices: Array, data: Array, shift: int, filled: Array, columns: Array, values: Array
) -> None:
    for i in range(len(filled)):
        start, stop, to = indptr[i], indptr[i + 1], filled[i]
        for at in range(stop - start):
            columns[np.uint64(to + at)] = indices[np.uint64(start + at)] + shift
            values[np.uint64(to + at)] = data[np.uint64(start + at)]
        filled[i] += stop - start


def join(parts: Sequence[SparseRows]) -> SparseRows:
    """Joins matrices of the same rows into one, with their columns side by side."""
    if len(parts) == 1:
        return parts[0]
    indptr = np.sum([part.indptr for part in parts], axis=0)
    indices, data = np.empty(indptr[-1], np.int32), np.empty(indptr[-1], np.float32)
    filled, width = indptr[:-1].copy(), 0
    for part in parts:
        _place(*part.arrays, width, filled, indices, data)
        width += part.width
    return SparseRows(indptr, indices, data, width)


@kernel
def _find_below(indptr: Array, indices: Array, limit: int, found: Array) -> None:
    for i in range(len(found)):
        at = indptr[i]
        while at < indptr[i + 1] and indices[at] >= limit:
            at += 1
        found[i] = at < indptr[i + 1]


def has_column_below(rows: SparseRows, limit: int) -> Array:
    found = np.empty(len(rows), bool)
    _find_below(rows.indptr, rows.indices, limit, found)
    return found
