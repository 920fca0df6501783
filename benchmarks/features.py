"""From texts to a matrix, fitted on them."""

from functools import partial

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer, TfidfVectorizer

from benchmarks import peers
from benchmarks.data import labelled
from benchmarks.library import FEATURES, features_of
from benchmarks.timing import race
from textsweep.compute.parallel import text_blocks
from textsweep.features import bow
from textsweep.features.stems import stems_for


def blocks(name, texts):
    return features_of(FEATURES[name], texts, np.arange(len(texts)) % 2).blocks(
        ["features"], np.ones(len(texts), bool)
    )


def tokenize(texts):
    stems_for.cache_clear()
    return np.concatenate([bow.Encoder.tokenize(FEATURES["bow"], block) for block in text_blocks(texts)])


def count(tokens):
    some = np.array_split(tokens, len(tokens) // 1000)
    return list(map(bow.Encoder.fit(FEATURES["bow"], some).transform, some))


def rows():
    vectorizers = {
        "hashed": (
            "HashingVectorizer",
            HashingVectorizer(token_pattern=r"\w+", ngram_range=(1, 2), n_features=2**25, norm=None),
        ),
        "ngrams": ("TfidfVectorizer", peers.tf_idf()),
        "phrases": (
            "TfidfVectorizer",
            TfidfVectorizer(token_pattern=r"\w+|[^\w\s]", ngram_range=(1, 3), min_df=2, sublinear_tf=True),
        ),
    }
    for given, (texts, _) in {"5,574 SMS": labelled("sms"), "25,000 reviews": labelled("imdb")}.items():
        theirs = {"spaCy + NLTK": partial(peers.stemmed, texts)}
        yield race("tokenize and stem", "Python", given, partial(tokenize, texts), theirs)
        counter = CountVectorizer(
            lowercase=False, tokenizer=str.split, token_pattern=None, ngram_range=(1, 2), min_df=3
        )
        theirs = {"CountVectorizer": partial(counter.fit_transform, tokens := tokenize(texts))}
        yield race("`bow` from tokens", "Python", given, partial(count, tokens), theirs)
        for name, (peer, vectorizer) in vectorizers.items():
            theirs = {peer: partial(vectorizer.fit_transform, texts)}
            yield race(f"`{name}`", "Python", given, partial(blocks, name, texts), theirs)
