"""What a learner is given, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from textsweep.compute.sparse import Array, SparseRows, stack
from textsweep.model.linear import Linear
from textsweep.reading.targets import Targets
from textsweep.settings.learners import ClassWeight

Fitted = Iterator[tuple[int, Linear]]  # each with the index of its point


class Costs(NamedTuple):
    """What a mistake weighs: the row's cost, times the column's where the row is one of its positives."""

    rows: Array  # float32
    positives: Array  # float32 [columns]


@dataclass(frozen=True)
class Loss:
    """A task's targets, as columns of weights see them."""

    positives: Targets  # for each row, the columns that should score high
    competing: (
        bool  # whether a row has one column, as under a softmax; otherwise each is a yes or no of its own
    )
    costs: Callable[[ClassWeight], Costs]
    names: Sequence[str] = ()  # words that hint at each column, if the task takes such hints

    @property
    def columns(self) -> int:
        return len(self.positives.classes)

    def prior_bias(self, costs: Costs) -> Array:
        """The best bias for logistic scores where there are no features."""
        positives = self.positives
        sizes = np.bincount(positives.indices, costs.rows[positives.row_of_entry], self.columns)
        log_sizes = np.log(np.where(sizes > 0, sizes * costs.positives, 0.5))
        if self.competing:
            return (log_sizes - log_sizes.mean()).astype(np.float32)
        return (log_sizes - np.log((costs.rows.sum(dtype=float) - sizes).clip(0.5))).astype(np.float32)


@dataclass(frozen=True)
class Problem:
    blocks: Iterable[SparseRows]  # shuffled already; can be gone through again
    loss: Loss
    width: int
    seed: int
    start: Linear | None = None
    row_weights: Array | None = None
    names: Callable[[], SparseRows] | None = None  # the features of the loss's names, a row for each column
    is_sparse: bool = False  # with many classes, the weights are to be pruned

    @property
    def shape(self) -> tuple[int, int]:
        """Of the weights."""
        return self.width, self.loss.columns

    @cached_property
    def rows(self) -> SparseRows:
        return stack(self.blocks)

    @cached_property
    def squares(self) -> SparseRows:
        return replace(self.rows, data=self.rows.data**2)

    def costs(self, class_weight: ClassWeight) -> Costs:
        costs = self.loss.costs(class_weight)
        return costs if self.row_weights is None else costs._replace(rows=costs.rows * self.row_weights)

    def stream(self) -> Iterator[tuple[SparseRows, slice]]:
        """Each block, and which rows it holds."""
        start = 0
        for block in self.blocks:
            yield block, slice(start, start + len(block))
            start += len(block)

    def positives(self, rows: slice) -> tuple[Array, Array]:
        """For a kernel: where each of these rows' positive columns start, and the columns of all rows."""
        return self.loss.positives.indptr[rows.start : rows.stop + 1], self.loss.positives.indices


def linear(weights: Array, bias: Array, converged: bool = True) -> Linear:
    """In the types that kernels take."""
    return Linear(np.ascontiguousarray(weights, np.float32), bias.astype(np.float32), converged=converged)


def paths[P](points: Sequence[P], *along: str) -> list[list[tuple[int, P]]]:
    """The numbered points, grouped where they differ only in the parameters `along`, and sorted by those."""
    groups: dict[str, list[tuple[int, P]]] = {}
    for index, point in sorted(
        enumerate(points), key=lambda item: [getattr(item[1], name) for name in along]
    ):
        rest = {name: value for name, value in vars(point).items() if name not in along}
        groups.setdefault(repr(rest), []).append((index, point))
    return list(groups.values())
