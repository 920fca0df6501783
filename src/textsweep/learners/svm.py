"""Linear SVMs, each class against the rest, and NB-SVM (after Wang and Manning, ACL 2012)."""

from collections.abc import Callable
from functools import partial
from itertools import batched

import numpy as np

from textsweep.compute.parallel import map_ordered
from textsweep.compute.sparse import Array
from textsweep.learners.dual_descent import LANES, solve
from textsweep.learners.label_names import name_priors
from textsweep.learners.naive_bayes import feature_totals
from textsweep.learners.problem import Fitted, Problem, linear, paths
from textsweep.settings.learners import NbSvm, Svm

Stretch = Callable[[int], Array]


def fit(problem: Problem, points: list[Svm]) -> Fitted:
    columns = range(problem.loss.columns)
    _ = problem.rows  # made once, before threads ask for it
    for path in paths(points, "C", "tol"):
        stretch = _stretch(problem, first) if isinstance(first := path[0][1], NbSvm) else None
        for chunk in batched(path, LANES):
            # Lanes that the points leave free take further columns, unless each scales features its own way.
            groups = map(list, batched(columns, 1 if stretch else LANES // len(chunk)))
            solved = list(
                map_ordered(partial(_solve, problem, [point for _, point in chunk], stretch), groups)
            )
            for lane, (index, _) in enumerate(chunk):
                weights, bias, converged = (
                    np.concatenate([part[lane] for part in parts]) for parts in zip(*solved, strict=True)
                )
                yield index, linear(weights.T, bias, bool(converged.all()))


def _solve(
    problem: Problem, points: list[Svm], stretch: Stretch | None, columns: list[int]
) -> tuple[Array, Array, Array]:
    """Weights [points, columns, features], and the bias and whether it has converged [points, columns]."""
    positives, costs = problem.loss.positives, problem.costs(points[0].class_weight)
    is_positive = positives.holds(np.broadcast_to(columns, (len(positives), len(columns))))
    weight = costs.rows[:, None] * np.where(is_positive, costs.positives[columns], 1)
    sign = np.tile(np.where(is_positive, 1, -1), len(points))
    cost = np.hstack([weight * np.float64(point.C) for point in points])
    tolerance = np.repeat([point.tol for point in points], len(columns))
    scale = stretch(columns[0]) if stretch else None
    priors = name_priors(problem, points[0])
    prior = (
        None
        if priors is None
        else np.tile(priors.between(columns[0], columns[-1] + 1).to_dense().T, len(points))
    )
    weights, bias, converged = solve(problem.rows, sign, cost, tolerance, scale, prior, problem.seed)
    shape = len(points), len(columns)
    return (
        np.ascontiguousarray(weights.T).reshape(*shape, problem.width),
        bias.reshape(shape),
        converged.reshape(shape),
    )


def _stretch(problem: Problem, point: NbSvm) -> Stretch:
    """Per column, the square of each feature's scale: |log-count ratio| ** power. Its mean over all entries is 1,
    so that C means what it means for the plain SVM."""
    inside, everywhere = feature_totals(problem, None)

    def stretch(column: int) -> Array:
        own, rest = inside[:, column] + point.alpha, everywhere - inside[:, column] + point.alpha
        squared = np.abs(np.log(own / own.sum() / (rest / rest.sum()))) ** (2 * point.power)
        total = (squared * everywhere).sum()
        return (squared * (everywhere.sum() / total if total else 1)).astype(np.float32)

    return stretch
