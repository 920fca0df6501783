"""The words of some training texts, as a set of hashes. It tells how much of a text is new."""

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np

from textsweep.compute.packing import pack_rising, unpack_rising
from textsweep.compute.sparse import Array, SparseRows
from textsweep.features.hashing import WORDS_ONLY, Recipe, count_ngrams
from textsweep.features.slots import SlotIndex
from textsweep.reading.classes import Classes, label_key
from textsweep.reading.identity import hashes

_WORDS = Recipe(bits=22, tokens=WORDS_ONLY, max_words=1)


def words_of(texts: Sequence[str]) -> SparseRows:
    return count_ngrams(texts, _WORDS)


def within_classes(words: SparseRows, classes: Classes, numbers: Array) -> SparseRows:
    """Each row's words, moved to slots that belong to the class of that number."""
    used, place = np.unique(numbers, return_inverse=True)
    shifts = (hashes(map(label_key, classes.subset(used))) % _WORDS.space).astype(np.int32)[place]
    slots = (words.indices + np.repeat(shifts, np.diff(words.indptr))) % _WORDS.space
    return SparseRows(words.indptr, slots, words.data, words.width)


class Vocabulary:
    def __init__(self, slots: Iterable[Array]) -> None:
        self._index = SlotIndex(_WORDS.space, slots)

    def unknown_shares(self, words: SparseRows) -> Array:
        """For each row, the share of its distinct words that are not among these. 1 where it has no word."""
        return 1 - np.diff(self._index.renumber(words).indptr) / np.diff(words.indptr).clip(1)

    def pack(self) -> Array:
        return pack_rising(self._index.slots())

    @classmethod
    def unpack(cls, packed: Array) -> Self:
        return cls([unpack_rising(packed, _WORDS.space).astype(np.int32)])
