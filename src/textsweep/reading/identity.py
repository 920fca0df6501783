"""Tells copies and near copies of a text by a 64-bit hash. Saved models hold these hashes."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Self

import numpy as np

from textsweep.compute.sparse import Array

_LINK = re.compile(r"(?:https?://|ftp://|www\.)\S*|(?<!\S)[^\s@]+@\S+")


class _Wording(dict[int, int | None]):
    """A table for `str.translate` that keeps letters, their marks and emoji, and drops all else."""

    def __missing__(self, code: int) -> int | None:
        category = unicodedata.category(chr(code))
        self[code] = code if category[0] in "LM" or category == "So" else None
        return self[code]


_WORDING = _Wording()


def hashes(strings: Iterable[str]) -> Array:
    digests = [blake2b(string.encode(errors="replace"), digest_size=8).digest() for string in strings]
    return np.frombuffer(b"".join(digests), ">u8").astype(np.uint64)


def _template(folded: str) -> str:
    """A text without its links, numbers, punctuation and spacing. One that has nothing else is its own template."""
    has_link = "://" in folded or "www." in folded or "@" in folded
    return (_LINK.sub("", folded) if has_link else folded).translate(_WORDING) or folded


@dataclass(frozen=True)
class Identities:
    """Two hashes for each of some texts."""

    text: Array  # equal for copies, which differ at most in letter case and spacing
    template: Array  # equal for near copies, which also differ in numbers, links or punctuation

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        folded = [" ".join(text.casefold().split()) for text in texts]
        return cls(hashes(folded), hashes(map(_template, folded)))

    @classmethod
    def concatenate(cls, blocks: list["Identities"]) -> Self:
        return cls(
            np.concatenate([own.text for own in blocks]), np.concatenate([own.template for own in blocks])
        )

    def __getitem__(self, rows: Array) -> "Identities":
        return Identities(self.text[rows], self.template[rows])


def distinct(*identities: Array) -> Array:
    """Their sorted union. NumPy's own goes through a hash table, which is slower and larger."""
    ordered = np.sort(np.concatenate([np.empty(0, np.uint64), *identities]))
    return ordered[np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)]]


def is_among(identities: Array, known: Array) -> Array:
    """Whether each identity occurs in `known`, which is sorted."""
    return np.searchsorted(known, identities, "right") > np.searchsorted(known, identities)


@dataclass(frozen=True)
class Seen:
    """The sorted identities of the texts that a model has learned, which must never judge it."""

    texts: Array = field(default_factory=distinct)
    templates: Array = field(default_factory=distinct)

    def adding(self, rows: Identities) -> "Seen":
        return Seen(distinct(self.texts, rows.text), distinct(self.templates, rows.template))

    def __or__(self, other: "Seen") -> "Seen":
        return self.adding(Identities(other.texts, other.templates))

    def has_copy(self, rows: Identities) -> Array:
        return is_among(rows.text, self.texts)

    def has_near_copy(self, rows: Identities) -> Array:
        return self.has_copy(rows) | is_among(rows.template, self.templates)
