"""What learners share where there are many classes: a column at a time, from its own rows, with pruned weights."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import batched

import numpy as np

from textsweep.compute.compiler import kernel
from textsweep.compute.parallel import map_ordered
from textsweep.compute.sparse import Array, SparseRows
from textsweep.compute.sparse_weights import from_columns, strongest, transposed
from textsweep.learners.problem import Problem
from textsweep.model.linear import Linear
from textsweep.model.weights import as_dense

LEAST_SHARE = 0.01  # of a column's largest weight
_COLUMNS_AT_ONCE = 32


def most_weights(positives: int) -> int:
    """How many weights a column keeps. It follows the data, so that the whole model does."""
    return 1000 + 10 * int(positives)


def rows_by_column(indptr: Array, columns: Array, count: int) -> SparseRows:
    """From the columns of each row to the rows of each column."""
    return transposed(SparseRows(indptr, columns, np.ones(len(columns), np.float32), count))


def positive_rows(problem: Problem) -> SparseRows:
    positives = problem.loss.positives
    return rows_by_column(positives.indptr, positives.indices, problem.loss.columns)


def map_columns[T](problem: Problem, work: Callable[[int, Array], T]) -> Iterator[T]:
    """Calls `work` on threads, with each column and a scratch array for `own_features`."""
    scratches: list[Array] = []

    def some(columns: tuple[int, ...]) -> list[T]:
        try:
            scratch = scratches.pop()
        except IndexError:
            scratch = np.full(problem.width, -1, np.int32)
        results = [work(column, scratch) for column in columns]
        scratches.append(scratch)
        return results

    return (
        own
        for results in map_ordered(some, batched(range(problem.loss.columns), _COLUMNS_AT_ONCE))
        for own in results
    )


@kernel
def own_features(rows: tuple, chosen: Array, scratch: Array) -> tuple:
    """The chosen rows, with their features numbered anew so that they fit the cache; and those features' old numbers.

    scratch: [features], all -1 before and after.
    """
    indptr, indices, data = rows
    starts = np.zeros(len(chosen) + 1, np.int64)
    starts[1:] = np.cumsum(indptr[chosen + 1] - indptr[chosen])
    columns, values = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32)
    features, count, filled = np.empty(starts[-1], np.int32), 0, 0
    for row in chosen:
        for at in range(indptr[row], indptr[row + 1]):
            feature = indices[at]
            if scratch[feature] < 0:
                scratch[feature], features[count] = count, feature
                count += 1
            columns[filled], values[filled] = scratch[feature], data[at]
            filled += 1
    for feature in features[:count]:
        scratch[feature] = -1
    return (starts, columns, values), features[:count]


def pruned(linear: Linear, problem: Problem) -> Linear:
    """Dense weights, and what an online learner remembers of them, down to the strongest of each column."""
    if isinstance(linear.weights, SparseRows):
        return linear
    dense, sizes, kept = linear.weights, problem.loss.positives.counts, []
    for start in range(0, len(sizes), 64):  # a strip of columns turns faster than one column at a time
        strengths = np.abs(dense[:, start : start + 64].T, order="C")
        kept += [
            strongest(own, most_weights(size), LEAST_SHARE)
            for own, size in zip(strengths, sizes[start:], strict=False)
        ]

    def sparse(values: Array) -> SparseRows:
        return from_columns([(own, values[own, column]) for column, own in enumerate(kept)], problem.width)

    return replace(
        linear,
        weights=sparse(dense),
        memory=None if linear.memory is None else sparse(as_dense(linear.memory)),
    )
