"""The true labels of some rows, by number. A row of one class is a set of one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Self

import numpy as np

from textsweep import limits
from textsweep.compute.sparse import Array, entries_of, offsets
from textsweep.reading.classes import Classes


@dataclass(frozen=True)
class Targets:
    """In CSR form: row i has the classes `indices[indptr[i] : indptr[i + 1]]`, in rising order."""

    classes: Classes
    indptr: Array  # int64 [rows + 1]
    indices: Array  # int32

    @classmethod
    def from_numbers(cls, classes: Classes, numbers: Array) -> Self:
        """For rows of one class each."""
        return cls(classes, np.arange(len(numbers) + 1), np.asarray(numbers, np.int32))

    @classmethod
    def from_labels(cls, classes: Classes, rows: Iterable[Sequence[str]]) -> Self:
        sets = [sorted({classes.number(label, "label") for label in row}) for row in rows]
        return cls(classes, offsets(np.array(list(map(len, sets)), int)), np.fromiter(chain(*sets), np.int32))

    def __len__(self) -> int:
        return len(self.indptr) - 1

    def __getitem__(self, rows: Array | slice) -> Targets:
        indptr, entries = entries_of(self.indptr, rows)
        return Targets(self.classes, indptr, self.indices[entries])

    @cached_property
    def row_of_entry(self) -> Array:
        return np.repeat(np.arange(len(self)), np.diff(self.indptr))

    @cached_property
    def counts(self) -> Array:
        """The rows of each class."""
        return np.bincount(self.indices, minlength=len(self.classes))

    def names(self) -> list[list[str]]:
        names = [self.classes[number] for number in self.indices.tolist()]
        return [names[start:end] for start, end in pairwise(self.indptr.tolist())]

    def renumbered(self, classes: Classes) -> Targets:
        """By other classes, which hold all that occur here, in the same order."""
        if classes == self.classes:
            return self
        numbers = np.array([classes.find(name) or 0 for name in self.classes], np.int32)
        return Targets(classes, self.indptr, numbers[self.indices])

    def holds(self, numbers: Array) -> Array:
        """Whether each row has each of the classes `numbers` [rows, any]."""
        found = np.zeros(numbers.shape, bool)
        lengths = np.diff(self.indptr)
        for position in range(lengths.max(initial=0)):
            rows = np.flatnonzero(lengths > position) if lengths.min() <= position else slice(None)
            found[rows] |= numbers[rows] == self.indices[self.indptr[:-1][rows] + position, None]
        return found

    def rarest(self) -> Array:
        """Each row's rarest class, to stratify by. A row with none gets the number after the last."""
        order = np.argsort(self.counts, kind="stable")
        rank = np.full(len(self), len(order))
        np.minimum.at(rank, self.row_of_entry, np.argsort(order)[self.indices])
        return np.append(order, len(order))[rank].astype(np.int32)

    def set_keys(self) -> Array:
        """A number for each row that is equal for equal sets, and that orders rows of one class by that class."""
        keys = np.zeros(len(self), np.uint64)
        position = np.arange(len(self.indices)) - self.indptr[self.row_of_entry]
        factors = np.uint64(0x9E3779B97F4A7C15) ** position.astype(np.uint64)
        np.add.at(keys, self.row_of_entry, (self.indices + 1).astype(np.uint64) * factors)
        return keys


def shortlist_length(learned: Targets) -> int | None:
    """With many classes, how many of a text's scores are kept. None with few, where all are."""
    if np.count_nonzero(learned.counts) <= limits.FEW_CLASSES:
        return None
    usual_labels = int(np.quantile(np.diff(learned.indptr), 0.99))
    return min(max(limits.SHORTLIST, 3 * usual_labels), limits.FEW_CLASSES)
