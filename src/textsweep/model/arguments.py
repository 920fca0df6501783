"""Checks the texts and labels that Python callers pass."""

import unicodedata
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from textsweep import limits
from textsweep.errors import InputError, listing
from textsweep.reading.classes import clean_label
from textsweep.reading.cleaning import clean_text, column_key


def as_texts(texts: Iterable[str | None]) -> list[str]:
    """A missing value, such as pandas makes of an empty cell, is an empty text."""
    items = texts if type(texts) is list else _as_list(texts)
    return [
        own if type(own) is str and own.isascii() and len(own) <= limits.TEXT_CHARS else _as_text(own, at)
        for at, own in enumerate(items)
    ]


def _as_list(texts: Any) -> list[Any]:
    if isinstance(texts, str | bytes):
        raise InputError("Expected a list of texts, but got one string. Put it in a list: [text].")
    if getattr(texts, "ndim", 1) != 1 or isinstance(texts, Mapping):
        raise InputError("Expected a list of texts, but got a table. Pass one column of it.")
    if not isinstance(texts, Iterable):
        raise InputError(f"Expected a list of texts, but got {type(texts).__name__}.")
    return texts.tolist() if hasattr(texts, "tolist") else list(texts)


def _as_text(item: Any, number: int) -> str:
    if not isinstance(item, str):
        if _is_missing(item):
            return ""
        raise InputError(f"Text {number} is of type {type(item).__name__}. Make it a string.")
    if len(item) > limits.TEXT_CHARS:
        raise InputError(f"A text is longer than the limit of {limits.TEXT_CHARS:,} characters. Shorten it.")
    return unicodedata.normalize("NFC", item)


def find_column(frame: Any, name: str) -> Any:
    """The name of a DataFrame's column, which may be spelt as a file's may."""
    alike = [own for own in frame.columns if column_key(str(own)) == column_key(name)]
    found = [own for own in alike if str(own) == name] or alike
    if len(found) > 1:
        raise InputError(f"The DataFrame has {len(found)} columns called {name!r}. Rename all but one.")
    if not found:
        raise InputError(
            f"The DataFrame has no column {name!r}. Found: {listing(frame.columns)}. Rename one."
        )
    return found[0]


def joined_columns(frame: Any, names: list[str]) -> list[str]:
    """Each row's text, as the reader of files makes it."""
    columns = [
        ["" if _is_missing(cell) else clean_text(str(cell)) for cell in frame[find_column(frame, name)]]
        for name in names
    ]
    return [" ".join(filter(None, cells)) for cells in zip(*columns, strict=True)]


def is_label_set(value: Any) -> bool:
    return hasattr(value, "__iter__") and not isinstance(value, (str, bytes))


def as_label_sets(labels: Iterable[Any]) -> list[list[str]]:
    """The labels of each row, which comes as one label or as a list of them."""
    if isinstance(labels, str):
        raise InputError("Expected a list of labels, but got one string. Put it in a list: [label].")
    rows = []
    for at, row in enumerate(labels):
        rows.append(list(map(_as_label, row if is_label_set(row) else [row])))
        if "" in rows[-1]:
            raise InputError(f"Label {at} is missing. Leave out the rows without a label.")
    return rows


def _as_label(value: Any) -> str:
    return "" if _is_missing(value) else clean_label(str(value))


def _is_missing(value: Any) -> bool:
    if isinstance(value, (str, int)):  # most are, and the test for a number is slow
        return False
    return value is None or type(value).__name__ == "NAType" or (isinstance(value, Real) and value != value)
