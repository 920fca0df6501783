"""Above 200 classes, weights are sparse and scores are shortlists."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from support import stories

import textsweep
from textsweep import InputError, TextClassifier
from textsweep.learners.work import Size, narrowed
from textsweep.settings.learners import Sweep

TEXTS, LABELS = zip(*stories(300, 4), strict=True)
FRESH, FRESH_LABELS = zip(*stories(300, 2, seed=1), strict=True)
WORDS = {"kind": "ngrams", "max_words": 1, "max_chars": 0}


@pytest.mark.parametrize(
    ("learner", "peer", "margin"),
    [
        ("svm", LinearSVC(), 0.02),
        ("nb_svm", LinearSVC(), 0.06),
        ("naive_bayes", MultinomialNB(alpha=0.1), 0.02),
        ("logistic", LogisticRegression(), 0.02),
    ],
)
def test_sampling_and_pruning_cost_little_accuracy(learner, peer, margin):
    exact = make_pipeline(TfidfVectorizer(), peer).fit(TEXTS, LABELS).score(FRESH, FRESH_LABELS)
    params = {"alpha": 0.1} if learner == "naive_bayes" else {}
    assert (
        TextClassifier(WORDS, learner, params).fit(TEXTS, LABELS).score(FRESH, FRESH_LABELS) > exact - margin
    )


def test_the_file_follows_the_rows_and_not_features_times_classes(tmp_path):
    def size(classes):
        TextClassifier().fit(*zip(*stories(classes, 3), strict=True)).model_.save(tmp_path / "model.npz")
        with np.load(tmp_path / "model.npz") as arrays:  # before deflating, which only a small array gets
            return sum(array.nbytes for array in arrays.values())

    assert size(1000) < 5 * size(250)


def test_a_saved_model_gives_every_class_a_probability_and_refuses_damage(tmp_path):
    fitted = TextClassifier().fit(TEXTS, LABELS).model_
    fitted.save(tmp_path / "model.npz")
    model = textsweep.load(tmp_path / "model.npz")
    chances = model.predict_proba(FRESH)
    np.testing.assert_array_equal(chances, fitted.predict_proba(FRESH))
    np.testing.assert_allclose(chances.sum(1), 1, atol=1e-5)
    np.testing.assert_array_equal(model.classes_[chances.argmax(1)], model.predict(FRESH))
    assert chances.max(1).mean() == pytest.approx(np.mean(model.predict(FRESH) == FRESH_LABELS), abs=0.1)
    explanation = model.explain(FRESH[0])
    assert sum(part.share for part in explanation.parts) == pytest.approx(explanation.score, abs=1e-4)

    with np.load(tmp_path / "model.npz") as file:
        arrays = dict(file)
    for name in "weights.columns", "weights.counts":
        np.savez(tmp_path / "damaged.npz", **arrays | {name: arrays[name] + 1})
        with pytest.raises(InputError, match="damaged"):
            textsweep.load(tmp_path / "damaged.npz")


@pytest.mark.parametrize(
    ("megabytes", "classes", "tried"),
    [(1, 7000, [1, 2, 3, 4, 5]), (10, 7000, [2, 3, 4]), (500, 7000, [3]), (500, 200, [1, 2, 3, 4, 5])],
)
def test_much_text_in_many_classes_narrows_a_grid_to_its_middle(megabytes, classes, tried):
    sweep = Sweep(features=["ngrams"], learner="svm", params={}, grid={"C": [1, 2, 3, 4, 5]})
    assert narrowed(sweep, Size(megabytes * 10**6, classes, folds=1)).grid == {"C": tried}
