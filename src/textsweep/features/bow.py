"""Counts of stems and of pairs of stems, from a vocabulary."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, count, repeat
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textsweep.compute.sparse import Array, SparseRows, offsets
from textsweep.features.encoder import Occurrence, pack_text, unpack_text
from textsweep.features.tally import Tally
from textsweep.settings.features import Bow


def _pair(first: Array, second: Array) -> Array:
    return first << 32 | second


def _stems(tokens: Array) -> tuple[list[str], Array, Array]:
    """The distinct stems of a block; and for each stem in turn, which of those it is, and its row."""
    rows = pc.split_pattern(pa.array([line or None for line in tokens], pa.string()), " ")
    stems = rows.flatten().dictionary_encode()
    return stems.dictionary.to_pylist(), stems.indices.to_numpy(), rows.value_parent_indices().to_numpy()


class Encoder:
    """Tokens are an array with one string per text: its stems, with spaces between them."""

    def __init__(self, settings: Bow, vocabulary: list[str], bigrams: list[str]) -> None:
        self.settings, self.vocabulary, self.bigrams = settings, vocabulary, bigrams
        self.words, self.width = len(vocabulary), len(vocabulary) + len(bigrams)
        # Each stem that counts, alone or in a pair, gets a number. The number after the last is for all others.
        halves = " ".join(bigrams).split()
        self._numbers = {stem: at for at, stem in enumerate(dict.fromkeys(vocabulary + halves))}
        numbers = self._number(halves)
        keys = _pair(numbers[::2], numbers[1::2])
        self._pair_columns = np.append(np.argsort(keys) + self.words, -1)
        self._pair_keys = np.append(np.sort(keys), np.iinfo(np.int64).max)

    @staticmethod
    def tokenize(settings: Bow, texts: Sequence[str]) -> Array:
        if not any(texts):  # which spares the import of spaCy
            return np.array(texts, object)
        from textsweep.features.stems import stems_for

        return np.array(stems_for(settings.language).lines(texts), object)

    @classmethod
    def fit(cls, settings: Bow, blocks: Iterable[Array]) -> Self:
        numbers, words, pairs = defaultdict[str, int](count().__next__), Tally(), Tally()
        for block in blocks:
            stems, codes, row = _stems(block)
            words.add(own := np.fromiter(map(numbers.__getitem__, stems), np.int64, len(stems))[codes])
            if settings.bigrams:
                pairs.add(_pair(own[:-1], own[1:])[row[:-1] == row[1:]])
        names = list(numbers)
        vocabulary = [
            (-seen, names[at]) for at, seen in words.between(settings.min_count, settings.max_count)
        ]
        bigrams = [
            (-seen, f"{names[key >> 32]} {names[key & 0xFFFFFFFF]}")
            for key, seen in pairs.between(settings.bigram_min_count, None)
        ]
        return cls(settings, *([name for _, name in sorted(ranked)] for ranked in (vocabulary, bigrams)))

    def extended(self, blocks: Iterable[Array]) -> tuple[Self, Array]:
        return self, np.arange(self.width)

    def restricted(self, is_kept: Array) -> Self:
        words, pairs = is_kept[: self.words], is_kept[self.words :]
        return type(self)(
            self.settings, list(compress(self.vocabulary, words)), list(compress(self.bigrams, pairs))
        )

    def _number(self, stems: list[str]) -> Array:
        return np.fromiter(map(self._numbers.get, stems, repeat(len(self._numbers))), np.int64, len(stems))

    def _columns(self, numbers: Array) -> tuple[Array, Array]:
        """Of each stem, and of each stem with the next; -1 where there is none."""
        # Sorted, they are found sooner.
        keys, key_of = np.unique(_pair(numbers[:-1], numbers[1:]), return_inverse=True)
        places = np.searchsorted(self._pair_keys, keys)
        pairs = np.where(self._pair_keys[places] == keys, self._pair_columns[places], -1)
        return np.where(numbers < self.words, numbers, -1), pairs[key_of]

    def transform(self, tokens: Array) -> SparseRows:
        stems, codes, row = _stems(tokens)
        words, pairs = self._columns(self._number(stems)[codes])
        pairs[row[:-1] != row[1:]] = -1
        columns, rows = np.concatenate([words, pairs]), np.concatenate([row, row[1:]])
        cells, counts = np.unique((rows << 32 | columns)[columns >= 0], return_counts=True)
        indptr = offsets(np.bincount(cells >> 32, minlength=len(tokens)))
        return SparseRows(indptr, cells.astype(np.int32), counts.astype(np.float32), self.width)

    def _name(self, column: int) -> str:
        return self.vocabulary[column] if column < self.words else self.bigrams[column - self.words]

    def encode(self, texts: Sequence[str]) -> SparseRows:
        return self.transform(self.tokenize(self.settings, texts))

    def locate(self, text: str) -> Iterator[Occurrence]:
        runs = list(re.finditer(r"\S+", text))
        lines = self.tokenize(self.settings, [run.group() for run in runs])
        stems = [(stem, *run.span()) for run, line in zip(runs, lines, strict=True) for stem in line.split()]
        for reach, columns in enumerate(self._columns(self._number([stem for stem, _, _ in stems]))):
            for at, column in enumerate(columns.tolist()):
                if column >= 0:
                    yield Occurrence(column, self._name(column), stems[at][1], stems[at + reach][2])

    def names(self, columns: Array, examples: Iterable[Sequence[str]]) -> dict[int, str]:
        return {column: self._name(column) for column in columns.tolist()}

    def arrays(self) -> dict[str, Array]:
        return {
            "vocabulary": pack_text("\n".join(self.vocabulary)),
            "bigrams": pack_text("\n".join(self.bigrams)),
        }

    @classmethod
    def restore(cls, settings: Bow, arrays: Mapping[str, Array]) -> Self:
        return cls(settings, *(unpack_text(arrays[name]).splitlines() for name in ("vocabulary", "bigrams")))
