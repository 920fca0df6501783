"""Checks the texts and labels that Python callers pass, and makes a corpus of them."""

import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from textsweep import limits
from textsweep.errors import InputError
from textsweep.model.corpus import Corpus
from textsweep.reading.classes import Classes, clean_label
from textsweep.reading.identity import Identities
from textsweep.sparse import Array
from textsweep.splitting.dealing import shuffled


def as_texts(texts: Iterable[str | None]) -> list[str]:
    """A missing value, such as pandas makes of an empty cell, is an empty text."""
    if isinstance(texts, str | bytes):
        raise InputError("Expected a list of texts, but got one string. Put it in a list: [text].")
    if getattr(texts, "ndim", 1) != 1 or isinstance(texts, Mapping):
        raise InputError("Expected a list of texts, but got a table. Pass one column of it.")
    if not isinstance(texts, Iterable):
        raise InputError(f"Expected a list of texts, but got {type(texts).__name__}.")
    items: list[Any] = texts.tolist() if hasattr(texts, "tolist") else list(texts)
    if set(map(type, items)) - {str}:
        for at, item in enumerate(items):
            if not isinstance(item, str) and not _is_missing(item):
                raise InputError(f"Text {at} is of type {type(item).__name__}. Make it a string.")
            items[at] = item if isinstance(item, str) else ""
    if max(map(len, items), default=0) > limits.TEXT_CHARS:
        raise InputError(f"A text is longer than the limit of {limits.TEXT_CHARS:,} characters. Shorten it.")
    return [text if text.isascii() else unicodedata.normalize("NFC", text) for text in items]


def as_labels(labels: Iterable[Any]) -> list[str]:
    if isinstance(labels, str):
        raise InputError("Expected a list of labels, but got one string. Put it in a list: [label].")
    names = ["" if _is_missing(label) else clean_label(str(label)) for label in labels]
    if "" in names:
        raise InputError(f"Label {names.index('')} is missing. Leave out the rows without a label.")
    return names


def _is_missing(value: Any) -> bool:
    return value is None or type(value).__name__ == "NAType" or (isinstance(value, float) and value != value)


def in_memory(
    features: dict[str, Any], texts: list[str], labels: Array, classes: Classes, seed: int
) -> tuple[Corpus, Identities]:
    """A shuffled corpus, and the identity of each of its texts."""
    if len(texts) != len(labels) or not texts:
        raise InputError(
            f"There are {len(texts):,} texts and {len(labels):,} labels. Give one label per text."
        )
    identities = Identities.of(texts)
    order = shuffled(identities.text, labels, seed)
    return Corpus.of(features, [texts[at] for at in order], labels[order], classes, seed), identities[order]
