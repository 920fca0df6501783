"""Writes a data set's train, valid and test into split/, and opens them again."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Self

import numpy as np

from textsweep.errors import InputError
from textsweep.parallel import batched
from textsweep.reading.classes import Classes
from textsweep.reading.identity import Identities, Seen
from textsweep.reading.pool import Pool
from textsweep.settings.data import PARTS, Part, Split, SplitBy
from textsweep.sparse import Array
from textsweep.splitting.assignment import Assignment, Dealer, Fold, assign, held_out_folds
from textsweep.splitting.audit import Audit, audit
from textsweep.splitting.dealing import shuffled
from textsweep.storage import read_json, read_lines, write_arrays, write_json, write_lines, writing
from textsweep.tables import write_table

_BLOCK_BYTES = 500_000
_MOST_BLOCK_ROWS = 8192


@dataclass(frozen=True)
class Parts:
    """A data set after its split. Arrays run over train, valid and test, in the order of their files."""

    folder: Path
    classes: Classes
    block_rows: int
    by: SplitBy
    other_by: SplitBy | None  # where a group is named, the way to split that was not taken
    id_column: str | None
    labels: Array  # index into classes
    part: Array
    text: Array  # identity
    template: Array  # identity
    source_row: Array  # its number in the user's source, from 1
    unit: Array  # rows of one unit are no independent evidence
    fold: Array
    other_part: Array  # under `other_by`
    other_unit: Array

    @classmethod
    def open(cls, folder: Path) -> Self:
        header = read_json(folder / "split.json")
        with np.load(folder / "split.npz") as arrays:
            return cls(folder, **header | {"classes": Classes(header["classes"])}, **arrays)

    @property
    def identities(self) -> Identities:
        return Identities(self.text, self.template)

    def mask(self, *names: str) -> Array:
        return np.isin(self.part, [PARTS.index(name) for name in names])

    @cached_property
    def folds(self) -> list[Fold]:
        return held_out_folds(self.part, self.fold, self.by)

    def texts(self, *names: str) -> Iterator[str]:
        return (line.partition("\t")[2] for name in names for line in read_lines(self.folder / f"{name}.txt"))

    def texts_at(self, rows: Array) -> list[str]:
        """The texts of the rows with these numbers, in their order."""
        wanted = np.zeros(len(self.part), bool)
        wanted[rows] = True
        names = [PARTS[number] for number in np.unique(self.part[rows])]
        texts = list(compress(self.texts(*names), wanted[self.mask(*names)].tolist()))
        return [texts[at] for at in np.searchsorted(np.flatnonzero(wanted), rows)]

    def keys_at(self, rows: Array) -> dict[str, list[int] | list[str]]:
        """The columns that join these rows to the user's source."""
        keys: dict[str, list[int] | list[str]] = {"row": self.source_row[rows].tolist()}
        if self.id_column:
            ids = list(read_lines(self.folder / "ids.txt"))
            keys[self.id_column] = [ids[at] for at in rows.tolist()]
        return keys

    def blocks(self, *names: str) -> Iterator[list[str]]:
        """Every feature set sees the same blocks, so theirs can be joined one by one."""
        return (block for name in names for block in batched(self.texts(name), self.block_rows))


