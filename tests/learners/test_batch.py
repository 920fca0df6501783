"""Our solvers against scikit-learn's weights."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC
from sklearn.utils.class_weight import compute_sample_weight
from support import counts_problem

from textsweep import InputError
from textsweep.learners import memory
from textsweep.learners.dual import INTERCEPT_SCALING
from textsweep.learners.solve import solve
from textsweep.settings.learners import Sweep

EXACT_SVM = {"intercept_scaling": INTERCEPT_SCALING, "tol": 1e-9, "dual": False, "max_iter": 10_000}


def fit(problem, learner, grid=None, **params):
    sweep = Sweep(features=[], learner=learner, params=params, grid=grid or {})
    solved = dict(solve(problem, sweep, sweep.points()))
    return [solved[index] for index in range(len(sweep.points()))]


def assert_same(ours, theirs, atol=5e-3):
    np.testing.assert_allclose(ours.weights.T, np.atleast_2d(theirs.coef_), atol=atol)
    np.testing.assert_allclose(ours.bias, theirs.intercept_, atol=2 * atol)


@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize("classes", [2, 3, 19])
class TestAgainstScikitLearn:
    def test_logistic_along_a_path(self, classes, class_weight):
        (problem, dense), values = counts_problem(classes, 900), [1, 0.01, 0.1, 0.3]
        for c, ours in zip(
            values, fit(problem, "logistic", {"C": values}, tol=1e-7, class_weight=class_weight), strict=True
        ):
            assert_same(
                ours,
                LogisticRegression(C=c, tol=1e-10, solver="newton-cg", class_weight=class_weight).fit(
                    dense, problem.labels
                ),
            )

    def test_svm_in_lanes(self, classes, class_weight):
        (problem, dense), values = counts_problem(classes, 900), [0.1, 0.001, 0.01]
        row_weights = compute_sample_weight(class_weight, problem.labels)
        for c, ours in zip(
            values, fit(problem, "svm", {"C": values}, tol=1e-4, class_weight=class_weight), strict=True
        ):
            assert_same(ours, LinearSVC(C=c, **EXACT_SVM).fit(dense, problem.labels, row_weights))

    def test_naive_bayes(self, classes, class_weight):
        problem, dense = counts_problem(classes, 900)
        [ours] = fit(problem, "naive_bayes", alpha=0.3, class_weight=class_weight)
        theirs = MultinomialNB(alpha=0.3).fit(
            dense, problem.labels, compute_sample_weight(class_weight, problem.labels)
        )
        scores, logs = dense @ ours.weights + ours.bias, theirs.predict_log_proba(dense)
        np.testing.assert_allclose(scores if classes == 2 else np.diff(scores), np.diff(logs), atol=1e-3)


def test_more_points_than_lanes():
    (problem, dense), values = counts_problem(3), np.geomspace(0.001, 0.1, 21).tolist()
    for c, ours in zip(values, fit(problem, "svm", {"C": values}, tol=1e-4), strict=True):
        assert_same(ours, LinearSVC(C=c, **EXACT_SVM).fit(dense, problem.labels))


def test_nb_svm_is_an_svm_on_features_scaled_by_log_count_ratios():
    problem, dense = counts_problem(3)
    [ours], present = fit(problem, "nb_svm", C=0.05, power=1, tol=1e-4), dense > 0
    for label in range(3):
        own, rest = (present[rows].sum(0) + 1 for rows in (problem.labels == label, problem.labels != label))
        ratio = np.log(own / own.sum() / (rest / rest.sum()))
        ratio /= np.sqrt(np.average(ratio**2, weights=present.sum(0)))
        theirs = LinearSVC(C=0.05, **EXACT_SVM).fit(dense * ratio, problem.labels == label)
        np.testing.assert_allclose(ours.weights[:, label], theirs.coef_[0] * ratio, atol=5e-3)


def test_a_scikit_learn_classifier_is_a_learner():
    problem, dense = counts_problem(3)
    assert_same(
        fit(problem, "RidgeClassifier", alpha=2)[0], RidgeClassifier(alpha=2).fit(dense, problem.labels)
    )


def test_a_sweep_too_large_for_memory_names_the_online_learners(monkeypatch):
    monkeypatch.setattr(memory, "available_mb", lambda: 4000)
    shapes = [memory.Shape(rows=5_000_000, classes=4, width=1_000_000, entries=10**9)]
    memory.check_memory("s", Sweep(features=[], learner="perceptron", params={}, grid={}), shapes)
    with pytest.raises(InputError, match=r"s: svm would need about .* GB.*online_logistic"):
        memory.check_memory("s", Sweep(features=[], learner="svm", params={}, grid={}), shapes)
