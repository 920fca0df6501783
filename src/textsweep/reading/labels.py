"""From a row's label cells to its labels: one, several, or none."""

import ast
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from textsweep import limits
from textsweep.compute.sparse import Array
from textsweep.errors import InputError, listing
from textsweep.reading.classes import clean_label, label_key
from textsweep.reading.columns import Table
from textsweep.settings.data import Columns

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ITEM = re.compile(rf"{_QUOTED}|-?\d+(?:\.\d*)?(?=[\s,\]])")
_LIST = re.compile(rf"\[\s*(?:(?:{_ITEM.pattern})[\s,]*)*\]")  # as JSON, Python or NumPy prints one
_FLAGS = {"1": True, "true": True, "yes": True, "x": True, "0": False, "false": False, "no": False, "": None}
_SEPARATORS = ",;|#+/& "


class LabelSet(NamedTuple):
    labels: tuple[str, ...]
    is_complete: bool = False  # it says of every label whether it applies, as columns of 0 and 1 do


def read_labels(
    table: Table, cells: list[pa.StringArray], columns: Columns
) -> tuple[Array, list[LabelSet | None]]:
    """For each row an index into the distinct label sets, and those sets. None stands for a missing cell."""
    if len(cells) > 1:
        return _from_flags(table, cells, columns.labels)
    encoded = cells[0].dictionary_encode()
    codes = encoded.indices.to_numpy()
    sets = [_parse(cell, columns.label_separator) for cell in encoded.dictionary.to_pylist()]
    for code, own in enumerate(sets):
        if own and max(map(len, own.labels), default=0) > limits.LABEL_CHARS:
            raise InputError(
                f"{table.place(int((codes == code).argmax()))}: a label is longer than the limit of "
                f"{limits.LABEL_CHARS:,} characters. Is {columns.label!r} the column of labels?"
            )
    return codes, sets


def _parse(cell: str, separator: str | None) -> LabelSet | None:
    if not (cell := clean_label(cell)):
        return None
    if separator == "none":
        return LabelSet((cell,))
    items = [cell]
    with suppress(ValueError, TypeError, SyntaxError):
        if cell[0] == "{":  # spaCy's `cats`
            return LabelSet(
                _distinct(name for name, score in json.loads(cell).items() if (score or 0) >= 0.5), True
            )
        if _LIST.fullmatch(cell):
            items = [_unquoted(item) for item in _ITEM.findall(cell)]
    return LabelSet(
        _distinct(label for item in items for label in (item.split(separator) if separator else [item]))
    )


def _unquoted(item: str) -> str:
    return json.loads(item) if item[0] == '"' else ast.literal_eval(item) if item[0] == "'" else item


def _distinct(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({label_key(label): clean_label(label) for label in labels if label.strip()}.values()))


def _from_flags(
    table: Table, cells: list[pa.StringArray], names: list[str]
) -> tuple[Array, list[LabelSet | None]]:
    """An empty cell counts as 0, unless the row has no other kind."""
    flags = np.empty((len(table), len(names)), np.int8)  # 1, 0, or -1 for empty
    for at, (name, column) in enumerate(zip(names, cells, strict=True)):
        encoded = column.dictionary_encode()
        keys, codes = list(map(label_key, encoded.dictionary.to_pylist())), encoded.indices.to_numpy()
        for key in (key for key in keys if key not in _FLAGS):
            place = table.place(int((codes == keys.index(key)).argmax()))
            raise InputError(
                f"{place}: {name!r} holds {key[:60]!r}. Where `label` lists columns, each holds 0 or 1."
            )
        flags[:, at] = np.array([-1 if _FLAGS[key] is None else _FLAGS[key] for key in keys], np.int8)[codes]
    distinct, codes = np.unique(flags, axis=0, return_inverse=True)
    sets = [
        LabelSet(_distinct(np.array(names)[row == 1].tolist()), True) if row.max() >= 0 else None
        for row in distinct
    ]
    return codes.ravel(), sets


def has_several_labels(sets: Iterable[LabelSet], columns: Columns) -> bool:
    """Whether rows have a set of labels each. Lists that never hold two are one class a row."""
    return len(columns.labels) > 1 or any(
        len(own.labels) > 1 or (own.is_complete and not own.labels) for own in sets
    )


def check_not_joined(source: str, columns: Columns, labels: list[str]) -> None:
    """Stops where labels look like several that were joined: their pieces are labels too."""
    known = set(map(label_key, labels))
    for separator in _SEPARATORS if columns.label_separator is None else "":
        split = {
            label: {label_key(piece) for piece in label.split(separator)}
            for label in labels
            if separator in label
        }
        joined = [label for label, pieces in split.items() if len(pieces & known) > 1]
        if len(joined) >= max(len(split) / 5, 2 if separator == " " else 1):
            raise InputError(
                f"{source}: labels such as {listing(joined, 3)} look like several labels joined by {separator!r}. "
                f"If they are, set `label_separator: '{separator}'` (--label-separator '{separator}'). "
                "If each cell is one label, set it to none."
            )
