"""Linear SVMs for many classes: each learns from its own rows and from the few others that it could be taken for.

The bias starts at -1, so a row that shares no feature with a class is on the margin already, and needs no visit. The
likely negatives come first from naive Bayes, and then from a first SVM. The work is thus linear in the rows.
"""

from itertools import batched

import numpy as np

from textsweep.compute.compiler import kernel
from textsweep.compute.parallel import map_ordered
from textsweep.compute.selection import highest_in_rows
from textsweep.compute.sparse import Array, SparseRows
from textsweep.compute.sparse_weights import from_columns, sparse_product, strongest
from textsweep.learners.dual_descent import FAR, LANES, squared_norms, visit_rows
from textsweep.learners.label_names import name_priors
from textsweep.learners.many_columns import (
    LEAST_SHARE,
    map_columns,
    most_weights,
    own_features,
    positive_rows,
    rows_by_column,
)
from textsweep.learners.problem import Fitted, Problem, paths
from textsweep.learners.sparse_bayes import log_ratios
from textsweep.model.linear import Linear
from textsweep.model.scores import most_rows
from textsweep.settings.learners import NbSvm, Svm

_FIRST_RIVALS = 8  # classes for each row, from naive Bayes
_RIVALS = 32  # and then from the first SVM
_FIRST_WEIGHTS = 200  # of each class in naive Bayes
_RANDOM_ROWS = 100  # and two for each positive. They keep the bias down.
_MAX_EPOCHS = 200
_RESTLESS_VISITS = 5


def fit(problem: Problem, points: list[Svm]) -> Fitted:
    [guide] = log_ratios(problem, [0.1], None, _FIRST_WEIGHTS)
    rivals = _likeliest(problem, guide, 0, _FIRST_RIVALS)
    [first] = _solve_columns(problem, [Svm()], rivals)
    assert isinstance(first.weights, SparseRows)
    rivals = np.hstack([rivals, _likeliest(problem, first.weights, first.bias, _RIVALS)])
    for path in paths(points, "C", "tol"):
        for chunk in batched(path, LANES):
            solved = _solve_columns(problem, [point for _, point in chunk], rivals)
            yield from zip((index for index, _ in chunk), solved, strict=True)


def _likeliest(problem: Problem, weights: SparseRows, bias: Array | float, count: int) -> Array:
    """[rows, count]: the columns that score highest."""
    rows, step = problem.rows, most_rows(weights.width)

    def some(start: int) -> Array:
        return highest_in_rows(
            sparse_product(rows.between(start, start + step), weights) + bias, min(count, weights.width)
        )[1]

    return np.concatenate(list(map_ordered(some, range(0, len(rows), step))))


def _solve_columns(problem: Problem, points: list[Svm], rivals: Array) -> list[Linear]:
    rows, positives, costs = problem.rows, positive_rows(problem), problem.costs(points[0].class_weight)
    negatives = rows_by_column(
        np.arange(len(rivals) + 1) * rivals.shape[1], rivals.ravel(), problem.loss.columns
    )
    lanes = points + points[-1:] * (
        (1 << (len(points) - 1).bit_length()) - len(points)
    )  # a power of two is one operation
    grid = tuple(np.array([getattr(point, name) for point in lanes], np.float32) for name in ("C", "tol"))
    holders = np.bincount(rows.indices, minlength=rows.width) if isinstance(points[0], NbSvm) else None
    priors = name_priors(problem, points[0])

    def solve(column: int, scratch: Array) -> tuple[list[tuple[Array, Array]], Array, bool]:
        own = positives.row(column)
        others = np.random.default_rng([problem.seed, column]).integers(
            len(rows), size=_RANDOM_ROWS + 2 * len(own)
        )
        chosen = np.concatenate([own, np.setdiff1d(np.append(negatives.row(column), others), own)])
        small, features = own_features(rows.arrays, chosen, scratch)
        weight = costs.rows[chosen]
        weight[: len(own)] *= costs.positives[column]
        stretch = (
            np.empty(0, np.float32)
            if holders is None
            else _stretch(small, len(own), holders[features], rows, points[0])
        )
        start = (
            np.zeros(len(features), np.float32)
            if priors is None
            else _on_own_features(priors, column, features, scratch)
        )
        weights, bias, converged = _descend(small, len(own), start, weight, grid, stretch, problem.seed)
        kept = [
            strongest(np.abs(lane), most_weights(len(own)), LEAST_SHARE) for lane in weights[: len(points)]
        ]
        return [(features[at], lane[at]) for at, lane in zip(kept, weights, strict=False)], bias, converged

    columns, biases, converged = zip(*map_columns(problem, solve), strict=True)
    return [
        Linear(
            from_columns([own[lane] for own in columns], problem.width),
            np.array(biases)[:, lane].copy(),
            converged=all(converged),
        )
        for lane in range(len(points))
    ]


