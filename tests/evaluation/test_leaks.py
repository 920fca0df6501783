"""Close copies across the split, and words that give the label away."""

import random

from support import made_up_word, targets_of, tickets

from textsweep.evaluation.copies import has_close_copy
from textsweep.evaluation.giveaway import find_giveaways

RNG = random.Random(0)


def sentences(count, words=12):
    return [" ".join(made_up_word(RNG) for _ in range(words)) for _ in range(count)]


def test_another_signature_or_a_quoting_reply_is_a_close_copy():
    learned, new, replies = sentences(300), sentences(100), sentences(1, 40)
    test = [f"{learned[0]} Regards from the road", f"{replies[0]} > {learned[1]}", learned[2][20:], *new]
    found = has_close_copy([test[:50], test[50:]], [[f"{text} Sent from a phone" for text in learned]])
    assert found.tolist() == [True] * 3 + [False] * 100


def test_a_long_disclaimer_on_every_text_makes_no_copies():
    [disclaimer] = sentences(1, 60)
    test, learned = ([f"{text} {disclaimer}" for text in sentences(count)] for count in (40, 300))
    assert not has_close_copy([test], [learned]).any()


def test_a_word_that_gives_the_label_away_is_named():
    texts, labels = zip(*tickets(300, range(3)), strict=True)
    assert find_giveaways(texts, targets_of(labels)) == []
    tagged = [f"[Q7] {text}" if label == 1 else text for text, label in zip(texts, labels, strict=True)]
    [found] = find_giveaways(tagged, targets_of(labels))
    assert (found.label, found.feature, found.rows) == ("c1", "q7", labels.count(1))
