"""Linear SVMs, each class against the rest, and NB-SVM (after Wang and Manning, ACL 2012)."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from textsweep.learners.dual import LANES, solve
from textsweep.learners.naive_bayes import class_totals
from textsweep.learners.problem import Fitted, Problem, linear, paths
from textsweep.parallel import batched, map_ordered
from textsweep.settings.learners import NbSvm, Svm
from textsweep.sparse import Array

Stretch = Callable[[int], Array]


def fit(problem: Problem, points: list[Svm]) -> Fitted:
    classes = [1] if len(problem.classes) == 2 else range(len(problem.classes))
    _ = problem.squares  # made once, before threads ask for it
    for path in paths(points, "C", "tol"):
        stretch = _stretch(problem, first) if isinstance(first := path[0][1], NbSvm) else None
        for chunk in batched(path, LANES):
            # Lanes that the points leave free take further classes, unless each class scales features its own way.
            groups = batched(classes, 1 if stretch else LANES // len(chunk))
            solved = list(
                map_ordered(partial(_solve, problem, [point for _, point in chunk], stretch), groups)
            )
            for lane, (index, _) in enumerate(chunk):
                weights, bias, converged = (
                    np.concatenate([part[lane] for part in parts]) for parts in zip(*solved, strict=True)
                )
                yield index, linear(weights.T, bias, bool(converged.all()))


def _solve(
    problem: Problem, points: list[Svm], stretch: Stretch | None, classes: list[int]
) -> tuple[Array, Array, Array]:
    """Weights [points, classes, features], and the bias and whether it has converged [points, classes]."""
    sign = np.tile(np.where(problem.labels[:, None] == classes, 1, -1), len(points))
    row_weights = problem.class_weights(points[0].class_weight)[problem.labels]
    cost = np.outer(row_weights, np.repeat([point.C for point in points], len(classes)))
    tolerance = np.repeat([point.tol for point in points], len(classes))
    scale = stretch(classes[0]) if stretch else None
    weights, bias, converged = solve(
        problem.rows, sign, cost, tolerance, problem.squares, scale, problem.seed
    )
    shape = len(points), len(classes)
    return (
        np.ascontiguousarray(weights.T).reshape(*shape, problem.width),
        bias.reshape(shape),
        converged.reshape(shape),
    )


def _stretch(problem: Problem, point: NbSvm) -> Stretch:
    """Per class, the square of each feature's scale: |log-count ratio| ** power. Its mean over all entries is 1,
    so that C means what it means for the plain SVM."""
    present = replace(problem.rows, data=np.ones_like(problem.rows.data))
    inside = class_totals([(present, problem.labels)], len(problem.classes), problem.width)
    everywhere = inside.sum(0)

    def stretch(label: int) -> Array:
        own, rest = inside[label] + point.alpha, everywhere - inside[label] + point.alpha
        squared = np.abs(np.log(own / own.sum() / (rest / rest.sum()))) ** (2 * point.power)
        total = (squared * everywhere).sum()
        return (squared * (everywhere.sum() / total if total else 1)).astype(np.float32)

    return stretch
