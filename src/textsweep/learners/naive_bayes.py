"""Multinomial naive Bayes. One count of the rows serves every alpha."""

import numpy as np

from textsweep.compute.compiler import kernel
from textsweep.compute.sparse import Array
from textsweep.learners.problem import Fitted, Problem, linear, paths
from textsweep.settings.learners import NaiveBayes


@kernel
def _add_rows(rows: tuple, positives: tuple, weights: Array, inside: Array, everywhere: Array) -> None:
    indptr, indices, data = rows
    starts, columns = positives
    for row, weight in enumerate(weights):
        for at in range(indptr[row], indptr[row + 1]):
            everywhere[indices[at]] += weight * data[at]
        for column in columns[starts[row] : starts[row + 1]]:
            for at in range(indptr[row], indptr[row + 1]):
                inside[column, indices[at]] += weight * data[at]


def feature_totals(problem: Problem, row_weights: Array) -> tuple[Array, Array]:
    """Each feature's sum over the positive rows of each column [columns, features], and over all rows."""
    inside, everywhere = np.zeros(problem.shape[::-1]), np.zeros(problem.width)
    for block, rows in problem.stream():
        _add_rows(block.arrays, problem.positives(rows), row_weights[rows], inside, everywhere)
    return inside, everywhere


def _log_shares(totals: Array, alpha: float) -> Array:
    """totals: [features, columns]"""
    smoothed = totals + np.float32(alpha)
    smoothed /= smoothed.sum(0, float).astype(np.float32)
    return np.log(smoothed, out=smoothed)


def fit(problem: Problem, points: list[NaiveBayes]) -> Fitted:
    for path in paths(points, "alpha"):
        costs = problem.costs(path[0][1].class_weight)
        inside, everywhere = feature_totals(problem, costs.rows)
        outside = None if problem.loss.competing else (everywhere - inside).T.astype(np.float32, order="C")
        inside = inside.T.astype(np.float32, order="C") * costs.positives
        for index, point in path:
            weights = _log_shares(inside, point.alpha)
            # Among competing classes, centring changes no probability, and makes a weight's sign mean something.
            weights -= (
                weights.mean(1, keepdims=True) if outside is None else _log_shares(outside, point.alpha)
            )
            yield index, linear(weights, problem.loss.prior_bias(costs))
