"""From a source's columns to labelled rows, of which every one is accounted for."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textsweep import limits
from textsweep.compute.sparse import Array
from textsweep.errors import InputError, listing
from textsweep.reading.accounting import Accounting
from textsweep.reading.classes import label_key
from textsweep.reading.cleaning import clean_text, too_long
from textsweep.reading.columns import Table, Wanted
from textsweep.reading.labels import LabelSet, read_labels
from textsweep.reading.new_rows import NewRows
from textsweep.reading.sources import read_source
from textsweep.reading.weights import read_weights
from textsweep.settings.data import PARTS, Columns, Part, Source

_keep_key = lru_cache(20_000)(label_key)  # the values of a `keep` column recur in every block


@dataclass(frozen=True)
class Batch:
    """Rows that have a text and a label cell."""

    texts: pa.StringArray  # clean
    label_sets: list[LabelSet]  # the distinct ones
    label_set: Array  # each row's index into those
    numbers: Array  # each row's number in its source, from 1
    extras: dict[str, pa.StringArray]  # the group, order and id columns, by name
    weights: Array | None
    place: Callable[[int], str]
    part: Part | None


def clean_column(cells: pa.StringArray) -> pa.StringArray:
    """`clean_text` for a column. Most cells are plain ASCII with no space round them, and need nothing."""
    _, offsets, data = cells.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
    codes = np.frombuffer(data or b"", np.int8, bounds[-1])  # signed, so that all but ASCII is negative
    if bounds[0] == bounds[-1]:
        return cells
    is_dirty = (codes.take(bounds[:-1], mode="clip") == ord(" ")) | (codes[bounds[1:] - 1] == ord(" "))
    odd_bytes = bounds[0] + np.flatnonzero(codes[bounds[0] :] < ord(" "))
    is_dirty |= np.diff(np.searchsorted(odd_bytes, bounds)) > 0
    cleaned = pa.array(list(map(clean_text, cells.filter(is_dirty).to_pylist())), pa.string())
    return pc.replace_with_mask(cells, is_dirty, cleaned) if len(cleaned) else cells


def joined_texts(table: Table, count: int) -> pa.StringArray:
    """The table's first `count` columns as one clean text a row."""
    texts, *others = map(clean_column, table.columns[:count])
    for other in others:
        texts = pc.ascii_trim(pc.binary_join_element_wise(texts, other, " "), " ")
    if (
        texts.nbytes > limits.TEXT_CHARS
        and (lengths := pc.utf8_length(texts).to_numpy()).max() > limits.TEXT_CHARS
    ):
        raise too_long(table.place(int(lengths.argmax())))
    return texts


def labelled_batches(
    source: Source,
    columns: Columns,
    accounting: Accounting,
    unlabelled: Callable[[NewRows], object] | None = None,
) -> Iterator[Batch]:
    """Adds the source's counts to `accounting` at its end, and hands `unlabelled` the texts that have no label."""
    extras = list(filter(None, [columns.group, columns.order, columns.weight]))
    wanted = Wanted(
        columns.text, columns.labels, [*columns.keep, *extras], [columns.id] if columns.id else []
    )
    sieve, labelled_by_part = _Sieve(source.name, columns, wanted.names, unlabelled), Counter[Part | None]()
    for table in read_source(source, wanted):
        batch = sieve.sift(table, [*extras, *wanted.optional])
        labelled_by_part[table.part] += len(batch.texts)
        if len(batch.texts):
            yield batch
    counts = sieve.counts
    counts.skipped = dict(+wanted.skipped)
    accounting.add(counts)
    if not counts.kept:
        raise InputError(f"{source.name}: no row is left ({counts}). {sieve.advice()}")
    for part in (
        part for part, rows in labelled_by_part.items() if part is not None and not rows and not columns.keep
    ):
        raise InputError(
            f"{source.name}: no row of its {PARTS[part]} part has a label and a text. "
            "Name the parts to use, as in path: {train: ..., test: ...}."
        )


