"""Blocks of sparse counts on disk, at about two bytes an entry.

A block's entries are sorted by column and then by row, and stored as the gaps between those cells. Most gaps are small,
since rows share their columns. Each number is a varint: seven bits a byte, with the eighth set where more follow.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from textsweep.compute.compiler import kernel
from textsweep.compute.sparse import Array, SparseRows, read_arrays
from textsweep.files.atomic import writing

_MOST_ENTRY_BYTES = 11


@kernel
def _keys(rows: tuple, row_bits: int, count_bits: int) -> Array:
    """Each entry as one number to sort: its column, its row and its count."""
    indptr, indices, data = rows
    keys = np.empty(len(indices), np.int64)
    for row in range(len(indptr) - 1):
        for at in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            cell = np.int64(indices[at]) << row_bits | row
            keys[at] = cell << count_bits | min(int(data[at]), (1 << count_bits) - 1)
    return keys


@kernel
def _put(value: int, packed: Array, at: int) -> int:
    while value > 127:
        packed[np.uint64(at)], value, at = value & 127 | 128, value >> 7, at + 1
    packed[np.uint64(at)] = value
    return at + 1


@kernel
def _pack(keys: Array, count_bits: int, packed: Array) -> int:
    """The lowest bit of a gap says whether a count above 1 follows."""
    previous, at = 0, np.int64(0)
    for key in keys:
        cell, count = key >> count_bits, key & (1 << count_bits) - 1
        at, previous = _put((cell - previous) << 1 | (count > 1), packed, at), cell
        if count > 1:
            at = _put(count, packed, at)
    return at  # type: ignore[return-value]


@kernel
def _unpack(packed: Array, row_bits: int, filled: Array, indices: Array, data: Array) -> None:
    """`filled` starts at the head of each row, and `data` at 1."""
    numbers, count, value, shift = np.empty(len(packed), np.int64), 0, 0, 0
    for byte in packed:  # without a branch, which could not be predicted
        value |= (byte & 127) << shift
        numbers[np.uint64(count)], goes_on = value, np.int64(byte >> 7)
        count, value, shift = count + 1 - goes_on, value * goes_on, (shift + 7) * goes_on  # type: ignore[assignment]
    cell, at = 0, 0
    for _ in range(len(indices)):
        gap = numbers[np.uint64(at)]
        cell, at = cell + (gap >> 1), at + 1 + (gap & 1)
        row = np.uint64(cell & (1 << row_bits) - 1)
        to = np.uint64(filled[row])
        indices[to], filled[row] = cell >> row_bits, to + np.uint64(1)
        if gap & 1:
            data[to] = numbers[np.uint64(at - 1)]


@dataclass(frozen=True)
class CountFile:
    """Per block: int64 rows, width and bytes; then `indptr`, and that many bytes of entries."""

    path: Path

    def write(self, blocks: Iterable[SparseRows]) -> int:
        """Returns the number of entries."""
        entries = 0
        with writing(self.path, "wb") as file:
            for block in blocks:
                row_bits = (len(block) - 1).bit_length()
                count_bits = min(24, 63 - row_bits - (block.width - 1).bit_length())
                keys = _keys(block.arrays, row_bits, count_bits)
                keys.sort()
                packed = np.empty(_MOST_ENTRY_BYTES * len(keys), np.uint8)
                size = _pack(keys, count_bits, packed)
                for array in np.array([len(block), block.width, size], np.int64), block.indptr, packed[:size]:
                    file.write(array.data)
                entries += len(keys)
        return entries

    def __iter__(self) -> Iterator[SparseRows]:
        with self.path.open("rb") as file:
            while head := file.read(24):
                rows, width, size = np.frombuffer(head, np.int64).tolist()
                indptr, packed = read_arrays(file, (rows + 1, np.int64), (size, np.uint8))
                indices, data = np.empty(indptr[-1], np.int32), np.ones(indptr[-1], np.float32)
                _unpack(packed, (rows - 1).bit_length(), indptr[:-1].copy(), indices, data)
                yield SparseRows(indptr, indices, data, width)
