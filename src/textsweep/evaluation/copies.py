"""Finds the test rows that have a close copy among the learned rows, such as a reply that quotes one.

Two texts are close copies where most word triples of the shorter stand in the other too. Triples that many test rows
hold, as in a signature or a stock phrase, do not count. That also bounds the work per triple, so time is linear.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from textsweep.compute.compiler import kernel
from textsweep.compute.parallel import map_ordered
from textsweep.compute.sparse import Array, SparseRows, offsets, stack
from textsweep.evaluation.figures import CloseCopies
from textsweep.evaluation.outcome import Outcome
from textsweep.features.hashing import WORDS_ONLY, Recipe, count_ngrams
from textsweep.features.slots import SlotIndex

_TRIPLES = Recipe(bits=26, tokens=WORDS_ONLY, min_words=3, max_words=3)
_LEAST_SHARE = 0.6
_LEAST_SHARED = 5  # a run of seven words
_MOST_HOLDERS = 30
_MOST_CHARS = 5000  # of each text


@kernel
def _list_holders(indptr: Array, columns: Array, filled: Array, holders: Array, sizes: Array) -> None:
    """An inverted index. `filled` starts at the head of each column's list of rows, or -1 for a stock phrase."""
    for row in range(len(sizes)):
        for column in columns[indptr[row] : indptr[row + 1]]:
            if filled[column] >= 0:
                holders[filled[column]] = row
                filled[column] += 1
                sizes[row] += 1


@kernel
def _mark_copies(indptr: Array, columns: Array, index: tuple, copied: Array) -> None:
    """Counts the triples that each learned row shares with each test row. A column of -1 is in no test row."""
    starts, holders, sizes = index
    shared, touched = np.zeros(len(sizes), np.int32), np.empty(len(sizes), np.int32)
    for row in range(len(indptr) - 1):
        size, count = 0, 0
        for column in columns[indptr[row] : indptr[row + 1]]:
            if column < 0:
                size += 1
                continue
            size += starts[column + 1] > starts[column]
            for holder in holders[starts[column] : starts[column + 1]]:
                if shared[holder] == 0:
                    touched[count] = holder
                    count += 1
                shared[holder] += 1
        for holder in touched[:count]:
            if shared[holder] >= max(_LEAST_SHARED, _LEAST_SHARE * min(size, sizes[holder])):
                copied[holder] = True
            shared[holder] = 0


def has_close_copy(test: Iterable[Sequence[str]], learned: Iterable[Sequence[str]]) -> Array:
    """For each test text, whether a learned text is a close copy of it. Both come in blocks."""

    def triples(texts: Sequence[str]) -> SparseRows:
        return count_ngrams([text[:_MOST_CHARS] for text in texts], _TRIPLES)

    tested = stack(map_ordered(triples, test))
    slots = SlotIndex(_TRIPLES.space, [tested.indices])
    columns = slots.columns(tested.indices)
    counts = slots.rows_with([tested])[1]
    counts[counts > np.clip(len(tested) // 10, 3, _MOST_HOLDERS)] = 0
    starts = offsets(counts)
    holders, sizes = np.empty(starts[-1], np.int32), np.zeros(len(tested), np.int32)
    _list_holders(tested.indptr, columns, np.where(counts > 0, starts[:-1], -1), holders, sizes)

    copied = np.zeros(len(tested), bool)

    def search(texts: Sequence[str]) -> None:
        rows = triples(texts)
        _mark_copies(rows.indptr, slots.columns(rows.indices), (starts, holders, sizes), copied)

    for _ in map_ordered(search, learned):
        pass
    return copied


def apart_from_copies(outcome: Outcome, units: Array, is_copy: Array) -> CloseCopies:
    """How many rows have a close copy among the learned ones, and the figures on the others."""
    others = outcome[~is_copy].summary(units[~is_copy]) if is_copy.any() and not is_copy.all() else None
    return {"rows": int(is_copy.sum()), "other_rows": others}
