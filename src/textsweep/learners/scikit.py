"""Any linear classifier of scikit-learn."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from textsweep.compute.sparse import Array
from textsweep.errors import InputError
from textsweep.learners.problem import Fitted, Problem, linear
from textsweep.settings.learners import Parameters
from textsweep.settings.scikit import build


def fit(problem: Problem, points: list[Parameters], name: str) -> Fitted:
    matrix = problem.rows.to_scipy()
    for index, point in enumerate(points):
        try:
            with warnings.catch_warnings(record=True, action="always", category=ConvergenceWarning) as warned:
                fits = _fit_competing if problem.loss.competing else _fit_each_column
                weights, bias = fits(problem, matrix, name, point)
        except (ValueError, TypeError) as error:
            raise InputError(f"{name} cannot fit these rows: {error}") from error
        yield (
            index,
            linear(weights, bias, not any(issubclass(own.category, ConvergenceWarning) for own in warned)),
        )


def _fit_competing(problem: Problem, matrix: Any, name: str, point: Parameters) -> tuple[Array, Array]:
    labels, class_weight = problem.loss.positives.indices, point.get("class_weight")
    classifier = build(name, point, problem.seed)
    if (
        class_weight and "class_weight" in classifier.get_params()
    ):  # each has its own idea of what that weighs
        by_class = dict(zip(labels.tolist(), problem.loss.costs(class_weight).rows.tolist(), strict=True))
        classifier.set_params(class_weight=by_class)
        class_weight = None
    return _fitted_weights(classifier, matrix, labels, problem.costs(class_weight).rows)


def _fit_each_column(problem: Problem, matrix: Any, name: str, point: Parameters) -> tuple[Array, Array]:
    positives, costs = problem.loss.positives, problem.costs(point.get("class_weight"))
    weights, bias = np.zeros(problem.shape, np.float32), problem.loss.prior_bias(costs)
    for column in np.flatnonzero(positives.counts < len(positives)):
        is_positive = np.zeros(len(positives), int)
        is_positive[positives.row_of_entry[positives.indices == column]] = 1
        row_weights = costs.rows * np.where(is_positive, costs.positives[column], 1)
        own, own_bias = _fitted_weights(build(name, point, problem.seed), matrix, is_positive, row_weights)
        weights[:, column], bias[column] = own[:, 0], own_bias[0]
    return weights, bias


def _fitted_weights(classifier: Any, matrix: Any, labels: Array, row_weights: Array) -> tuple[Array, Array]:
    """Weights [features, columns] and bias, with one column for a yes or no."""
    classifier.fit(matrix, labels, **({} if (row_weights == 1).all() else {"sample_weight": row_weights}))
    if hasattr(classifier, "feature_log_prob_"):
        weights = (classifier.feature_log_prob_ - classifier.feature_log_prob_.mean(0)).T
        bias = classifier.predict_joint_log_proba(np.zeros((1, len(weights))))[0]
        weights, bias = (np.diff(weights), np.diff(bias)) if len(bias) == 2 else (weights, bias)
    else:
        weights = np.atleast_2d(
            classifier.coef_.toarray() if hasattr(classifier.coef_, "toarray") else classifier.coef_
        ).T
        bias = np.zeros(weights.shape[1]) + classifier.intercept_
    return weights, bias
