"""Counts the labels of a data set as its rows go by, and refuses those that leave nothing to learn."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from textsweep import limits
from textsweep.compute.sparse import Array
from textsweep.errors import InputError, listing
from textsweep.reading.classes import label_key
from textsweep.reading.labels import LabelSet, check_not_joined, has_several_labels
from textsweep.reading.rows import Batch
from textsweep.settings.data import Columns


@dataclass
class Census:
    source: str  # for messages
    columns: Columns
    label_sets: dict[LabelSet, int] = field(default_factory=dict)  # numbered as they turn up
    spellings: Counter[str] = field(default_factory=Counter)  # the rows of each label as typed
    rows: int = 0

    def add(self, batch: Batch) -> Array:
        """Returns the number of each row's label set."""
        for own, count in zip(batch.label_sets, np.bincount(batch.label_set).tolist(), strict=True):
            self.spellings.update(dict.fromkeys(own.labels, count))
        self.rows += len(batch.texts)
        if len(self.spellings) > limits.CLASSES:
            self._check_limit()
        numbers = [self.label_sets.setdefault(own, len(self.label_sets)) for own in batch.label_sets]
        return np.array(numbers, np.int32)[batch.label_set]

    @property
    def has_several_labels(self) -> bool:
        return has_several_labels(self.label_sets, self.columns)

    @property
    def _class_count(self) -> int:
        return len(set(map(label_key, self.spellings)))

    def _check_limit(self) -> None:
        if self._class_count > limits.CLASSES:
            check_not_joined(self.source, self.columns, list(self.spellings))
            raise InputError(
                f"{self.source}: {self.columns.label!r} has more than the limit of {limits.CLASSES:,} distinct values "
                f"in {self.rows:,} rows. Set `label` to a column whose values repeat, or merge rare classes."
            )

    def check(self) -> None:
        labels, classes = list(self.spellings), self._class_count
        if not self.has_several_labels:
            check_not_joined(self.source, self.columns, labels)
        if classes < 2:
            found = (
                f"every row has the label {labels[0]!r}, and one class"
                if labels
                else "no row has a label, which"
            )
            raise InputError(
                f"{self.source}: {found} leaves nothing to learn. "
                "Add rows of another class, or check `label` and `keep`."
            )
        if self.rows >= 10 and classes > 0.8 * self.spellings.total():
            raise InputError(
                f"{self.source}: {self.columns.label!r} has {classes:,} distinct values in {self.rows:,} rows, such as "
                f"{listing(labels, 3)}. Set `label` to a column whose values repeat."
            )
