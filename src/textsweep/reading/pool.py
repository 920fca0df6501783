"""All kept rows of a data set, in corpus/: texts on disk, and a few numbers per row for memory."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.files.atomic import read_json
from textsweep.files.folder import Folder
from textsweep.reading.accounting import Accounting
from textsweep.reading.identity import Identities


@dataclass(frozen=True)
class Pool:
    label_sets: list[list[str]]  # the distinct ones, as typed
    task: str  # the name of a module in `textsweep.tasks`
    id_column: str | None  # where the source has one, ids.txt holds a line for each line of texts.txt
    accounting: Accounting
    label_set: Array
    text: Array  # identity
    template: Array  # identity
    source_row: Array
    part: Array  # as the user's files assign it; train where they do not
    line: Array  # its number in texts.txt, from 0
    line_starts: Array  # the first byte of each line of texts.txt, and the file's end
    weight: Array | None = None  # above 0
    order: Array | None = None
    group: Array | None = None  # identity; 0 where the row has none

    @classmethod
    def open(cls, folder: Folder) -> Self:
        header = read_json(folder / "rows.json")
        with np.load(folder / "rows.npz") as arrays:
            return cls(**header | {"accounting": Accounting(**header["accounting"])}, **arrays)

    @property
    def has_several_labels(self) -> bool:
        return self.task == "multi_label"

    @property
    def identities(self) -> Identities:
        return Identities(self.text, self.template)
