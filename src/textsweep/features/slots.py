"""Renumbers the hash slots in use as consecutive columns, so that memory follows the features seen.

The index is a bit set with running counts: int64 [slots / 32], each `columns before << 32 | 32 bits in use`.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numba.extending import intrinsic

from textsweep.compute.compiler import kernel
from textsweep.compute.parallel import map_ordered
from textsweep.compute.sparse import Array, SparseRows


def _population_count(_: Any, value: Any) -> Any:
    return value(value), lambda context, builder, signature, values: builder.ctpop(values[0])


_bit_count: Any = intrinsic(_population_count)


@kernel
def _column(index: Array, slot: int) -> int:
    """Or -1 for a slot that is not in use."""
    cell, bit = index[np.uint32(slot) >> 5], 1 << (slot & 31)
    return (cell >> 32) + _bit_count(cell & (bit - 1)) | -(cell & bit == 0)


@kernel
def _mark(index: Array, slots: Array) -> None:
    for slot in slots:
        index[np.uint32(slot) >> 5] |= 1 << (slot & 31)


@kernel
def _number(index: Array) -> int:
    count = 0
    for at, cell in enumerate(index):
        index[at] = count << 32 | cell
        count += _bit_count(cell)
    return count


@kernel
def _list(index: Array, slots: Array) -> None:
    for at, cell in enumerate(index):
        column, bits = cell >> 32, cell & 0xFFFFFFFF
        while bits:
            slots[column] = at << 5 | _bit_count((bits & -bits) - 1)
            column, bits = column + 1, bits & (bits - 1)


@kernel
def _look_up(index: Array, slots: Array, columns: Array) -> None:
    for at, slot in enumerate(slots):
        columns[at] = _column(index, slot)


@kernel
def _tally(columns: Array, counts: Array) -> None:
    for column in columns:
        counts[np.uint32(column)] += 1


@kernel
def renumber(index: Array, rows: tuple, out: tuple) -> tuple[Array, Array, Array]:
    """From slots to columns, without the slots that are not in use. `out` may be `rows`."""
    indptr, slots, counts = rows
    new_indptr, columns, data = out
    _look_up(index, slots, columns)  # apart from the rest, so that many reads of the memory overlap
    filled, start = 0, 0
    for row in range(1, len(indptr)):
        for at in range(np.uint64(start), np.uint64(indptr[row])):
            column = columns[at]
            columns[np.uint64(filled)], data[np.uint64(filled)] = column, counts[at]
            filled += column >= 0
        start, new_indptr[row] = indptr[row], filled
    return new_indptr, columns[:filled], data[:filled]


class SlotIndex:
    def __init__(self, space: int, slots: Iterable[Array]) -> None:
        self.cells = np.zeros(space // 32, np.int64)
        for some in slots:
            _mark(self.cells, some)
        self.width: int = _number(self.cells)

    def slots(self) -> Array:
        slots = np.empty(self.width, np.int32)
        _list(self.cells, slots)
        return slots

    def columns_below(self, slot: int) -> int:
        """`slot` is a multiple of 32."""
        return int(self.cells[slot >> 5] >> 32) if slot >> 5 < len(self.cells) else self.width

    def columns(self, slots: Array) -> Array:
        """-1 for a slot that is not in use."""
        columns = np.empty(len(slots), np.int32)
        _look_up(self.cells, slots, columns)
        return columns

    def rows_with(self, blocks: Iterable[SparseRows]) -> tuple[int, Array]:
        """Of the rows that the index was made from: how many there are, and how many hold each column."""
        rows, counts = 0, np.zeros(self.width, np.int32)
        for size, columns in map_ordered(lambda block: (len(block), self.columns(block.indices)), blocks):
            _tally(columns, counts)
            rows += size
        return rows, counts

    def renumber(self, rows: SparseRows) -> SparseRows:
        out = np.zeros_like(rows.indptr), np.empty_like(rows.indices), np.empty_like(rows.data)
        indptr, columns, data = renumber(self.cells, rows.arrays, out)
        return SparseRows(indptr, columns, data, self.width)
