"""Our solvers against scikit-learn's weights."""

import numpy as np
import pytest
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC
from sklearn.utils.class_weight import compute_sample_weight
from support import counts_problem, problem_of

from textsweep import InputError
from textsweep.learners import memory
from textsweep.learners.dual_descent import INTERCEPT_SCALING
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
        (problem, dense, labels), values = counts_problem(classes, 900), [1, 0.01, 0.1, 0.3]
        for c, ours in zip(
            values, fit(problem, "logistic", {"C": values}, tol=1e-7, class_weight=class_weight), strict=True
        ):
            assert_same(
                ours,
                LogisticRegression(alpha=1 / c, tol=1e-10, solver="newton-cg", class_weight=class_weight).fit(
                    dense, labels
                ),
            )

    def test_svm_in_lanes(self, classes, class_weight):
        (problem, dense, labels), values = counts_problem(classes, 900), [0.1, 0.001, 0.01]
        row_weights = compute_sample_weight(class_weight, labels)
        for c, ours in zip(
            values, fit(problem, "svm", {"C": values}, tol=1e-4, class_weight=class_weight), strict=True
        ):
            assert_same(ours, LinearSVC(C=c, **EXACT_SVM).fit(dense, labels, row_weights))

    def test_naive_bayes(self, classes, class_weight):
        problem, dense, labels = counts_problem(classes, 900)
        [ours] = fit(problem, "naive_bayes", alpha=0.3, class_weight=class_weight)
        theirs = MultinomialNB(alpha=0.3).fit(dense, labels, compute_sample_weight(class_weight, labels))
        scores, logs = dense @ ours.weights + ours.bias, theirs.predict_log_proba(dense)
        np.testing.assert_allclose(scores if classes == 2 else np.diff(scores), np.diff(logs), atol=1e-3)


def many_classes(is_dense):
    """Sixty small classes and one large one, on rows of length 1. A first Newton step overshoots the large one."""
    rng = np.random.default_rng(0)
    labels = np.concatenate([np.arange(360) % 60, np.full(90, 60)])
    rows = rng.normal(size=(61, 48))[labels] + rng.normal(size=(450, 48)) + rng.normal(size=48)
    rows *= is_dense or np.abs(rows) > 2
    return rows / np.linalg.norm(rows, axis=1, keepdims=True), labels


@pytest.mark.parametrize("is_dense", [True, False])
def test_cold_and_warm_starts_reach_the_optimum_at_the_default_tolerance(is_dense):
    (dense, labels), values = many_classes(is_dense), [1e-4, 0.01, 1, 10, 30, 1e3, 1e4]
    problem = problem_of(dense, labels)

    def objective(weights, bias, c):
        scores = dense @ weights + bias
        return (logsumexp(scores, 1) - scores[np.arange(len(labels)), labels]).sum() + (
            weights**2
        ).sum() / 2 / c

    for c, warm in zip(values, fit(problem, "logistic", {"C": values}), strict=True):
        theirs = LogisticRegression(alpha=1 / c, tol=1e-8, solver="newton-cg").fit(dense, labels)
        for ours in warm, *fit(problem, "logistic", C=c):
            assert ours.converged
            assert objective(ours.weights, ours.bias, c) <= 1.02 * objective(
                theirs.coef_.T, theirs.intercept_, c
            )


@pytest.mark.parametrize("is_dense", [True, False])
def test_an_svm_fits_as_well_alone_as_in_a_grid(is_dense):
    (dense, labels), values = many_classes(is_dense), [0.1, 1, 30, 1e3]
    problem = problem_of(dense, labels)
    for c, together in zip(values, fit(problem, "svm", {"C": values}), strict=True):
        expected = LinearSVC(C=c, **EXACT_SVM | {"tol": 1e-5}).fit(dense, labels).score(dense, labels)
        for ours in together, *fit(problem, "svm", C=c):
            assert np.mean((dense @ ours.weights + ours.bias).argmax(1) == labels) == pytest.approx(
                expected, abs=0.02
            )


def test_passive_aggressive_makes_the_published_update():
    _, dense, labels = counts_problem(2)
    expected = np.zeros(dense.shape[1])
    for row, sign in zip(dense, 2 * labels - 1, strict=True):
        if row.any():
            expected += sign * row * min(0.05, max(0, 1 - sign * row @ expected) / (row @ row))
    one_pass = {"max_iter": 1, "tol": None, "shuffle": False, "fit_intercept": False}
    [ours] = fit(problem_of(dense, labels), "PassiveAggressiveClassifier", C=0.05, **one_pass)
    assert ours.weights[:, 0] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("learner", "params"), [("svm", {"C": 1e7}), ("LogisticRegression", {"max_iter": 1})]
)
def test_a_solver_that_gives_up_says_so(learner, params):
    problem, _, _ = counts_problem(3)
    assert fit(problem, learner, C=0.01)[0].converged
    assert not fit(problem, learner, **params)[0].converged


def test_more_points_than_lanes():
    (problem, dense, labels), values = counts_problem(3), np.geomspace(0.001, 0.1, 21).tolist()
    for c, ours in zip(values, fit(problem, "svm", {"C": values}, tol=1e-4), strict=True):
        assert_same(ours, LinearSVC(C=c, **EXACT_SVM).fit(dense, labels))


def test_nb_svm_is_an_svm_on_features_scaled_by_log_count_ratios():
    problem, dense, labels = counts_problem(3)
    [ours], present = fit(problem, "nb_svm", C=0.05, power=1, tol=1e-4), dense > 0
    for label in range(3):
        own, rest = (present[rows].sum(0) + 1 for rows in (labels == label, labels != label))
        ratio = np.log(own / own.sum() / (rest / rest.sum()))
        ratio /= np.sqrt(np.average(ratio**2, weights=present.sum(0)))
        theirs = LinearSVC(C=0.05, **EXACT_SVM).fit(dense * ratio, labels == label)
        np.testing.assert_allclose(ours.weights[:, label], theirs.coef_[0] * ratio, atol=5e-3)


def test_a_scikit_learn_classifier_is_a_learner():
    problem, dense, labels = counts_problem(3)
    assert_same(fit(problem, "RidgeClassifier", alpha=2)[0], RidgeClassifier(alpha=2).fit(dense, labels))


def test_a_sweep_too_large_for_memory_names_the_online_learners(monkeypatch):
    monkeypatch.setattr(memory, "available_mb", lambda: 4000)
    shapes = [
        memory.Shape(
            rows=5_000_000, cross_validated_rows=0, classes=4, shortlist=None, width=1_000_000, entries=10**9
        )
    ]
    memory.check_memory("s", Sweep(features=[], learner="perceptron", params={}, grid={}), shapes)
    with pytest.raises(InputError, match=r"s: svm would need about .* GB.*online_logistic"):
        memory.check_memory("s", Sweep(features=[], learner="svm", params={}, grid={}), shapes)


def test_the_memory_estimate_holds_the_scores_of_every_point():
    shapes = [
        memory.Shape(rows=9000, cross_validated_rows=8000, classes=100, shortlist=None, width=10, entries=10)
    ]
    one, many = (
        Sweep(features=[], learner="svm", params={}, grid={"C": [1] * points}) for points in (1, 1001)
    )
    assert memory.needed_mb(many, shapes) - memory.needed_mb(one, shapes) == 1000 * 8000 * 100 * 4 // 10**6
