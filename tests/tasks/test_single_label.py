import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import binomtest
from sklearn import metrics
from support import outcome_of, targets_of

from textsweep.evaluation.intervals import share_interval
from textsweep.model.scores import Scores
from textsweep.tasks import single_label


def outcome(classes, rows=300, seed=0):
    rng = np.random.default_rng(seed)
    labels = rng.integers(classes, size=rows)
    return outcome_of((rng.normal(size=(rows, classes)) + np.eye(classes)[labels]).round(1), labels, 0.7)


@pytest.mark.parametrize("never_predicted", [False, True])
@pytest.mark.parametrize("classes", [2, 5])
def test_every_metric_equals_scikit_learns(classes, never_predicted):
    ours = outcome(classes)
    ours.scores.values[:, 0] -= 9 * never_predicted
    found = ours.figures(beta=2)
    truth, guess, chances = ours.labels, ours.scores.values.argmax(1), ours.chances
    np.testing.assert_allclose(chances, softmax(ours.scores.values / 0.7, axis=1))
    assert found["accuracy"] == metrics.accuracy_score(truth, guess)
    assert found["confusion"] == metrics.confusion_matrix(truth, guess).tolist()
    assert found["log_loss"] == pytest.approx(metrics.log_loss(truth, chances))
    assert found["auc"] == pytest.approx(
        metrics.roc_auc_score(truth, chances[:, 1] if classes == 2 else chances, multi_class="ovr")
    )
    for average in "micro", "macro", None:
        expected = metrics.precision_recall_fscore_support(truth, guess, average=average, zero_division=0)[:3]
        expected += (metrics.fbeta_score(truth, guess, beta=2, average=average, zero_division=0),)
        for name, value in zip(["precision", "recall", "f1", "f_beta"], expected, strict=True):
            assert (
                found[average][name] if average else [own[name] for own in found["classes"].values()]
            ) == pytest.approx(value)


def test_a_class_that_neither_occurs_nor_is_predicted_stays_out_of_the_mean():
    ours = outcome(4)
    wider = outcome_of(np.c_[ours.scores.values, np.full(300, -np.inf)], ours.labels, 0.7)
    assert wider.macro_f1 == pytest.approx(metrics.f1_score(ours.labels, ours.predicted, average="macro"))
    assert wider.auc == pytest.approx(ours.auc)


def test_calibration_error_by_hand():
    scores = np.log([[0.95, 0.05]] * 4 + [[0.35, 0.65]] * 2)
    assert outcome_of(scores, np.array([0, 0, 0, 1, 1, 1])).figures(None)[
        "calibration_error"
    ] == pytest.approx((4 * 0.2 + 2 * 0.35) / 6)


def test_the_interval_is_wilsons_and_copies_do_not_narrow_it():
    right, wilson = np.arange(200) < 170, list(binomtest(170, 200).proportion_ci(method="wilson"))
    assert share_interval(right, np.arange(200)) == pytest.approx(wilson)
    assert share_interval(np.repeat(right, 5), np.repeat(np.arange(200), 5)) == pytest.approx(wilson)


def test_one_group_is_one_piece_of_evidence():
    low, high = share_interval(np.arange(200) < 170, np.zeros(200))
    assert high - low > 0.7


def test_the_macro_f1_interval_covers_the_truth_about_95_times_in_100():
    truth = outcome(3, 200_000).macro_f1
    intervals = [outcome(3, 150, seed).summary(np.arange(150))["macro_f1_interval"] for seed in range(100)]
    assert 88 <= sum(low <= truth <= high for low, high in intervals) <= 99


def test_the_majority_class_comes_from_the_known_rows():
    found = single_label.majority(targets_of([1, 1, 0]), targets_of([0, 0, 0, 1]))
    assert found == {"label": "c1", "accuracy": 0.25, "macro_f1": pytest.approx(0.2)}


def drawn(logits):
    return (softmax(logits, axis=1).cumsum(1) < np.random.default_rng(1).random((len(logits), 1))).sum(1)


def temperature(scores, labels):
    return single_label.calibrate(Scores(scores), targets_of(labels, scores.shape[1])).temperature


@pytest.mark.parametrize("true", [0.01, 1, 500])
def test_the_temperature_that_made_the_labels_is_found(true):
    logits = 2 * np.random.default_rng(0).normal(size=(8000, 4))
    assert temperature(logits * true, drawn(logits)) == pytest.approx(true, rel=0.05)


@pytest.mark.parametrize("rows", [100, 100_000])
def test_a_class_that_only_test_has_leaves_the_temperature_as_it_is(rows):
    logits = 2 * np.random.default_rng(0).normal(size=(rows, 4))
    assert temperature(np.c_[np.full(rows, -np.inf), logits], drawn(logits) + 1) == temperature(
        logits, drawn(logits)
    )


@pytest.mark.parametrize(
    "scores", [np.zeros((4, 2)), np.array([[0.0, 1], [1, 0]] * 2), np.array([[1.0, 0], [0, 1]] * 2)]
)
def test_constant_wrong_or_perfect_scores_keep_their_labels_and_some_doubt(scores):
    chances = outcome_of(scores, [0, 1, 0, 1], temperature(scores, [0, 1, 0, 1])).chances
    assert np.array_equal(chances.argmax(1), scores.argmax(1))
    assert chances.max() < 0.95