def _on_own_features(priors: SparseRows, column: int, features: Array, scratch: Array) -> Array:
    own = priors.between(column, column + 1)
    scratch[own.indices] = np.arange(len(own.indices))
    weights = np.append(own.data, np.float32(0))[scratch[features]]
    scratch[own.indices] = -1
    return weights


def _stretch(small: tuple, positives: int, holders: Array, rows: SparseRows, point: Svm) -> Array:
    """As for few classes, for the features of one column's rows. Its mean over their entries is 1."""
    assert isinstance(point, NbSvm)
    starts, columns, _ = small
    inside = np.bincount(columns[: starts[positives]], minlength=len(holders))
    smoothing = point.alpha * rows.width
    own = (inside + point.alpha) / (starts[positives] + smoothing)
    rest = (holders - inside + point.alpha) / (len(rows.indices) - starts[positives] + smoothing)
    squared = np.abs(np.log(own / rest)) ** (2 * point.power)
    return (squared / (squared[columns].mean() or 1)).astype(np.float32)


@kernel
def _descend(
    rows: tuple, positives: int, start: Array, weight: Array, grid: tuple, stretch: Array, seed: int
) -> tuple:
    """Dual coordinate descent from the weights `start`; the positives are the first rows. Gives [lanes, features]."""
    penalties, tolerance = grid
    count, lanes, width = len(weight), len(penalties), len(start)
    sign, ridge = np.ones((count, lanes), np.float32), np.empty((count, lanes), np.float32)
    curvature = np.empty((count, lanes), np.float32)
    sign[positives:] = -1
    for i, norm in enumerate(squared_norms(rows, stretch)):
        for lane in range(lanes):
            ridge[i, lane] = 0.5 / (weight[i] * penalties[lane])
            curvature[i, lane] = norm + ridge[i, lane]
    weights, bias = np.zeros((width, lanes), np.float32), np.full(lanes, -1, np.float32)
    for lane in range(lanes):
        weights[:, lane] = start
    state = np.zeros((count, lanes), np.float32), weights, bias, np.empty(width, np.float32)
    problem = sign, ridge, curvature, stretch, tolerance
    unrest, converged = np.zeros(count, np.float32), False
    np.random.seed(seed)  # Numba keeps a generator for each thread
    for _ in range(_MAX_EPOCHS):
        order = np.flatnonzero(unrest != FAR)
        np.random.shuffle(order)
        visit_rows(rows, order, problem, state, unrest)
        if unrest.max() <= 1:
            converged = len(order) == count
            if converged:
                break
            unrest[:] = 0
            continue
        for _ in range(
            _RESTLESS_VISITS
        ):  # near copies with different labels need far more visits than the rest
            order = order[unrest[order] > 0.5]
            np.random.shuffle(order)
            visit_rows(rows, order, problem, state, unrest)
    return np.ascontiguousarray(weights.T), bias, converged
