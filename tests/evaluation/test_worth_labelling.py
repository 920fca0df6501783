import numpy as np

from textsweep.evaluation.worth_labelling import worth_labelling

THANKS = [f"thank you so much {name}" for name in ("ann", "bob", "cy", "di", "ed", "flo", "gus", "hal")]
OTHERS = ["my parcel went to another street", "the invoice shows a fee twice", "password reset link expired"]


def test_of_many_like_texts_one_stands_for_all():
    margins = np.array([0.1] * len(THANKS) + [0.15] * len(OTHERS))
    chosen = [(THANKS + OTHERS)[at] for at in worth_labelling(THANKS + OTHERS, margins, [], 4)]
    assert set(chosen) > set(OTHERS)


def test_a_sure_text_and_one_like_a_labelled_text_come_last():
    order = worth_labelling(OTHERS, np.array([5, 0.1, 0.1]), ["the invoice shows a fee twice again"], 3)
    assert order[0] == 2
    assert sorted(order) == [0, 1, 2]
