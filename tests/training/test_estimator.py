import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import get_tags
from support import LINEAR_LEARNERS, tickets

from textsweep import InputError, TextClassifier

TEXTS, LABELS = map(list, zip(*tickets(300, (10, 2)), strict=True))


def test_it_works_in_a_pipeline_under_cross_validation():
    pipeline = make_pipeline(
        FunctionTransformer(lambda texts: [text.upper() for text in texts]), TextClassifier()
    )
    for scoring in "accuracy", "roc_auc":
        assert cross_val_score(pipeline, TEXTS, LABELS, cv=3, scoring=scoring).min() > 0.8


def test_it_can_be_cloned_and_searched():
    estimator = TextClassifier({"kind": "hashed"}, "naive_bayes", grid={"alpha": [1, 1e6]})
    assert clone(estimator).get_params() == estimator.get_params()
    assert estimator.fit(TEXTS, LABELS).best_params_ == {"alpha": 1}
    search = GridSearchCV(TextClassifier(), {"params": [{"C": 1e-9}, {"C": 1}]}, cv=2).fit(TEXTS, LABELS)
    assert search.best_params_ == {"params": {"C": 1}}


def test_labels_keep_their_type_and_the_order_of_rows_does_not_matter():
    estimator, order = TextClassifier().fit(TEXTS, LABELS), np.argsort(LABELS)
    assert estimator.classes_.tolist() == [2, 10]
    assert estimator.predict(["refund my invoice"]).tolist() == [10]
    sorted_by_class = TextClassifier().fit(np.array(TEXTS)[order], np.array(LABELS)[order])
    assert np.array_equal(sorted_by_class.predict_proba(TEXTS), estimator.predict_proba(TEXTS))


def test_misuse_is_refused():
    with pytest.raises(NotFittedError):
        TextClassifier().predict(["a"])
    for texts, labels, message in [
        ("ab", [0, 1], "one string"),
        (TEXTS, LABELS[1:], "one label per text"),
        (["a", "b"], [1, None], "Label 1 is missing"),
        (["a", "b"], [1, 1], "2 to"),
        (TEXTS, np.linspace(0, 1, 300), "continuous"),
    ]:
        with pytest.raises(InputError, match=message):
            TextClassifier().fit(texts, labels)


def test_its_tags_say_that_it_takes_strings():
    tags = get_tags(TextClassifier())
    assert (tags.estimator_type, tags.input_tags.string, tags.input_tags.two_d_array) == (
        "classifier",
        True,
        False,
    )


def test_y_may_be_a_column_vector_or_whole_floats():
    expected = TextClassifier().fit(TEXTS, LABELS).predict_proba(TEXTS)
    for y in np.array(LABELS)[:, None], pd.DataFrame({"label": LABELS}), np.float32(LABELS):
        assert np.array_equal(TextClassifier().fit(TEXTS, y).predict_proba(TEXTS), expected)


def test_spellings_of_a_label_are_one_class_as_in_evaluate():
    labels = [
        ("Spam" if at % 3 == 0 else "spam") if label == 10 else "ham" for at, label in enumerate(LABELS)
    ]
    estimator = TextClassifier().fit(TEXTS, labels)
    assert estimator.classes_.tolist() == ["ham", "spam"]
    assert estimator.score(TEXTS, labels) == np.mean(estimator.predict(TEXTS) == np.char.lower(labels)) > 0.9


@pytest.mark.parametrize("learner", [*LINEAR_LEARNERS, "RidgeClassifier", "MultinomialNB"])
def test_weights_on_rows_do_what_weights_on_classes_do(learner):
    is_ten, params = (
        np.equal(LABELS, 10),
        {"passes": 2} if "perceptron" in learner or "online" in learner else {},
    )
    by_class = TextClassifier("hashed", learner, params | {"class_weight": {True: 5}}).fit(TEXTS, is_ten)
    by_row = TextClassifier("hashed", learner, params).fit(TEXTS, is_ten, sample_weight=1 + 4 * is_ten)
    plain = TextClassifier("hashed", learner, params).fit(TEXTS, is_ten)
    np.testing.assert_allclose(by_row.decision_function(TEXTS), by_class.decision_function(TEXTS), atol=1e-3)
    assert not np.allclose(plain.decision_function(TEXTS), by_row.decision_function(TEXTS), atol=1e-2)


def test_a_row_of_no_weight_is_absent():
    weighted = TextClassifier().fit(TEXTS, LABELS, sample_weight=np.arange(300) < 200)
    assert np.array_equal(
        weighted.predict_proba(TEXTS), TextClassifier().fit(TEXTS[:200], LABELS[:200]).predict_proba(TEXTS)
    )


def test_a_parameter_that_depends_on_the_classes_is_not_refused():
    assert (
        TextClassifier("hashed", "MultinomialNB", {"class_prior": [0.5, 0.5]})
        .fit(TEXTS, LABELS)
        .score(TEXTS, LABELS)
        > 0.8
    )


def test_it_warns_where_its_solver_gives_up():
    with pytest.warns(ConvergenceWarning, match="stopped before it converged"):
        TextClassifier(learner="LogisticRegression", params={"max_iter": 1}).fit(TEXTS, LABELS)
