"""Tells copies and near copies of a text by a 64-bit hash. Saved models hold these hashes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Self

import numpy as np

from textsweep.compute.parallel import map_ordered, text_blocks
from textsweep.compute.sparse import Array


def hashes(strings: Iterable[str]) -> Array:
    digests = [blake2b(string.encode(errors="replace"), digest_size=8).digest() for string in strings]
    return np.frombuffer(b"".join(digests), ">u8").astype(np.uint64)


@dataclass(frozen=True)
class Identities:
    """Two hashes for each of some texts."""

    text: Array  # equal for copies, which differ at most in letter case and spacing
    template: Array  # equal for near copies, which also differ in numbers, links or punctuation

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        from textsweep.reading.wording import text_hashes  # brings Numba, which `textsweep init` does without

        return cls(*np.hstack([np.empty((2, 0), np.uint64), *map_ordered(text_hashes, text_blocks(texts))]))

    @classmethod
    def concatenate(cls, blocks: list[Identities]) -> Self:
        return cls(
            np.concatenate([own.text for own in blocks]), np.concatenate([own.template for own in blocks])
        )

    def __getitem__(self, rows: Array) -> Identities:
        return Identities(self.text[rows], self.template[rows])


def distinct(*identities: Array) -> Array:
    """Their sorted union. NumPy's own goes through a hash table, which is slower and larger."""
    ordered = np.sort(np.concatenate([np.empty(0, np.uint64), *identities]))
    return ordered[np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)]]


def is_among(identities: Array, known: Array) -> Array:
    """Whether each identity occurs in `known`, which is sorted."""
    if not len(known):
        return np.zeros(len(identities), bool)
    return known.take(np.searchsorted(known, identities), mode="clip") == identities


@dataclass(frozen=True)
class Seen:
    """The sorted identities of the texts that a model has learned, which must never judge it."""

    texts: Array = field(default_factory=distinct)
    templates: Array = field(default_factory=distinct)

    def adding(self, rows: Identities) -> Seen:
        return Seen(distinct(self.texts, rows.text), distinct(self.templates, rows.template))

    def __or__(self, other: Seen) -> Seen:
        return self.adding(Identities(other.texts, other.templates))

    def has_copy(self, rows: Identities) -> Array:
        return is_among(rows.text, self.texts)

    def has_near_copy(self, rows: Identities) -> Array:
        return self.has_copy(rows) | is_among(rows.template, self.templates)
