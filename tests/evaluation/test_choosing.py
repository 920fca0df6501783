import numpy as np
import pytest
from scipy.special import softmax
from support import tickets

from textsweep.evaluation.blending import blends
from textsweep.evaluation.calibration import fit_temperature
from textsweep.evaluation.metrics import Outcome
from textsweep.evaluation.operating import at_threshold, choose_threshold
from textsweep.model.corpus import Corpus, View
from textsweep.model.decision import probabilities
from textsweep.model.training import Member, fit_members
from textsweep.settings.data import OperatingPoint
from textsweep.settings.features import Hashed, Ngrams
from textsweep.settings.learners import Sweep


def drawn(logits):
    return (softmax(logits, axis=1).cumsum(1) < np.random.default_rng(1).random((len(logits), 1))).sum(1)


@pytest.mark.parametrize("temperature", [0.01, 1, 500])
def test_the_temperature_that_made_the_labels_is_found(temperature):
    logits = 2 * np.random.default_rng(0).normal(size=(8000, 4))
    assert fit_temperature(logits * temperature, drawn(logits)) == pytest.approx(temperature, rel=0.05)


@pytest.mark.parametrize(
    "scores", [np.zeros((4, 2)), np.array([[0.0, 1], [1, 0]] * 2), np.array([[1.0, 0], [0, 1]] * 2)]
)
def test_constant_wrong_or_perfect_scores_keep_their_labels_and_some_doubt(scores):
    chances = probabilities(scores, fit_temperature(scores, np.array([0, 1, 0, 1])))
    assert np.array_equal(chances.argmax(1), scores.argmax(1))
    assert chances.max() < 0.95


def test_a_blend_takes_what_adds_evidence_at_its_true_scale():
    first, second, noise = np.random.default_rng(0).normal(size=(3, 8000, 3))
    [scales] = blends({"noise": noise, "first": first, "second": second * 10}, drawn(2 * first + second))
    assert scales == pytest.approx({"first": 2, "second": 0.1}, rel=0.1)


def test_a_blend_is_one_linear_model_that_scores_like_the_sum_of_its_members():
    texts, labels = zip(*tickets(100, range(3)), strict=True)
    corpus = Corpus.of({"a": Ngrams(), "b": Hashed()}, list(texts), np.array(labels), list("xyz"), 0)
    view = View(corpus, np.arange(100) < 80)
    members = [
        Member("", Sweep(features=features, learner=learner, params={}, grid={}), {}, scale)
        for features, learner, scale in [(["b"], "naive_bayes", 0.5), (["a", "b"], "svm", 3)]
    ]
    expected = sum(
        member.scale * fit_members(view, [member]).score_rows(view, ~view.fit) for member in members
    )
    np.testing.assert_allclose(fit_members(view, members).score_rows(view, ~view.fit), expected, atol=1e-4)


def test_features_are_fitted_on_the_chosen_rows_alone():
    corpus = Corpus.of(
        {"a": Hashed(bigrams=False)}, ["x y", "held out", "y z"], np.array([0, 1, 1]), ["p", "q"], 0
    )
    assert View(corpus, np.array([True, False, True])).encoder("a").width == 3


def test_thresholds_by_hand():
    spam = np.array([0.99, 0.9, 0.8, 0.7, 0.4, 0.05])
    held, classes = Outcome(np.log(np.c_[1 - spam, spam]), np.array([1, 1, 0, 1, 1, 0]), 1), ["ham", "spam"]
    for target, probability, figures in [
        (OperatingPoint(precision=0.99, label="Spam"), 0.85, {"precision": 1, "recall": 0.5}),
        (OperatingPoint(precision=0.8, label="spam"), 0.225, {"precision": 0.8, "recall": 1}),
        (OperatingPoint(accuracy=0.8), 0.65, {"accuracy": 0.8, "coverage": 5 / 6}),
    ]:
        threshold = choose_threshold(held, target, classes)
        assert threshold.probability == pytest.approx(probability)
        assert at_threshold(held, threshold, classes) == pytest.approx(figures)
    assert choose_threshold(
        held, OperatingPoint(precision=0.9, label="ham"), classes
    ).probability == pytest.approx(0.775)
    assert choose_threshold(held[np.array([2, 4])], OperatingPoint(accuracy=0.5), classes) is None