@dataclass
class _Sieve:
    source: str
    columns: Columns
    names: list[str]  # of a table's columns
    unlabelled: Callable[[NewRows], object] | None
    counts: Accounting = field(default_factory=Accounting)
    passed_over: dict[str, None] = field(default_factory=dict)  # some values that `keep` refused

    def sift(self, table: Table, extras: list[str]) -> Batch:
        texts_end, counts = len(self.columns.text), self.counts
        numbers = np.arange(counts.read + 1, counts.read + 1 + len(table))
        counts.read += len(table)

        is_kept = self._passes_keep(table)
        table, numbers = table.filter(is_kept), numbers[is_kept]
        codes, sets = read_labels(
            table, table.columns[texts_end : texts_end + len(self.columns.labels)], self.columns
        )
        has_label = np.array([own is not None for own in sets], bool)[codes]
        texts = joined_texts(table, texts_end)
        has_text = pc.binary_length(texts).to_numpy() > 0
        is_whole = has_label & has_text
        is_bare = has_text & np.array([not (own and own.labels) for own in sets], bool)[codes]
        if self.unlabelled and is_bare.any():
            ids = (
                clean_column(self._column(table, self.columns.id).filter(is_bare))
                if self.columns.id
                else None
            )
            found = texts.filter(is_bare).to_pylist()
            self.unlabelled(
                NewRows(self.source, numbers[is_bare].tolist(), ids.to_pylist() if ids else [], found)
            )

        counts.filtered_out += len(is_kept) - len(table)
        counts.without_label += len(table) - int(np.count_nonzero(has_label))
        counts.without_text += int(np.count_nonzero(has_label) - np.count_nonzero(is_whole))
        weights = None
        if name := self.columns.weight:
            weights = read_weights(Table([self._column(table, name)], table.place).filter(is_whole), name)
            counts.filtered_out += int(np.count_nonzero(weights == 0))
            is_whole[is_whole], weights = weights > 0, weights[weights > 0]
        counts.kept += int(np.count_nonzero(is_whole))

        codes = codes[is_whole]
        is_used = np.bincount(codes, minlength=len(sets)) > 0
        whole = Table([texts, *(self._column(table, name) for name in extras)], table.place).filter(is_whole)
        return Batch(
            texts=whole.columns[0],
            label_sets=[own for own, used in zip(sets, is_used, strict=True) if used and own is not None],
            label_set=(np.cumsum(is_used, dtype=np.int32) - 1)[codes],
            numbers=numbers[is_whole],
            extras=dict(zip(extras, whole.columns[1:], strict=True)),
            weights=weights,
            place=whole.place,
            part=table.part,
        )

    def _column(self, table: Table, name: str) -> pa.StringArray:
        return table.columns[self.names.index(name, len(self.columns.text))]

    def _passes_keep(self, table: Table) -> Array:
        passes = np.ones(len(table), bool)
        for name, values in self.columns.keep.items():
            encoded, allowed = self._column(table, name).dictionary_encode(), set(map(label_key, values))
            found = {value: _keep_key(value) in allowed for value in encoded.dictionary.to_pylist()}
            passes &= np.array(list(found.values()), bool)[encoded.indices.to_numpy()]
            if not self.passed_over:
                self.passed_over = dict.fromkeys(
                    value for value, is_allowed in found.items() if not is_allowed
                )
        return passes

    def advice(self) -> str:
        if self.counts.filtered_out == self.counts.read > 0 and not self.passed_over:
            return "Every weight is 0. Check `weight`."
        if self.counts.filtered_out == self.counts.read > 0:
            return f"`keep` allows none of its values, such as {listing(self.passed_over, 10)}."
        if self.counts.without_label and not self.counts.without_text:
            return "No row has a label. Check `label`, or if the file is to be labelled, name it under `predict`."
        return "Check `text` and `label`."
