"""Finds a linear classifier of scikit-learn by its name. Importing scikit-learn takes a second."""

from importlib import import_module
from typing import Any

from textsweep.errors import InputError, suggestion
from textsweep.settings.learners import Parameters

# Those that end in one weight per feature and class, with their modules.
LINEAR_CLASSIFIERS = {
    **dict.fromkeys(
        [
            "LogisticRegression", "LogisticRegressionCV", "PassiveAggressiveClassifier", "Perceptron",
            "RidgeClassifier", "RidgeClassifierCV", "SGDClassifier",
        ],
        "linear_model",
    ),
    **dict.fromkeys(["ComplementNB", "MultinomialNB"], "naive_bayes"),
    "LinearSVC": "svm",
}  # fmt: skip


def class_name(learner: str) -> str:
    """A learner may be written with its module, as in `sklearn.svm.LinearSVC`."""
    return learner.rpartition(".")[2]


def build(learner: str, parameters: Parameters, seed: int) -> Any:
    """An unfitted classifier. `class_weight` names labels, and is left to the caller."""
    name = class_name(learner)
    if name == "PassiveAggressiveClassifier":
        return build("SGDClassifier", _passive_aggressive(**parameters), seed)
    classifier = getattr(import_module(f"sklearn.{LINEAR_CLASSIFIERS[name]}"), name)()
    known, own = (
        classifier.get_params(),
        {key: value for key, value in parameters.items() if key != "class_weight"},
    )
    for key in own.keys() - known.keys():
        raise InputError(f"{name} has no parameter {key!r}. {suggestion(key, known)}")
    return classifier.set_params(**({"random_state": seed} if "random_state" in known else {}) | own)


def _passive_aggressive(C: Any = 1.0, loss: Any = "hinge", **others: Any) -> Parameters:
    """Stored configs name this class, which scikit-learn has made a setting of `SGDClassifier`."""
    rate = {"hinge": "pa1", "squared_hinge": "pa2"}.get(loss, loss)
    return {"penalty": None, "learning_rate": rate, "eta0": C} | others
