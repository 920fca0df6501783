"""Hashed features: plain counts for `hashed`, sublinear TF-IDF of unit length for `ngrams`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Self

import numpy as np

from textsweep.compute.code_points import has_new, joined_code_points
from textsweep.compute.compiler import kernel
from textsweep.compute.packing import pack_repeating, pack_rising, unpack_repeating, unpack_rising
from textsweep.compute.sparse import Array, SparseRows
from textsweep.features import hashing
from textsweep.features.encoder import Occurrence, pack_text, unpack_text
from textsweep.features.hashing import CHARACTERS, count_slots
from textsweep.features.slots import SlotIndex, renumber
from textsweep.settings.features import Hashed, Ngrams

_SUBLINEAR = (1 + np.log(np.arange(256).clip(1))).astype(np.float32)


@cache
def _recipe(settings: Hashed | Ngrams) -> hashing.Recipe:
    if isinstance(settings, Hashed):
        tokens = hashing.WORDS_ONLY if settings.clean else hashing.ON_SPACES
        return hashing.Recipe(settings.bits, tokens, 1 + settings.bigrams)
    words = settings.max_words, 1, settings.opening
    chars = settings.min_chars, settings.max_chars, settings.char_window
    return hashing.Recipe(settings.bits, hashing.WITH_PUNCTUATION, *words, *chars)


@kernel
def _weigh(indptr: Array, indices: Array, data: Array, idf: Array) -> None:
    """In place: (1 + log(count)) * idf, with each row scaled to length 1."""
    for row in range(len(indptr) - 1):
        columns, values = indices[indptr[row] : indptr[row + 1]], data[indptr[row] : indptr[row + 1]]
        squares = 0.0
        for at in range(len(values)):
            count = np.uint32(values[at])
            damped = _SUBLINEAR[count] if count < len(_SUBLINEAR) else np.float32(1 + np.log(values[at]))
            values[at] = value = damped * idf[np.uint32(columns[at])]
            squares += value * value
        scale = np.float32(1 / np.sqrt(squares))
        for at in range(len(values)):
            values[at] *= scale


@kernel
def _encode(codes: Array, lengths: Array, table: Array, recipe: Array, index: Array, idf: Array) -> tuple:
    """Tokenizes and transforms in one call. It gives no row where a character is not in the table yet."""
    counts = count_slots(codes, lengths[:0] if has_new(codes, table) else lengths, table, recipe)
    indptr, columns, data = renumber(index, counts, counts)
    if len(idf):
        _weigh(indptr, columns, data, idf)
    return indptr, columns, data


class Encoder:
    """Tokens are rows of counts over all hash slots. Columns are the slots in use, in their order."""

    def __init__(self, settings: Hashed | Ngrams, index: SlotIndex, idf: Array | None) -> None:
        self.settings, self._index, self._idf = settings, index, idf
        self.width, self.words = index.width, index.columns_below(1 << settings.bits)
        self._tables = (
            np.array(_recipe(settings)),
            index.cells,
            np.empty(0, np.float32) if idf is None else idf,
        )

    @staticmethod
    def tokenize(settings: Hashed | Ngrams, texts: Sequence[str]) -> SparseRows:
        return hashing.count_ngrams(texts, _recipe(settings))

    @classmethod
    def fit(cls, settings: Hashed | Ngrams, blocks: Iterable[SparseRows]) -> Self:
        space = _recipe(settings).space
        index = SlotIndex(space, (block.indices for block in blocks))
        if isinstance(settings, Hashed):
            return cls(settings, index, None)
        rows, holders = index.rows_with(blocks)
        if len(common := np.flatnonzero(holders >= settings.min_count)) < len(holders):
            index, holders = SlotIndex(space, [index.slots()[common]]), holders[common]
        by_holders = 1 + np.log((1 + rows) / np.arange(1, rows + 2))
        words = index.columns_below(1 << settings.bits)
        idf = by_holders.astype(np.float32)[holders]
        idf[words:] = (by_holders * settings.char_weight).astype(np.float32)[holders[words:]]
        return cls(settings, index, idf)

    def extended(self, blocks: Iterable[SparseRows]) -> tuple[Self, Array]:
        if self._idf is not None:  # new columns would change the length of rows, and so the old ones' values
            return self, np.arange(self.width)
        old, new = self._index.slots(), self.fit(self.settings, blocks)._index.slots()
        index = SlotIndex(_recipe(self.settings).space, [old, new])
        return type(self)(self.settings, index, None), index.columns(old)

    def restricted(self, is_kept: Array) -> Self:
        index = SlotIndex(_recipe(self.settings).space, [self._index.slots()[is_kept]])
        return type(self)(self.settings, index, None if self._idf is None else self._idf[is_kept])

    def transform(self, tokens: SparseRows) -> SparseRows:
        rows = self._index.renumber(tokens)
        if self._idf is not None:
            _weigh(*rows.arrays, self._idf)
        return rows

    def encode(self, texts: Sequence[str]) -> SparseRows:
        codes, lengths = joined_code_points(texts)
        indptr, columns, data = _encode(codes, lengths, CHARACTERS.entries, *self._tables)
        if len(indptr) <= len(texts):
            indptr, columns, data = _encode(codes, lengths, CHARACTERS.covering(codes), *self._tables)
        return SparseRows(indptr, columns, data, self.width)

    def locate(self, text: str) -> Iterator[Occurrence]:
        return self._locate(text, np.ones(self.width, bool))

    def _locate(self, text: str, wanted: Array) -> Iterator[Occurrence]:
        located = hashing.Located(text, _recipe(self.settings))
        columns = self._index.columns(located.slots)
        known = np.flatnonzero(columns >= 0)
        return (
            Occurrence(int(columns[at]), *located.describe(at))
            for at in known[wanted[columns[known]]].tolist()
        )

    def names(self, columns: Array, examples: Iterable[Sequence[str]]) -> dict[int, str]:
        """A slot goes by the first n-gram that falls into it."""
        names, nameless = {}, np.zeros(self.width, bool)
        nameless[columns] = True
        for texts in examples:
            rows = self.encode(texts)
            hits = np.flatnonzero(nameless[rows.indices])
            firsts = hits[np.unique(rows.indices[hits], return_index=True)[1]]
            for row in np.unique(np.searchsorted(rows.indptr, firsts, "right") - 1):
                for column, name, _, _ in self._locate(texts[row], nameless):
                    names[column], nameless[column] = name, False
            if not nameless.any():
                break
        return {column: names.get(column, f"‹column {column}›") for column in columns.tolist()}

    def arrays(self) -> dict[str, Array]:
        weighting = {} if self._idf is None else pack_repeating("idf", self._idf)
        return {
            "hash": pack_text(hashing.HASH_NAME),
            "slot_gaps": pack_rising(self._index.slots()),
            **weighting,
        }

    @classmethod
    def restore(cls, settings: Hashed | Ngrams, arrays: Mapping[str, Array]) -> Self:
        recipe = _recipe(settings)
        slots = arrays["slots"] if "slots" in arrays else unpack_rising(arrays["slot_gaps"], recipe.space)
        slots, idf = (
            slots.astype(np.int32),
            None if isinstance(settings, Hashed) else unpack_repeating(arrays, "idf"),
        )
        # Kernels check no bounds, so nothing from a file reaches them unchecked.
        if unpack_text(arrays["hash"]) != hashing.HASH_NAME or not recipe.is_sound():
            raise ValueError("hash")
        if (
            slots.ndim != 1
            or ((slots < 0) | (slots >= recipe.space)).any()
            or (slots[1:] <= slots[:-1]).any()
        ):
            raise ValueError("slots")
        if idf is not None and not (idf.shape == slots.shape and (idf > 0).all()):
            raise ValueError("idf")
        return cls(settings, SlotIndex(recipe.space, [slots]), idf)
