"""A data set after its split, as it lies in split/."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import batched, compress
from typing import Any, Self

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.files.atomic import read_json, read_lines, write_arrays, write_json
from textsweep.files.folder import Folder
from textsweep.reading.classes import Classes
from textsweep.reading.identity import Identities
from textsweep.reading.targets import Targets, shortlist_length
from textsweep.settings.data import PARTS, SplitBy
from textsweep.splitting.assignment import Fold, held_out_folds, held_out_rows

_TRAIN_SAMPLE = 20_000


@dataclass(frozen=True)
class SplitFolder:
    """Arrays run over train, valid and test, in the order of their files."""

    folder: Folder
    task: str
    targets: Targets
    block_rows: int
    by: SplitBy
    other_by: SplitBy | None  # where a group is named, the way to split that was not taken
    id_column: str | None
    none_label: str | None  # one of the classes, whether or not a row has it
    part: Array
    text: Array  # identity
    template: Array  # identity
    source_row: Array  # its number in the user's source, from 1
    unit: Array  # rows of one unit are no independent evidence
    fold: Array
    other_part: Array  # under `other_by`
    other_unit: Array
    weight: Array | None = None

    @classmethod
    def open(cls, folder: Folder) -> Self:
        header = read_json(folder / "split.json")
        with np.load(folder / "split.npz") as file:
            arrays = dict(file)
        targets = Targets(Classes(header.pop("classes")), arrays.pop("label_starts"), arrays.pop("labels"))
        return cls(folder, targets=targets, **header, **arrays)

    def save(self) -> None:
        header = {
            name: getattr(self, name)
            for name in ("task", "block_rows", "by", "other_by", "id_column", "none_label")
        }
        write_json(self.folder / "split.json", header | {"classes": self.targets.classes})
        arrays = {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        write_arrays(
            self.folder / "split.npz",
            arrays | {"label_starts": self.targets.indptr, "labels": self.targets.indices},
        )

    @property
    def identities(self) -> Identities:
        return Identities(self.text, self.template)

    def mask(self, *names: str) -> Array:
        return np.isin(self.part, [PARTS.index(name) for name in names])

    @cached_property
    def reported(self) -> dict[str, Array]:
        """The rows that each part's figures are measured on. With many classes, a sample stands in for train."""
        masks = {name: self.mask(name) for name in PARTS}
        if self.shortlist:
            masks["train"][_TRAIN_SAMPLE:] = False
        return masks

    @cached_property
    def shortlist(self) -> int | None:
        return shortlist_length(self.targets[self.mask("train", "valid")])

    @cached_property
    def folds(self) -> list[Fold]:
        return held_out_folds(self.part, self.fold, self.by)

    @property
    def held_out_units(self) -> Array:
        return self.unit[held_out_rows(self.folds)]

    def texts(self, *names: str) -> Iterator[str]:
        return (line.partition("\t")[2] for name in names for line in read_lines(self.folder / f"{name}.txt"))

    def texts_at(self, rows: Array) -> Iterator[str]:
        """The texts of the rows with these numbers, in their order. Rows in rising order stream from the disk."""
        wanted = np.zeros(len(self.part), bool)
        wanted[rows] = True
        names = [PARTS[number] for number in np.unique(self.part[rows])]
        texts = compress(self.texts(*names), wanted[self.mask(*names)].tolist())
        if (np.diff(rows) > 0).all():
            return texts
        return map(list(texts).__getitem__, np.searchsorted(np.flatnonzero(wanted), rows))

    def keys_at(self, rows: Array) -> dict[str, list[Any]]:
        """The columns that join these rows to the user's source."""
        keys = {"row": self.source_row[rows].tolist()}
        if self.id_column:
            ids = list(read_lines(self.folder / "ids.txt"))
            keys[self.id_column] = [ids[at] for at in rows.tolist()]
        return keys

    def blocks(self, *names: str) -> Iterator[list[str]]:
        """Every feature set sees the same blocks, so theirs can be joined one by one."""
        return (list(block) for name in names for block in batched(self.texts(name), self.block_rows))
