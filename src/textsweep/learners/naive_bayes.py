"""Multinomial naive Bayes. One count of the rows serves every alpha."""

import numpy as np

from textsweep.compute.compiler import kernel
from textsweep.compute.sparse import Array
from textsweep.learners.problem import Fitted, Problem, linear, paths
from textsweep.settings.learners import NaiveBayes


@kernel
def _add_rows(rows: tuple, positives: tuple, weights: Array, totals: Array) -> None:
    """totals: [features, columns + 1], with all rows last. Without weights, each entry counts 1."""
    indptr, indices, data = rows
    starts, columns = positives
    for row in range(len(indptr) - 1):
        own = columns[starts[row] : starts[row + 1]]
        for at in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            feature, value = (
                np.uint32(indices[at]),
                weights[row] * data[at] if len(weights) else np.float32(1),
            )
            totals[feature, totals.shape[1] - 1] += value
            for column in own:
                totals[feature, np.uint32(column)] += value


def feature_totals(problem: Problem, row_weights: Array | None) -> tuple[Array, Array]:
    """Each feature's sum over the positive rows of each column [features, columns], and over all rows.

    Without weights, it counts the rows that hold the feature.
    """
    totals = np.zeros((problem.width, problem.loss.columns + 1))
    for block, rows in problem.stream():
        weights = np.empty(0, np.float32) if row_weights is None else row_weights[rows]
        _add_rows(block.arrays, problem.positives(rows), weights, totals)
    return totals[:, :-1], totals[:, -1]


def _log_shares(totals: Array, alpha: float) -> Array:
    """totals: [features, columns]"""
    smoothed = totals + np.float32(alpha)
    smoothed /= np.einsum("fc->c", smoothed, dtype=float).astype(np.float32)
    return np.log(smoothed, out=smoothed)


def fit(problem: Problem, points: list[NaiveBayes]) -> Fitted:
    for path in paths(points, "alpha"):
        costs = problem.costs(path[0][1].class_weight)
        inside, everywhere = feature_totals(problem, costs.rows)
        outside = None if problem.loss.competing else (everywhere[:, None] - inside).astype(np.float32)
        inside = inside.astype(np.float32) * costs.positives
        for index, point in path:
            weights = _log_shares(inside, point.alpha)
            # Among competing classes, centring changes no probability, and makes a weight's sign mean something.
            if outside is None:
                weights -= np.einsum("fc->f", weights)[:, None] / np.float32(weights.shape[1])
            else:
                weights -= _log_shares(outside, point.alpha)
            yield index, linear(weights, problem.loss.prior_bias(costs))
