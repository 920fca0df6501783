"""From raw text to one fitted model of cooking's tags."""

from functools import partial

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import MultiLabelBinarizer

from benchmarks import label_peers, peers
from benchmarks.data import labelled
from benchmarks.library import FEATURES, fit_once
from benchmarks.timing import race
from textsweep.settings.sweeps import parse_features

WORDS = parse_features({"kind": "ngrams", "max_words": 1, "max_chars": 0}, "words")


def rows():
    (texts, tags), (tests, test_tags) = labelled("cooking"), labelled("cooking", "test")
    binarizer = MultiLabelBinarizer().fit(tags)

    def precision_at_1(scores, classes):
        return np.mean([classes[best] in own for best, own in zip(scores.argmax(1), test_tags, strict=True)])

    def libmultilabel(vectorizer):
        return {
            f"LibMultiLabel, {method}": partial(label_peers.libmultilabel, method, vectorizer)
            for method in ("1vsrest", "tree")
        }

    races = {
        "`ngrams`": (
            FEATURES["ngrams"],
            {"scikit-learn": label_peers.scikit_learn} | libmultilabel(peers.tf_idf),
        ),
        "single words": (WORDS, libmultilabel(TfidfVectorizer)),
    }

    def note(scorer, score):
        ours = precision_at_1(scorer.score_texts(tests)[0], scorer.classes)
        return f"precision at 1: {ours:.3f} against {precision_at_1(score(tests), binarizer.classes_):.3f}"

    for title, (features, rivals) in races.items():
        ours = partial(fit_once, texts, tags, features, "svm")
        theirs = {
            name: partial(fit, texts, binarizer.transform(tags).astype(bool)) for name, fit in rivals.items()
        }
        yield race(f"`svm` on {title}, 736 labels", "Python", "12,404 questions", ours, theirs, note)
