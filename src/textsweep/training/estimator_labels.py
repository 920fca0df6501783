"""Between scikit-learn's `y`, whose labels keep their type, and textsweep's classes, which are strings."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, Self

import numpy as np

from textsweep import limits
from textsweep.compute.sparse import Array
from textsweep.errors import InputError
from textsweep.model.arguments import as_label_sets, is_label_set
from textsweep.reading.classes import Classes, label_key
from textsweep.reading.targets import Targets
from textsweep.tasks.task import Task, task_named

Form = Literal["labels", "lists", "indicators"]


@dataclass(frozen=True)
class LabelCoding:
    form: Form
    classes: Classes
    values: Array  # of each class, as `y` has it

    @classmethod
    def fit(cls, y: Any) -> tuple[Self, Targets]:
        form, rows, columns = _unpack(y)
        names = as_label_sets(rows)
        value_of = {
            name: value
            for row, own in zip(rows, names, strict=True)
            for value, name in zip(row, own, strict=True)
        }
        if any(isinstance(value, Real) and value % 1 for value in value_of.values()):
            raise InputError(
                "Unknown label type: y is continuous, and a classifier needs classes. Put it into bins."
            )
        spellings = Classes.from_votes(Counter(name for row in names for name in row))
        if not 1 < len(spellings) <= limits.CLASSES:
            raise InputError(
                f"y must hold 2 to {limits.CLASSES:,} classes that differ by more than their spelling."
            )
        values = np.unique([value_of[name] for name in spellings]) if columns is None else columns
        classes = Classes(name for [name] in as_label_sets(values.tolist()))
        return cls(form, classes, values), Targets.from_labels(classes, names)

    @property
    def task(self) -> Task:
        return task_named("single_label" if self.form == "labels" else "multi_label")

    def values_of(self, names: Iterable[str]) -> Array:
        return self.values[self.classes.numbers(names)]

    def decode(self, answers: Array) -> Array:
        """A model's answers, in the form that `y` had."""
        if self.form == "labels":
            return self.values_of(answers)
        if self.form == "lists":
            return np.fromiter((self.values_of(row).tolist() for row in answers), object, len(answers))
        targets, matrix = (
            Targets.from_labels(self.classes, answers),
            np.zeros((len(answers), len(self.classes)), int),
        )
        matrix[targets.row_of_entry, targets.indices] = 1
        return matrix

    def matches(self, answers: Array, y: Any) -> Array:
        """Whether each of a model's answers is its row of `y`."""
        pairs = zip(as_label_sets(answers), as_label_sets(_unpack(y)[1]), strict=True)
        return np.array([set(map(label_key, ours)) == set(map(label_key, true)) for ours, true in pairs])


def _unpack(y: Any) -> tuple[Form, list[list[Any]], Array | None]:
    """The form of `y`, the labels of each row, and the labels of an indicator matrix's columns."""
    if y is None or isinstance(y, str):
        raise InputError(f"Expected a list of labels, but y is {'None' if y is None else 'one string'}.")
    if getattr(y, "ndim", 1) == 2:
        matrix = y.toarray() if hasattr(y, "toarray") else np.asarray(y)
        if matrix.shape[1] == 1:
            return "labels", matrix.tolist(), None
        if not np.isin(matrix, [0, 1]).all():
            raise InputError(
                "A y with several columns must hold only 0 and 1. Otherwise pass a list of labels a row."
            )
        columns = np.asarray(getattr(y, "columns", range(matrix.shape[1])))
        return "indicators", [columns[row == 1].tolist() for row in matrix], columns
    rows = list(y)
    if not any(map(is_label_set, rows)):
        return "labels", [[label] for label in rows], None
    rows = [list(row) if is_label_set(row) else [row] for row in rows]
    return "labels" if all(len(row) == 1 for row in rows) else "lists", rows, None


def as_row_weights(sample_weight: Any, rows: int) -> Array | None:
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, float)
    if weights.shape not in ((), (rows,)) or not (
        np.isfinite(weights).all() and weights.min() >= 0 < weights.max()
    ):
        raise InputError(f"sample_weight must be {rows:,} numbers of 0 or more, and not all zero.")
    return np.broadcast_to(weights, rows)
