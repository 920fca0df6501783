"""The highest and the lowest weights of each class, by name."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from textsweep.model.weights import Weights
from textsweep.sparse import Array

EACH_END = 10


def _highest(values: Array) -> Array:
    if len(values) > EACH_END:
        least = np.partition(values, -EACH_END)[-EACH_END]
        columns = np.concatenate([np.flatnonzero(values > least), np.flatnonzero(values == least)[:EACH_END]])
    else:
        columns = np.arange(len(values))
    return columns[np.argsort(-values[columns], kind="stable")[:EACH_END]]


def strongest(model: Weights, examples: Iterable[Sequence[str]]) -> list[dict[str, Any]]:
    """`examples` are blocks of the texts that the model was fitted on."""
    found = []
    for number, label in enumerate(model.classes):
        weights = np.ascontiguousarray(model.of_class(number)[0])
        for end, sign in ("highest", 1), ("lowest", -1):
            found += [
                (label, end, rank, int(column), weights[column])
                for rank, column in enumerate(_highest(sign * weights), 1)
            ]
    columns, names = np.array(sorted({column for *_, column, _ in found}), int), dict[int, str]()
    for name, span in model.spans().items():
        own = columns[(span.start <= columns) & (columns < span.stop)] - span.start
        names |= {
            column + span.start: text for column, text in model.encoders[name].names(own, examples).items()
        }
    return [
        {"label": label, "end": end, "rank": rank, "feature": names[column], "weight": float(f"{weight:.5g}")}
        for label, end, rank, column, weight in found
    ]
