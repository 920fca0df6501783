"""Any linear classifier of scikit-learn."""

import warnings
from typing import Any

from sklearn.exceptions import ConvergenceWarning

from textsweep.errors import InputError
from textsweep.learners.problem import Fitted, Problem, linear
from textsweep.settings.scikit import build, weights_of


def fit(problem: Problem, points: list[dict[str, Any]], name: str) -> Fitted:
    matrix = problem.rows.to_scipy()
    for index, point in enumerate(points):
        if isinstance(point.get("class_weight"), dict):
            point = point | {
                "class_weight": dict(enumerate(problem.class_weights(point["class_weight"]).tolist()))
            }
        try:
            with warnings.catch_warnings(record=True, action="always", category=ConvergenceWarning) as warned:
                classifier = build(name, point, problem.seed).fit(matrix, problem.labels)
        except ValueError as error:
            raise InputError(f"{name} cannot fit these rows: {error}") from error
        converged = not any(issubclass(warning.category, ConvergenceWarning) for warning in warned)
        yield index, linear(*weights_of(classifier), converged)
