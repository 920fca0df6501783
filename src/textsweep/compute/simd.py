"""A sparse row times a dense matrix, which every learner is built on.

Numba does not vectorize a short loop over columns inside a loop over a row's entries, so those
loops are emitted as LLVM vector code. A column's sum runs in the same order at every vector width.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from textsweep.compute.compiler import kernel
from textsweep.compute.sparse import Array, SparseRows

ADAGRAD_FLOOR = 1e-6  # under the root

# Emits the work on one entry, from a builder and the entry's value in every lane, with pointers to the vector's
# lanes, to the matrix row's, and to those that lie a vector's length further on in that row.
Step = Callable[[Any, Any, Any, Any, Any], None]


def _add_product(builder: Any, x: Any, source: Any, target: Any) -> None:
    product = builder.fmul(x, builder.load(source, align=4))
    builder.store(builder.fadd(builder.load(target, align=4), product), target, align=4)


def _gather_step(builder: Any, x: Any, vector: Any, row: Any, _: Any) -> None:
    _add_product(builder, x, row, vector)


def _scatter_step(builder: Any, x: Any, vector: Any, row: Any, _: Any) -> None:
    _add_product(builder, x, vector, row)


def _adagrad_step(builder: Any, x: Any, vector: Any, row: Any, memory: Any) -> None:
    gradient = builder.fmul(x, builder.load(vector, align=4))
    squares = builder.fadd(builder.load(memory, align=4), builder.fmul(gradient, gradient))
    builder.store(squares, memory, align=4)
    kind = ir.FunctionType(x.type, [x.type])
    root = cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{x.type.count}f32")
    size = builder.call(root, [builder.fadd(squares, x.type([ADAGRAD_FLOOR] * x.type.count))])
    builder.store(builder.fsub(builder.load(row, align=4), builder.fdiv(gradient, size)), row, align=4)


def _emit_lanes(builder: Any, step: Step, lanes: int, first: Any, arrays: list[Any], span: Any) -> None:
    """The loop over the entries in `span`, for so many columns from `first`."""
    indices, data, matrix, vector = arrays
    wide = ir.VectorType(ir.FloatType(), lanes)
    width, length = builder.extract_value(matrix.shape, 1), builder.extract_value(vector.shape, 0)

    def lanes_at(array: Any, offset: Any) -> Any:
        return builder.bitcast(builder.gep(array.data, [offset]), wide.as_pointer())

    held = cgutils.alloca_once_value(builder, builder.load(lanes_at(vector, first), align=4))
    with cgutils.for_range(builder, span[1], start=span[0]) as loop:
        j = builder.sext(builder.load(builder.gep(indices.data, [loop.index])), width.type)
        x = builder.insert_element(wide(None), builder.load(builder.gep(data.data, [loop.index])), j.type(0))
        x = builder.shuffle_vector(x, x, ir.VectorType(ir.IntType(32), lanes)(None))
        row = builder.add(builder.mul(j, width), first)
        step(builder, x, held, lanes_at(matrix, row), lanes_at(matrix, builder.add(row, length)))
    builder.store(builder.load(held), lanes_at(vector, first), align=4)


def _row_loop(step: Step) -> Any:
    """For C-ordered float32 arrays. It takes the vector's columns by 16, and what is left by 8, 4, 2 and 1."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        arrays = [context.make_array(signature.args[at])(context, builder, values[at]) for at in (0, 1, 4, 5)]
        length, span = builder.extract_value(arrays[-1].shape, 0), values[2:4]
        number = length.type
        with cgutils.for_range(builder, builder.lshr(length, number(4))) as loop:
            _emit_lanes(builder, step, 16, builder.shl(loop.index, number(4)), arrays, span)
        for lanes in 8, 4, 2, 1:
            with builder.if_then(cgutils.is_true(builder, builder.and_(length, number(lanes)))):
                _emit_lanes(builder, step, lanes, builder.and_(length, number(-2 * lanes)), arrays, span)

    @intrinsic
    def loop(_: Any, indices: Any, data: Any, start: Any, stop: Any, matrix: Any, vector: Any) -> Any:
        return types.void(indices, data, types.intp, types.intp, matrix, vector), emit

    return loop


gather = _row_loop(_gather_step)  # vector += row @ matrix
scatter = _row_loop(_scatter_step)  # matrix += outer(row, vector)
# With g = outer(row, vector), and a matrix of weights beside memory: memory += g**2, weights -= g / sqrt(memory)
descend = _row_loop(_adagrad_step)


def _prefetch(_: Any, array: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        address, flag = builder.bitcast(builder.gep(data, [values[1]]), cgutils.voidptr_t), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, flag(0), flag(3), flag(1)])  # to read, into every cache, as data

    return types.void(array, types.intp), emit


# Asks for an element of a C-ordered array, by its flat index, ahead of its use. Any index is safe.
prefetch: Any = intrinsic(_prefetch)


@kernel
def prefetch_next_row(indices: Array, start: int, matrix: Array) -> None:
    """The matrix's rows for the entries from `start` on, as many as a short text has."""
    for at in range(np.uint64(start), np.uint64(min(start + 20, len(indices)))):
        prefetch(matrix, indices[at] * matrix.shape[1])


@kernel
def add_product(indptr: Array, indices: Array, data: Array, matrix: Array, out: Array) -> None:
    """`out += rows @ matrix`. It checks no bounds."""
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
    add_product(*rows.arrays, np.ascontiguousarray(matrix, np.float32), out)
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
