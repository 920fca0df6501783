"""Several labels a row: figures and learners against scikit-learn, and calibration against a known truth."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from support import sparse

from textsweep.evaluation.label_thresholds import choose_label_thresholds
from textsweep.learners.dual_descent import INTERCEPT_SCALING
from textsweep.learners.problem import Problem
from textsweep.learners.solve import solve
from textsweep.model.scores import Scores
from textsweep.reading.classes import Classes
from textsweep.reading.targets import Targets
from textsweep.settings.learners import Sweep
from textsweep.tasks import multi_label


def targets_of(indicators):
    classes = Classes(map(str, range(indicators.shape[1])))
    return Targets.from_labels(classes, [list(map(str, np.flatnonzero(row))) for row in indicators])


def drawn(rows, seed):
    """Scores, each label's true probability, and labels drawn with it."""
    rng = np.random.default_rng(seed)
    scores = rng.normal(-1, 1, (rows, 6)).astype(np.float32)
    chances = expit(3 * scores + np.linspace(-1.5, 1.5, 6))
    return Scores(scores), chances, rng.random(chances.shape) < chances


@pytest.fixture(scope="module")
def head():
    scores, _, truth = drawn(5000, 0)
    return multi_label.calibrate(scores, targets_of(truth))


def test_probabilities_come_close_to_the_true_ones(head):
    scores, chances, _ = drawn(1000, 1)
    assert np.abs(head.all_probabilities(scores) - chances).mean() < 0.02


def test_figures_equal_scikit_learns(head):
    scores, _, truth = drawn(400, 2)
    outcome = multi_label.MultiLabelOutcome(scores, targets_of(truth), head)
    answered = np.array([np.isin(list(head.classes), labels) for labels in head.labels(scores)])
    figures = outcome.figures(None, units=np.arange(400))
    names = "precision", "recall", "f1"
    for average in "micro", "macro":
        expected = metrics.precision_recall_fscore_support(truth, answered, average=average)
        assert [figures[average][name] for name in names] == pytest.approx(expected[:3])
    per_label = np.array(metrics.precision_recall_fscore_support(truth, answered, average=None)[:3]).T
    np.testing.assert_allclose(
        [[own[name] for name in names] for own in figures["classes"].values()], per_label
    )
    assert figures["exact_match"] == pytest.approx(metrics.accuracy_score(truth, answered))
    ranked = np.take_along_axis(truth, np.argsort(-head.all_probabilities(scores)), 1)
    assert figures["precision_at"] == pytest.approx({str(k): ranked[:, :k].mean() for k in (1, 3, 5)})


def test_intervals_hold_the_figure_of_endless_rows(head):
    def figures(rows, seed):
        scores, _, truth = drawn(rows, seed)
        return multi_label.MultiLabelOutcome(scores, targets_of(truth), head).figures(
            None, units=np.arange(rows)
        )

    true, draws = figures(30_000, 99), [figures(300, seed) for seed in range(100, 140)]
    for kind, name in ("micro", "f1"), ("macro", "recall"), ("precision_at", "1"):
        low, high = np.array([own["intervals"][f"{kind}.{name}"] for own in draws]).T
        assert ((low <= true[kind][name]) & (true[kind][name] <= high)).mean() >= 0.85
        assert (high - low).max() < 0.15


def test_a_rare_labels_threshold_stays_near_the_common_one():
    """Labels 1 and 2 are both true from 0.2 up, and label 0 from 0.6 up. Label 2 has three true rows."""
    chances = [np.linspace(0, 1, 5000), np.linspace(0, 0.4, 1000), np.linspace(0, 0.4, 6)]
    truth = [own > least for own, least in zip(chances, (0.6, 0.2, 0.2), strict=True)]
    numbers = np.repeat([0, 1, 2], [5000, 1000, 6])
    actual = np.array([own.sum() for own in truth])
    common, frequent, rare = choose_label_thresholds(
        np.concatenate(chances), np.concatenate(truth), numbers, actual
    )
    assert (common, frequent) == pytest.approx((0.6, 0.22), abs=0.03)
    assert rare > 0.5


@pytest.mark.parametrize(
    ("learner", "peer"),
    [
        ("svm", LinearSVC(C=0.3, tol=1e-8, intercept_scaling=INTERCEPT_SCALING)),
        ("logistic", LogisticRegression(alpha=1 / 0.3, tol=1e-8)),
    ],
)
def test_each_label_is_scikit_learns_yes_or_no(learner, peer):
    rng = np.random.default_rng(0)
    dense = rng.poisson(0.4, (300, 30)).astype(float)
    truth = dense @ rng.normal(size=(30, 4)) + rng.normal(size=(300, 4)) > 2
    problem = Problem([sparse(dense)], multi_label.loss(targets_of(truth)), 30, seed=0)
    params = {"C": 0.3, "tol": 1e-5, "class_weight": "none"}
    [(_, fitted)] = solve(problem, Sweep(features=[], learner=learner, params=params, grid={}), [{}])
    expected = np.array([peer.fit(dense, column).decision_function(dense) for column in truth.T]).T
    np.testing.assert_allclose(dense @ fitted.weights + fitted.bias, expected, atol=0.01)


def test_one_right_answer_does_not_make_a_label_certain(head):
    """Wilson's interval for one of one starts at 0.2065."""
    truth = np.eye(6, dtype=bool)[[0] + [1] * 40]
    scores = np.where(truth, 5, -5).astype(np.float32)
    scores[1] = -5
    figures = multi_label.MultiLabelOutcome(Scores(scores), targets_of(truth), head).figures(
        None, units=np.arange(41)
    )
    assert figures["intervals"]["classes.0.precision"] == pytest.approx([0.2065, 1], abs=1e-4)
    assert figures["intervals"]["micro.precision"][0] < 0.92
