"""Several labels a row, from Python."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer
from support import LINEAR_LEARNERS, tagged_tickets

import textsweep
from textsweep import TextClassifier

TEXTS, TAGS = zip(*tagged_tickets(500), strict=True)
FRESH, FRESH_TAGS = zip(*tagged_tickets(300, seed=1), strict=True)
BINARIZER = MultiLabelBinarizer().fit(TAGS)


def micro_f1(answers):
    return f1_score(BINARIZER.transform(FRESH_TAGS), BINARIZER.transform(answers), average="micro")


@pytest.mark.parametrize("learner", [*LINEAR_LEARNERS, "MultinomialNB", "RidgeClassifier"])
def test_every_learner_finds_the_tags(learner):
    """A tenth of the tags cannot be found, so 0.947 is the most."""
    assert 0.85 < micro_f1(TextClassifier("hashed", learner).fit(TEXTS, TAGS).predict(FRESH)) < 0.97


def test_answers_come_in_the_form_that_y_had():
    matrix = BINARIZER.transform(TAGS)
    table = pd.DataFrame(matrix, columns=BINARIZER.classes_)
    from_lists = TextClassifier().fit(TEXTS, TAGS)
    assert from_lists.predict(["refund the invoice, my parcel is late", "thanks"]).tolist() in (
        [["billing", "shipping"], []],
        [["shipping", "billing"], []],
    )
    expected = BINARIZER.transform(from_lists.predict(FRESH))
    np.testing.assert_array_equal(TextClassifier().fit(TEXTS, table).predict(FRESH), expected)
    for y in matrix, csr_matrix(matrix):
        estimator = TextClassifier().fit(TEXTS, y)
        assert estimator.classes_.tolist() == [0, 1, 2, 3]
        assert (estimator.predict(FRESH) == expected).mean() > 0.97
    is_exact = (expected == BINARIZER.transform(FRESH_TAGS)).all(1)
    assert from_lists.score(FRESH, FRESH_TAGS) == pytest.approx(is_exact.mean())


def test_a_saved_model_answers_explains_and_takes_a_threshold(tmp_path):
    fitted = TextClassifier().fit(TEXTS, TAGS).model_
    fitted.save(tmp_path / "model.npz")
    model = textsweep.load(tmp_path / "model.npz")
    chances = model.predict_proba(FRESH)
    np.testing.assert_array_equal(chances, fitted.predict_proba(FRESH))
    assert model.predict(FRESH).tolist() == fitted.predict(FRESH).tolist()
    np.testing.assert_array_equal(BINARIZER.transform(model.predict(FRESH, threshold=0.2)), chances >= 0.2)
    explanation = model.explain("my parcel and my invoice", "shipping")
    assert sum(part.share for part in explanation.parts) == pytest.approx(explanation.score, abs=1e-4)
    assert "parcel" in [part.feature for part in explanation.parts[:3]]


def test_an_online_model_learns_a_new_tag():
    model = TextClassifier("hashed", "online_logistic").fit(TEXTS, TAGS).model_
    texts = [f"{text} lawyer" for text in TEXTS[:100]] + list(TEXTS[100:])
    model.partial_fit(texts, [[*tags, "legal"] for tags in TAGS[:100]] + list(TAGS[100:]))
    assert sorted(model.predict(["my lawyer wants a refund of the invoice"])[0]) == ["billing", "legal"]


def test_a_rare_tag_is_found_by_its_name():
    texts, tags = [*TEXTS, "the toast is burnt"], [*TAGS, ["kitchen-fire"]]
    texts += ["kitchen", "on fire"]  # so that the words are known, without the tag
    tags += [[], []]

    def score(**params):
        model = TextClassifier(params=params).fit(texts, tags).model_
        return model.explain("a fire in my kitchen", "kitchen-fire").score

    assert score() > score(name_weight=0) + 0.05
