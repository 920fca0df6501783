"""Writes train, valid and test, and opens them again."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any, Self

import numpy as np

from textsweep.corpus.audit import audit
from textsweep.corpus.dealing import FOLDS, SMALL_VALID, deal, deal_in_order, held_out_folds, shuffled
from textsweep.corpus.pool import UNASSIGNED, Pool, distinct, is_among
from textsweep.corpus.rows import label_key
from textsweep.errors import InputError
from textsweep.parallel import batched
from textsweep.settings.data import PARTS, Split
from textsweep.sparse import Array, offsets
from textsweep.storage import read_json, read_lines, write_json, writing
from textsweep.tables import write_table

_BLOCK_BYTES = 500_000


@dataclass(frozen=True)
class Parts:
    """A data set after its split. Arrays run over train, valid and test, in the order of their files."""

    folder: Path
    classes: list[str]
    block_rows: int
    by: str
    other_by: str | None
    labels: Array  # index into classes
    part: Array  # index into PARTS
    text: Array  # identity
    unit: Array  # rows of one unit are no independent evidence
    fold: Array  # for cross-validation; -1 where a row is never held out
    half: Array  # of train, for out-of-sample predictions on it; else -1
    other: Array  # the part under the other way to split, where a group is named
    other_unit: Array

    @classmethod
    def open(cls, folder: Path) -> Self:
        with np.load(folder / "split.npz") as arrays:
            return cls(folder, **read_json(folder / "split.json"), **arrays)

    def mask(self, *names: str) -> Array:
        return np.isin(self.part, [PARTS.index(name) for name in names])

    @cached_property
    def folds(self) -> list[tuple[Array, Array]]:
        return held_out_folds(self.part, self.fold, self.by == "order")

    def texts(self, *names: str) -> Iterator[str]:
        return (line.partition("\t")[2] for name in names for line in read_lines(self.folder / f"{name}.txt"))

    def texts_at(self, rows: Array) -> list[str]:
        wanted = np.zeros(len(self.part), bool)
        wanted[rows] = True
        names = [PARTS[number] for number in np.unique(self.part[rows])]
        texts = list(compress(self.texts(*names), wanted[self.mask(*names)].tolist()))
        return [texts[at] for at in np.searchsorted(np.flatnonzero(wanted), rows)]

    def blocks(self, *names: str) -> Iterator[list[str]]:
        """Every feature set sees the same blocks, so theirs can be joined one by one."""
        return (block for name in names for block in batched(self.texts(name), self.block_rows))


def write_split(pool_folder: Path, split: Split, seed: int, grouped: bool, seen: Array, folder: Path) -> None:
    """`seen` are the texts that a model has learned already. They, and their groups, judge nothing."""
    pool = Pool.open(pool_folder)
    keys = sorted(set(map(label_key, pool.spellings)), key=_natural)
    number = {key: at for at, key in enumerate(keys)}
    class_of = np.array([number[label_key(spelling)] for spelling in pool.spellings], np.int32)
    labels, unit = class_of[pool.spelling], pool.group if split.by == "group" else pool.text
    shares: Any = np.array([split.train, split.valid, split.test])

    def dealt(rows: Array, shares: Any, seed: int) -> Array:
        if split.by == "order":
            return deal_in_order(pool.order[rows], pool.text[rows], shares)
        return deal(unit[rows], labels[rows], shares, seed)

    part = np.where(pool.part == UNASSIGNED, 0, pool.part).astype(np.int8)
    missing = np.array([0, *(number for number in (1, 2) if number not in part)])
    fresh = ~is_among(unit, distinct(unit[is_among(pool.text, seen)]))
    if (free := (part == 0) & fresh).any():
        part[free] = missing[dealt(free, shares[missing], seed)]
    _check(part, labels, split, bool(fresh.all()))

    fold, half = np.full((2, len(part)), -1, np.int8)
    other, other_unit, other_by = part, unit, None
    if np.count_nonzero(part == 1) < SMALL_VALID and (free := (part < 2) & fresh).any():
        fold[free] = dealt(free, [1] * (FOLDS + (split.by == "order")), seed + 1)
    half[part == 0] = deal(unit[part == 0], labels[part == 0], [1, 1], seed + 2)
    if grouped:
        other_by = "random" if split.by == "group" and len(missing) == len(PARTS) else "group"
        other_unit = pool.group if other_by == "group" else pool.text
        other = deal(other_unit, labels, shares.tolist(), seed) * fresh

    classes = _spell(pool, class_of, part)
    members = [np.flatnonzero(part == k) for k in range(len(PARTS))]
    members = [rows[shuffled(pool.text[rows], labels[rows], seed)] for rows in members]
    _write_texts(pool_folder / "texts.txt", pool.size, members, classes, labels, folder)
    order = np.concatenate(members)
    arrays: dict[str, Array] = {"labels": labels, "part": part, "unit": unit, "fold": fold, "half": half}
    arrays |= {"other": other, "other_unit": other_unit, "text": pool.text}
    with writing(folder / "split.npz", "wb") as file:
        np.savez(file, allow_pickle=False, **{name: values[order] for name, values in arrays.items()})
    block_rows = int(np.clip(_BLOCK_BYTES / pool.size[part == 0].mean(), 1, 8192))
    write_json(
        folder / "split.json",
        {"classes": classes, "block_rows": block_rows, "by": split.by, "other_by": other_by},
    )
    found = audit(pool, classes, labels, part, grouped, seen)
    write_json(folder / "audit.json", found)
    counts = ([label, *counts.values(), sum(counts.values())] for label, counts in found["counts"].items())
    write_table(folder / "counts.tsv", ["label", *PARTS, "total"], counts)


def _natural(key: str) -> tuple[float, str]:
    """Numbers in the order of their values, before words."""
    return float(key) if re.fullmatch(r"-?\d{1,15}(\.\d+)?", key) else np.inf, key


def _check(part: Array, labels: Array, split: Split, all_fresh: bool) -> None:
    if len(np.unique(part)) < len(PARTS):
        units = "groups" if split.by == "group" else "distinct texts"
        units += "" if all_fresh else " that the `start_from` model has not seen"
        raise InputError(
            f"there are too few {units} to fill train, valid and test. Add rows, or change `split`."
        )
    if len(np.unique(labels[part == 0])) < 2:
        raise InputError(
            "train has one class only, which leaves nothing to learn. Add rows, or change `split`."
        )


def _spell(pool: Pool, class_of: Array, part: Array) -> list[str]:
    """Each class goes by its commonest spelling in train."""
    counts = [np.bincount(pool.spelling[part == k], minlength=len(class_of)) for k in range(len(PARTS))]
    votes = np.zeros(len(class_of))
    for count in counts:  # a later part has a say only on classes that the earlier ones lack
        votes = np.where(np.bincount(class_of, votes)[class_of], votes, count)
    ranked = sorted(range(len(class_of)), key=lambda at: (votes[at], pool.spellings[at]))
    return [name for _, name in sorted({class_of[at]: pool.spellings[at] for at in ranked}.items())]


def _write_texts(
    texts: Path, sizes: Array, rows: list[Array], classes: list[str], labels: Array, folder: Path
) -> None:
    # A label that could not stand in such a line as it is, stands there as a JSON string.
    plain = (
        name if len(name.splitlines()) == 1 and not re.search('^"|\t', name) else json.dumps(name)
        for name in classes
    )
    prefixes, starts = [f"{name}\t".encode() for name in plain], offsets(sizes)
    with texts.open("rb") as source:
        for name, chosen in zip(PARTS, rows, strict=True):
            with writing(folder / f"{name}.txt", "wb") as file:
                for some in np.array_split(chosen, len(chosen) // 10_000 + 1):
                    places = zip(
                        labels[some].tolist(), sizes[some].tolist(), starts[some].tolist(), strict=True
                    )
                    file.writelines(
                        prefixes[label] + os.pread(source.fileno(), size, at) for label, size, at in places
                    )
