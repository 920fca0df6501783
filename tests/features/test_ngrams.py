import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from support import tickets

from textsweep.features.ngrams import Encoder
from textsweep.settings.features import Hashed, Ngrams


def fitted(settings, texts):
    return Encoder.fit(settings, [Encoder.tokenize(settings, texts)])


def names(settings, text):
    return [found.name for found in fitted(settings, [text]).locate(text)]


def documented_slot(words, bits):
    """As docs/model-format.md defines it."""
    value = 0
    for word in words:
        token = 0xCBF29CE484222325
        for character in word:
            token = (token ^ ord(character)) * 0x100000001B3 % 2**64
        value = ((value ^ value >> 32) + token) * 0x9E3779B97F4A7C15 % 2**64
    return value >> 64 - bits


@given(st.lists(st.text("abÉяЖ7_ ,!\t", max_size=30), min_size=1, max_size=4), st.booleans())
def test_the_kernel_counts_what_plain_python_counts(texts, clean):
    rows = Encoder.tokenize(Hashed(clean=clean), texts)
    for text, (start, stop) in zip(texts, pairwise(rows.indptr), strict=True):
        words = re.findall(r"\w+", text.lower()) if clean else text.split()
        expected = Counter(documented_slot(gram, 25) for gram in [*zip(words), *pairwise(words)])
        assert dict(zip(rows.indices[start:stop], rows.data[start:stop], strict=True)) == expected


def test_tf_idf_equals_scikit_learns():
    def analyze(text):
        words = text.split()
        padded = [f" {word} " for word in words]
        return (
            words
            + list(pairwise(["", *words, ""]))
            + [
                ("char", word[at : at + n])
                for word in padded
                for n in (2, 3)
                for at in range(len(word) - n + 1)
            ]
        )

    texts, settings = (
        [text for text, _ in tickets(60)],
        Ngrams(max_chars=3, char_weight=1, min_count=2, bits=26),
    )
    ours = fitted(settings, texts[:50]).transform(Encoder.tokenize(settings, texts)).to_scipy()
    reference = TfidfVectorizer(
        analyzer=lambda text: list(map(repr, analyze(text))), sublinear_tf=True, min_df=2
    )
    theirs = reference.fit(texts[:50]).transform(texts)
    assert ours.shape == theirs.shape
    np.testing.assert_allclose((ours @ ours.T).toarray(), (theirs @ theirs.T).toarray(), atol=1e-5)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("我爱NLP", ["我", "爱", "nlp"]),
        ("น้ำดี", ["น้", "ำ", "ดี"]),
        ("a\u00a0I\u3000x\u2028y", ["a", "i", "x", "y"]),
        ("ok👍🏽😀", ["ok", "👍🏽", "😀"]),
    ],
)
def test_every_script_gives_words(text, words):
    assert names(Hashed(bigrams=False), text) == words


def test_features_read_as_the_n_grams_that_they_are():
    found = names(Ngrams(min_chars=3, max_chars=3, opening=1), "Hi you")
    assert set(found) == {
        "‹start› hi",
        "hi",
        "hi you",
        "you",
        "you ‹end›",
        "‹early› hi",
        "[_hi]",
        "[hi_]",
        "[_yo]",
        "[you]",
        "[ou_]",
    }


@given(st.lists(st.text(max_size=400), min_size=1, max_size=3))
def test_a_row_does_not_depend_on_its_neighbours_and_all_of_it_can_be_located(texts):
    settings = Ngrams(max_words=3, opening=5, bits=20)
    encoder = fitted(settings, texts)
    together = encoder.transform(Encoder.tokenize(settings, texts))
    for text, (start, stop) in zip(texts, pairwise(together.indptr), strict=True):
        alone = encoder.transform(Encoder.tokenize(settings, [text]))
        assert alone.data.tolist() == together.data[start:stop].tolist()
        assert {found.column for found in encoder.locate(text)} == set(together.indices[start:stop])
