"""What a learner is given, and what it gives back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from textsweep.reading.classes import Classes, label_key
from textsweep.sparse import Array, Rows, stack

P = TypeVar("P")


class Pass(NamedTuple):
    """One pass of progressive validation: each row is predicted before it is learned."""

    errors: int
    rows: int
    seconds: float


@dataclass(frozen=True)
class Linear:
    """Two classes share one column, which is the second class's score; the first's is its negative."""

    weights: Array  # float32 [features, classes or 1]
    bias: Array
    memory: Array | None = None  # like the weights: what an online learner needs to go on
    passes: tuple[Pass, ...] = ()
    converged: bool = True  # false where a solver gave up before it met its tolerance


Fitted = Iterator[tuple[int, Linear]]


def columns_for(classes: int) -> int:
    return 1 if classes == 2 else classes


def linear(weights: Array, bias: Array, converged: bool = True) -> Linear:
    """From one column, or one per class."""
    if len(bias) == 2:
        weights, bias = np.diff(weights), np.diff(bias)
    return Linear(np.ascontiguousarray(weights, np.float32), bias.astype(np.float32), converged=converged)


@dataclass(frozen=True)
class Problem:
    blocks: Iterable[Rows]  # shuffled already; can be gone through again
    labels: Array  # int32, an index into classes
    classes: Classes
    width: int
    seed: int
    start: Linear | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return self.width, columns_for(len(self.classes))

    @cached_property
    def rows(self) -> Rows:
        return stack(self.blocks)

    @cached_property
    def squares(self) -> Rows:
        return replace(self.rows, data=self.rows.data**2)

    def stream(self) -> Iterator[tuple[Rows, Array]]:
        start = 0
        for block in self.blocks:
            yield block, self.labels[start : start + len(block)]
            start += len(block)

    def class_weights(self, setting: str | dict[str, float] | None) -> Array:
        counts = np.bincount(self.labels, minlength=len(self.classes))
        if setting == "balanced":
            return (counts.sum() / np.count_nonzero(counts) / counts.clip(1)).astype(np.float32)
        given = (
            {label_key(str(label)): weight for label, weight in setting.items()}
            if isinstance(setting, dict)
            else {}
        )
        return np.array([given.get(label_key(label), 1) for label in self.classes], np.float32)


def paths(points: Sequence[P], *along: str) -> list[list[tuple[int, P]]]:
    """The numbered points, grouped where they differ only in the parameters `along`, and sorted by those."""
    groups: dict[str, list[tuple[int, P]]] = {}
    for index, point in sorted(
        enumerate(points), key=lambda item: [getattr(item[1], name) for name in along]
    ):
        rest = {name: value for name, value in vars(point).items() if name not in along}
        groups.setdefault(repr(rest), []).append((index, point))
    return list(groups.values())
