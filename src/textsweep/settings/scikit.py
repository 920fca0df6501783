"""Finds a scikit-learn classifier by its name, and reads the weights of a fitted one."""

import warnings
from importlib import import_module
from typing import Any

import numpy as np

from textsweep.errors import InputError, suggestion

_HOMES = ("linear_model", "svm", "naive_bayes")


def classifiers() -> dict[str, type]:
    from sklearn.base import ClassifierMixin

    found = (item for home in _HOMES for item in vars(import_module(f"sklearn.{home}")).values())
    return {
        item.__name__: item for item in found if isinstance(item, type) and issubclass(item, ClassifierMixin)
    }


def build(name: str, parameters: dict[str, Any], seed: int) -> Any:
    classifier = classifiers()[name.rpartition(".")[2]]()
    known = classifier.get_params()
    for key in parameters.keys() - known.keys():
        raise InputError(f"{name} has no parameter {key!r}. {suggestion(key, known)}")
    return classifier.set_params(**({"random_state": seed} if "random_state" in known else {}) | parameters)


def weights_of(classifier: Any) -> tuple[Any, Any]:
    """Weights [features, classes or 1] and bias."""
    if hasattr(classifier, "feature_log_prob_"):
        weights = classifier.feature_log_prob_ - classifier.feature_log_prob_.mean(0)
        bias = classifier.predict_joint_log_proba(np.zeros((1, weights.shape[1])))[0]
    else:
        weights, bias = classifier.coef_, classifier.intercept_
    weights = np.atleast_2d(weights.toarray() if hasattr(weights, "toarray") else weights)
    return weights.T, np.zeros(len(weights)) + bias


def check(name: str, parameters: dict[str, Any]) -> None:
    """Fits a toy problem: scikit-learn then checks the values, and a classifier that is not linear shows it."""
    from scipy.sparse import csr_matrix

    counts, labels = np.random.default_rng(0).poisson(2, (40, 6)).astype(float), np.arange(40) % 4
    if isinstance(parameters.get("class_weight"), dict):  # its keys are labels, which the toy lacks
        parameters = parameters | {"class_weight": None}
    classifier = build(name, parameters, 0)
    try:
        with warnings.catch_warnings(action="ignore"):
            if parameters.get("solver") == "liblinear":  # takes two classes only
                labels %= 2
            classifier.fit(csr_matrix(counts), labels)
    except (ValueError, TypeError) as error:
        raise InputError(f"{name} refuses its settings: {error}") from None
    try:
        weights, bias = weights_of(classifier)
        scores = counts @ weights + bias
        chosen = scores.argmax(1) if len(bias) > 1 else scores[:, 0] > 0
        linear = np.array_equal(chosen, classifier.predict(csr_matrix(counts)))
    except (AttributeError, ValueError):
        linear = False
    if not linear:
        raise InputError(
            f"{name} does not end in one weight per feature and class. Name a linear classifier."
        )
