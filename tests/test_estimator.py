import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from support import tickets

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
    ]:
        with pytest.raises(InputError, match=message):
            TextClassifier().fit(texts, labels)
