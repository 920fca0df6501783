"""Multinomial naive Bayes. One count of the rows serves every alpha."""

from collections.abc import Iterable

import numpy as np

from textsweep.compiler import kernel
from textsweep.learners.problem import Fitted, Problem, linear, paths
from textsweep.settings.learners import NaiveBayes
from textsweep.sparse import Array, Rows


@kernel
def _add_rows(indptr: Array, indices: Array, data: Array, labels: Array, totals: Array) -> None:
    for row, label in enumerate(labels):
        for at in range(indptr[row], indptr[row + 1]):
            totals[label, indices[at]] += data[at]


def class_totals(blocks: Iterable[tuple[Rows, Array]], classes: int, width: int) -> Array:
    """Each feature's sum over the rows of each class: [classes, features]."""
    totals = np.zeros((classes, width))
    for rows, labels in blocks:
        _add_rows(*rows.arrays, labels, totals)
    return totals


def fit(problem: Problem, points: list[NaiveBayes]) -> Fitted:
    totals = class_totals(problem.stream(), len(problem.classes), problem.width).T.astype(
        np.float32, order="C"
    )
    for path in paths(points, "alpha"):
        weights = problem.class_weights(path[0][1].class_weight)
        prior = np.bincount(problem.labels) * weights
        for index, point in path:
            smoothed = totals * weights + np.float32(point.alpha)
            smoothed /= smoothed.sum(0, float).astype(np.float32)
            logs = np.log(smoothed, out=smoothed)
            logs -= logs.mean(
                1, keepdims=True
            )  # changes no probability, and makes a weight's sign mean something
            yield index, linear(logs, np.log(prior / prior.sum()))
