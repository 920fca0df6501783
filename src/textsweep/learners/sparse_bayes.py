"""Naive Bayes for many classes: each class against all rows, smoothed toward them (Jelinek and Mercer).

A feature that a class lacks then weighs the same for every class, and so needs no weight.
"""

import numpy as np

from textsweep.compute.sparse import Array, SparseRows
from textsweep.compute.sparse_weights import from_columns, strongest
from textsweep.learners.many_columns import (
    LEAST_SHARE,
    map_columns,
    most_weights,
    own_features,
    positive_rows,
)
from textsweep.learners.problem import Fitted, Problem, paths
from textsweep.model.linear import Linear
from textsweep.settings.learners import ClassWeight, NaiveBayes


def fit(problem: Problem, points: list[NaiveBayes]) -> Fitted:
    for path in paths(points, "alpha"):
        class_weight = path[0][1].class_weight
        bias = problem.loss.prior_bias(problem.costs(class_weight))
        for (index, _), weights in zip(
            path, log_ratios(problem, [own.alpha for _, own in path], class_weight), strict=True
        ):
            yield index, Linear(weights, bias)


def log_ratios(
    problem: Problem, alphas: list[float], class_weight: ClassWeight, most: int | None = None
) -> list[SparseRows]:
    """For each alpha, log(1 + the feature's share of the class / its share of all rows / smoothing).

    The smoothing is what `alpha` on every feature would add to a class of average size.
    """
    rows, row_weights, positives = problem.rows, problem.costs(class_weight).rows, positive_rows(problem)
    everywhere = rows.column_sums()
    shares = (everywhere / everywhere.sum()).clip(1e-30)
    smoothing = np.array(alphas) * problem.width * problem.loss.columns / everywhere.sum()

    def column_weights(column: int, scratch: Array) -> list[tuple[Array, Array]]:
        own_rows = positives.row(column)
        (starts, columns, values), features = own_features(rows.arrays, own_rows, scratch)
        totals = np.bincount(columns, values * np.repeat(row_weights[own_rows], np.diff(starts)))
        ratios = totals / totals.sum() / shares[features]
        kept = strongest(
            (totals * np.log1p(ratios)).astype(np.float32),
            most or most_weights(len(own_rows)),
            LEAST_SHARE / 10,
        )
        return [(features[kept], np.log1p(ratios[kept] / own).astype(np.float32)) for own in smoothing]

    by_alpha = zip(*map_columns(problem, column_weights), strict=True)
    return [from_columns(columns, problem.width) for columns in by_alpha]
