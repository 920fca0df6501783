"""What every learner's model does, on every kind of features."""

import pickle

import numpy as np
import pandas as pd
import pytest
from support import LINEAR_LEARNERS, tickets

import textsweep
from textsweep import InputError, TextClassifier
from textsweep.settings.learners import LEARNERS

ODD = ["", "   ", "zzzz", "\ud800", "é" * 5000, "refund 👍 退款", "a\x00b"]
ONLINE = [name for name, learner in LEARNERS.items() if learner.online]


def trained(rows, features="hashed", learner="svm", **params):
    return TextClassifier(features, learner, params).fit(*zip(*rows, strict=True)).model_


def accuracy(model, rows):
    return np.mean(
        [
            guess == label
            for guess, (_, label) in zip(model.predict([text for text, _ in rows]), rows, strict=True)
        ]
    )


@pytest.mark.parametrize("labels", [("no", "yes"), ("billing", "shipping", "account")])
@pytest.mark.parametrize(
    ("features", "learner"),
    [*(("ngrams", name) for name in LINEAR_LEARNERS), (["bow", "hashed"], "logistic")],
)
def test_it_learns_reloads_and_explains(tmp_path, features, learner, labels):
    model, unseen = trained(tickets(400, labels), features, learner), tickets(200, labels, seed=1)
    assert accuracy(model, unseen) > 0.75
    model.save(tmp_path / "model.npz")
    texts = [text for text, _ in unseen[:10]] + ODD
    chances = textsweep.load(tmp_path / "model.npz").predict_proba(texts)
    assert np.array_equal(chances, model.predict_proba(texts))
    np.testing.assert_allclose(chances.sum(1), 1)
    assert np.array_equal(model.predict(texts), model.classes_[chances.argmax(1)])
    for text, scores in zip(texts, model.decision_function(texts), strict=True):
        for label, score in zip(model.classes_, scores, strict=True):
            assert sum(part.share for part in model.explain(text, label).parts) == pytest.approx(
                score, abs=1e-4
            )


def test_an_explanation_points_at_the_word():
    top = trained(tickets(400)).explain("Please, REFUND it").parts[0]
    assert (top.feature, top.spans) == ("refund", [(8, 14)])


def test_texts_come_in_any_container_but_not_as_one_string():
    model = trained(tickets(100))
    assert (
        model.predict(pd.Series(["cafe\u0301 refund", None], index=[5, 3])).tolist()
        == model.predict(iter(["café refund", ""])).tolist()
    )
    assert model.predict_proba([]).shape == (0, 3)
    assert model.predict(["zzzz", "refund invoice"], threshold=0.8).tolist() == [None, "billing"]
    assert pickle.loads(pickle.dumps(model)).predict(["parcel"]).tolist() == ["shipping"]
    for wrong, message in [
        ("refund", "one string"),
        ([1], "of type int"),
        (None, "got NoneType"),
        ({"body": ["x"]}, "one column"),
        (pd.DataFrame({"a": ["x"]}), "no column 'text'"),
    ]:
        with pytest.raises(InputError, match=message):
            model.predict(wrong)


@pytest.mark.parametrize("learner", ONLINE)
def test_an_online_model_goes_on_with_new_words_and_classes(tmp_path, learner):
    trained(tickets(300, ("billing", "shipping")), learner=learner).save(tmp_path / "model.npz")
    model = textsweep.load(tmp_path / "model.npz")
    model.partial_fit(["gazebo pergola", "invoice", "parcel"] * 20, ["garden", "Billing", "shipping"] * 20)
    assert model.classes_.tolist() == ["billing", "shipping", "garden"]
    assert model.predict(["gazebo pergola", "refund overdue bill", "courier tracking late"]).tolist() == [
        "garden",
        "billing",
        "shipping",
    ]


def test_going_on_with_floats_adds_no_class():
    model = trained(tickets(100, (0, 1)), learner="online_logistic")
    assert model.partial_fit(["refund", "parcel"], np.float32([0, 1])).classes_.tolist() == ["0", "1"]


def test_going_on_is_one_more_pass():
    rows = tickets(200)
    one, two = (trained(rows, learner="perceptron", passes=passes) for passes in (1, 2))
    one.partial_fit(*zip(*rows, strict=True))
    np.testing.assert_allclose(one.scorer.linear.weights, two.scorer.linear.weights, atol=1e-5)


def test_only_an_online_model_goes_on():
    with pytest.raises(InputError, match="Only an online learner"):
        trained(tickets(50)).partial_fit(["a"], ["billing"])
