"""Sparse rows, and blocks of them that can be gone through again: in memory, or in a file."""

import weakref
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, Self

import numpy as np
from numpy.typing import NDArray

from textsweep.files.atomic import writing

Array = NDArray[Any]

_FIRST_ENTRIES = 2**20  # from this size on, NumPy asks for huge pages
_GROWTH = 3
_SPOOL_ENTRIES = 16_000_000  # 128 MB


@dataclass(frozen=True)
class SparseRows:
    """A CSR matrix with fixed types, so that each kernel is compiled once. Columns are in no set order."""

    indptr: Array  # int64 [rows + 1]
    indices: Array  # int32 [entries]
    data: Array  # float32 [entries]
    width: int

    @property
    def arrays(self) -> tuple[Array, Array, Array]:
        return self.indptr, self.indices, self.data

    def __len__(self) -> int:
        return len(self.indptr) - 1

    def __getitem__(self, mask: Array) -> SparseRows:
        lengths = np.diff(self.indptr)
        entries = np.repeat(mask, lengths)
        return SparseRows(offsets(lengths[mask]), self.indices[entries], self.data[entries], self.width)

    def row(self, number: int) -> Array:
        """The columns of one row."""
        return self.indices[self.indptr[number] : self.indptr[number + 1]]

    def column_sums(self) -> Array:
        pieces = (
            slice(start, start + 2**22) for start in range(0, len(self.data), 2**22)
        )  # bincount makes copies
        return sum(
            (np.bincount(self.indices[own], self.data[own], self.width) for own in pieces),
            np.zeros(self.width),
        )

    @property
    def row_of_entry(self) -> Array:
        return np.repeat(np.arange(len(self)), np.diff(self.indptr))

    def to_dense(self) -> Array:
        dense = np.zeros((len(self), self.width), np.float32)
        dense[self.row_of_entry, self.indices] = self.data
        return dense

    def between(self, start: int, stop: int) -> SparseRows:
        """Consecutive rows, without a copy."""
        indptr = self.indptr[start : stop + 1]
        entries = slice(indptr[0], indptr[-1])
        return SparseRows(indptr - indptr[0], self.indices[entries], self.data[entries], self.width)

    @classmethod
    def from_dense(cls, dense: Array) -> Self:
        rows, width = dense.shape
        columns = np.tile(np.arange(width, dtype=np.int32), rows)
        return cls(np.arange(rows + 1, dtype=np.int64) * width, columns, dense.astype("f4").ravel(), width)

    def to_scipy(self) -> Any:
        from scipy.sparse import csr_matrix

        matrix = csr_matrix(
            (self.data.astype(float), self.indices.copy(), self.indptr), (len(self), self.width)
        )
        matrix.sort_indices()
        return matrix


def offsets(lengths: Array) -> Array:
    """Where each of consecutive runs of these lengths starts, and where the last ends."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def entries_of(indptr: Array, rows: Array | slice) -> tuple[Array, Array]:
    """For some rows of a CSR matrix: their own `indptr`, and where their entries stand in the whole."""
    starts, lengths = indptr[:-1][rows], np.diff(indptr)[rows]
    own = offsets(lengths)
    return own, np.arange(own[-1]) + np.repeat(starts - own[:-1], lengths)


def stack(blocks: Iterable[SparseRows]) -> SparseRows:
    """Stacks blocks of rows into one matrix."""
    return (blocks if isinstance(blocks, Stacked) else Stacked(blocks)).rows


def _appended(whole: Array, filled: int, part: Array) -> Array:
    if (end := filled + len(part)) > len(whole):
        whole, old = np.empty(_GROWTH * end, whole.dtype), whole
        whole[:filled] = old[:filled]
    whole[filled:end] = part
    return whole


class Stacked:
    """Blocks that lie in memory as one matrix."""

    def __init__(self, blocks: Iterable[SparseRows]) -> None:
        # The blocks need not all be held beside the arrays, whose spare room takes no memory until it is written.
        indices, data = np.empty(_FIRST_ENTRIES, np.int32), np.empty(_FIRST_ENTRIES, np.float32)
        lengths, filled = [], 0
        for block in blocks:
            indices, data = _appended(indices, filled, block.indices), _appended(data, filled, block.data)
            lengths.append(np.diff(block.indptr))
            filled += len(block.data)
        self.rows = SparseRows(offsets(np.concatenate(lengths)), indices[:filled], data[:filled], block.width)
        self._bounds = offsets(np.array(list(map(len, lengths)))).tolist()

    def __iter__(self) -> Iterator[SparseRows]:
        return (self.rows.between(start, stop) for start, stop in pairwise(self._bounds))


def read_arrays(file: Any, *kinds: tuple[int, type]) -> list[Array]:
    """Arrays of these lengths and types, from their raw bytes."""
    arrays: list[Array] = [np.empty(length, dtype) for length, dtype in kinds]
    for array in arrays:
        if file.readinto(array.data) != array.nbytes:
            raise OSError(f"{file.name} is cut short. Delete it and run again.")
    return arrays


def _write(file: IO[bytes], block: SparseRows) -> int:
    for array in np.array([len(block), len(block.data), block.width], np.int64), *block.arrays:
        file.write(array.data)
    return len(block.data)


def _read(file: Any) -> Iterator[SparseRows]:
    at = file.seek(0)
    while head := file.read(24):
        rows, entries, width = np.frombuffer(head, np.int64).tolist()
        indptr, indices, data = read_arrays(
            file, (rows + 1, np.int64), (entries, np.int32), (entries, np.float32)
        )
        at = file.tell()
        yield SparseRows(indptr, indices, data, width)
        file.seek(at)


@dataclass(frozen=True)
class BlockFile:
    """Per block: int64 rows, entries and width, then `indptr`, `indices` and `data` as raw bytes."""

    path: Path

    def write(self, blocks: Iterable[SparseRows]) -> int:
        """Returns the number of entries."""
        with writing(self.path, "wb") as file:
            return sum(_write(file, block) for block in blocks)

    def __iter__(self) -> Iterator[SparseRows]:
        with self.path.open("rb") as file:
            yield from _read(file)


class Spool:
    """Blocks that are costly to make. The first stay in memory, and the rest in a file without a name, which even a
    killed job cannot leave behind."""

    def __init__(self, blocks: Iterable[SparseRows]) -> None:
        self._held, self._file = list[SparseRows](), None
        entries = 0
        for block in blocks:
            if (entries := entries + len(block.data)) <= _SPOOL_ENTRIES:
                self._held.append(block)
                continue
            if not self._file:
                self._file = TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            _write(self._file, block)

    def __iter__(self) -> Iterator[SparseRows]:
        yield from self._held
        yield from _read(self._file) if self._file else ()