def write_split(pool_folder: Path, split: Split, seed: int, seen: Seen, folder: Path) -> None:
    """`seen` are the texts that a `start_from` model has learned. They, and their groups, judge nothing."""
    pool = Pool.open(pool_folder)
    if pool.has_several_labels:
        raise InputError("rows have several labels, and textsweep learns one label a row. Keep one.")
    classes = _name_classes(pool, pool.part)
    labels = np.array([classes.find(own[0]) if own else -1 for own in pool.label_sets], np.int32)[
        pool.label_set
    ]
    dealer = Dealer(split.by or "random", seed, labels, pool.identities, pool.group, pool.order)
    shares = dict(zip(Part, (split.train, split.valid, split.test), strict=True))

    chosen = assign(dealer, pool.part, shares, seen)
    other_by, other = _other_split(dealer, chosen, pool.part, shares)
    classes = _name_classes(pool, chosen.part)
    rows_by_part = [_shuffle(dealer, np.flatnonzero(chosen.part == own)) for own in Part]
    order = np.concatenate(rows_by_part)

    _write_texts(pool_folder / "texts.txt", pool, rows_by_part, classes, labels, folder)
    ids = list(read_lines(pool_folder / "ids.txt"))
    write_lines(folder / "ids.txt", (ids[at] for at in pool.line[order].tolist()) if ids else ())
    per_row = {
        "labels": labels,
        "part": chosen.part,
        "text": pool.identities.text,
        "template": pool.identities.template,
        "source_row": pool.source_row,
        "unit": chosen.unit,
        "fold": chosen.fold,
        "other_part": other.part,
        "other_unit": other.unit,
    }
    write_arrays(folder / "split.npz", {name: values[order] for name, values in per_row.items()})
    block_rows = int(
        np.clip(
            _BLOCK_BYTES / np.diff(pool.line_starts)[pool.line[chosen.part == Part.TRAIN]].mean(),
            1,
            _MOST_BLOCK_ROWS,
        )
    )
    header = {"classes": classes, "block_rows": block_rows, "by": dealer.by, "other_by": other_by}
    write_json(folder / "split.json", header | {"id_column": pool.id_column})
    _write_audit(audit(dealer, classes, chosen.part, seen), folder)


def _other_split(
    dealer: Dealer, chosen: Assignment, given: Array, shares: dict[Part, float]
) -> tuple[SplitBy | None, Assignment]:
    """Where a group is named, a second split shows what the group is worth: at random if test is by group, and
    otherwise by group."""
    if dealer.groups is None:
        return None, chosen
    test_is_by_group = dealer.by == "group" and bool((given == Part.TRAIN).all())
    other = replace(dealer, by="random" if test_is_by_group else "group")
    every_row = np.ones(len(given), bool)
    units = other.units(every_row)
    part = np.where(chosen.may_judge, other.parts(every_row, units, list(shares.values())), Part.TRAIN)
    return other.by, chosen._replace(part=part.astype(np.int8), unit=units)


def _name_classes(pool: Pool, part: Array) -> Classes:
    """Each class goes by its commonest spelling in train. One that train lacks goes by valid, or else by test."""
    counts = defaultdict[str, Array](lambda: np.zeros(len(Part), int))
    by_set = np.stack(
        [np.bincount(pool.label_set[part == own], minlength=len(pool.label_sets)) for own in Part], 1
    )
    for labels, rows in zip(pool.label_sets, by_set, strict=True):
        for label in labels:
            counts[label] += rows
    votes = {
        label: (train, valid * (not train), test * (not train + valid))
        for label, (train, valid, test) in counts.items()
    }
    return Classes.from_votes(votes)


def _shuffle(dealer: Dealer, rows: Array) -> Array:
    return rows[shuffled(dealer.identities.text[rows], dealer.labels[rows], dealer.seed)]


def _write_texts(
    texts: Path, pool: Pool, rows_by_part: list[Array], classes: Classes, labels: Array, folder: Path
) -> None:
    """Copies each row's line of `texts` to its part's file, behind its label."""
    prefixes = [f"{_on_one_line(name)}\t".encode() for name in classes]
    starts, sizes = pool.line_starts[pool.line], np.diff(pool.line_starts)[pool.line]
    with texts.open("rb") as source:
        for name, rows in zip(PARTS, rows_by_part, strict=True):
            with writing(folder / f"{name}.txt", "wb") as file:
                for some in np.array_split(rows, len(rows) // 10_000 + 1):
                    places = zip(
                        labels[some].tolist(), sizes[some].tolist(), starts[some].tolist(), strict=True
                    )
                    file.writelines(
                        prefixes[label] + os.pread(source.fileno(), size, at) for label, size, at in places
                    )


def _on_one_line(label: str) -> str:
    """A label that could not stand before a tab as it is, stands there as a JSON string."""
    return label if len(label.splitlines()) == 1 and not re.search('^"|\t', label) else json.dumps(label)


def _write_audit(found: Audit, folder: Path) -> None:
    write_json(folder / "audit.json", asdict(found))
    counts = ([label, *counts.values(), sum(counts.values())] for label, counts in found.counts.items())
    write_table(folder / "counts.tsv", ["label", *PARTS, "total"], counts)
