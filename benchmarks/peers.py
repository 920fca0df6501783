"""Peers that several sections use, set up as their experts would."""

import ctypes
import re
from contextlib import contextmanager
from functools import cache

import fasttext
import numpy as np
import spacy
from nltk.stem.snowball import SnowballStemmer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import FeatureUnion

from benchmarks.data import FOLDER
from textsweep.compute.parallel import thread_count
from textsweep.settings.data import Part

TOKEN = r"[^\W\u4e00-\u9fff]+|\S"  # a word, a Chinese character or a mark of punctuation
_M_PERTURB = -6
_TUNED = ["dim", "epoch", "lr", "minn", "maxn", "wordNgrams", "bucket", "minCount"]


def tf_idf(window=300):
    """What `ngrams` is: words and their pairs, and characters from the start of a text."""
    shared = {"sublinear_tf": True, "dtype": np.float32}
    words = TfidfVectorizer(ngram_range=(1, 2), token_pattern=TOKEN, **shared)
    characters = TfidfVectorizer(
        analyzer="char_wb", ngram_range=(2, 4), preprocessor=lambda text: text[:window].lower(), **shared
    )
    return FeatureUnion(
        [("words", words), ("characters", characters)], transformer_weights={"characters": 0.6}
    )


def stemmed(texts):
    stem = cache(SnowballStemmer("english").stem)
    return [" ".join(stem(token.lower_) for token in doc) for doc in spacy.blank("en").tokenizer.pipe(texts)]


def for_fasttext(text):
    """Lower case, with punctuation and Chinese characters set apart."""
    return " ".join(re.findall(TOKEN, text.lower()))


def fasttext_file(path, texts, labels):
    """Each of `labels` is one label, or a list of them."""
    tags = (" ".join(f"__label__{label}" for label in np.ravel(own)) for own in labels)
    path.write_text("".join(f"{own} {for_fasttext(text)}\n" for text, own in zip(texts, tags, strict=True)))
    return str(path)


def fasttext_parts(texts, labels, part):
    """The files of train, valid and test, and of train and valid together."""
    masks = part == Part.TRAIN, part == Part.VALID, part == Part.TEST, part != Part.TEST
    return [fasttext_file(FOLDER / f"{at}.txt", texts[rows], labels[rows]) for at, rows in enumerate(masks)]


@contextmanager
def zeroed_memory():
    """Below ten threads, fastText 0.9.3 leaves part of its matrix as malloc gave it, and fails at random."""
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(_M_PERTURB, 255)
    try:
        yield
    finally:
        mallopt(_M_PERTURB, 0)


def train_fasttext(path, **settings):
    with zeroed_memory():
        return fasttext.train_supervised(path, thread=thread_count(), verbose=0, **settings)


def autotuned(train, valid, **fixed):
    """The settings that fastText finds in a minute."""
    found = train_fasttext(train, autotuneValidationFile=valid, autotuneDuration=60, **fixed).f.getArgs()
    return {name: getattr(found, name) for name in _TUNED} | fixed
