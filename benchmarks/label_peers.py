"""Peers for several labels a row. Each takes texts and an indicator matrix, and gives a function that scores."""

import sys
from contextlib import redirect_stdout
from functools import partial

import numpy as np
from joblib import parallel_config
from libmultilabel import linear
from scipy.sparse import csr_matrix
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import LinearSVC

from benchmarks import peers
from benchmarks.data import FOLDER
from textsweep.compute.parallel import thread_count


def scikit_learn(texts, truth, c=1.0):
    vectorizer, is_known = peers.tf_idf(), truth.any(0)
    model = OneVsRestClassifier(LinearSVC(C=c, tol=0.1), n_jobs=thread_count())
    with parallel_config(backend="threading"):
        model.fit(vectorizer.fit_transform(texts).astype(float), truth[:, is_known])
    return lambda new: _widened(model.decision_function(vectorizer.transform(new)), is_known)


def libmultilabel(method, vectorizer, texts, truth):
    vectorizer, is_known = vectorizer(), truth.any(0)
    y, x = csr_matrix(truth[:, is_known].astype(float)), vectorizer.fit_transform(texts).astype(float)
    with redirect_stdout(sys.stderr):  # the tree prints its progress
        model = getattr(linear, f"train_{method}")(y, x, options=f"-B 1 -m {thread_count()}", verbose=False)
    return lambda new: _widened(
        linear.predict_values(model, vectorizer.transform(new).astype(float)), is_known
    )


def _widened(scores, is_known):
    wide = np.full((len(scores), len(is_known)), -1e9)
    wide[:, is_known] = scores
    return wide


def _file(name, texts, truth):
    return peers.fasttext_file(FOLDER / name, texts, list(map(np.flatnonzero, truth)))


def tuned_fasttext(train, valid):
    """One-vs-all, with the settings that autotune finds on these rows."""
    return partial(
        _fasttext, peers.autotuned(_file("train.txt", *train), _file("valid.txt", *valid), loss="ova")
    )


def _fasttext(settings, texts, truth):
    model = peers.train_fasttext(_file("train.txt", texts, truth), **settings)

    def score(new):
        scores = np.zeros((len(new), truth.shape[1]))
        for row, labels, chances in zip(
            scores, *model.predict(list(map(peers.for_fasttext, new)), k=-1), strict=True
        ):
            row[[int(label.removeprefix("__label__")) for label in labels]] = chances
        return scores

    return score
