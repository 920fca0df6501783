"""Test accuracy with the shipped config. Peers get the same split, tune on valid, and refit on train and valid."""

import fasttext
from sklearn.svm import LinearSVC

from benchmarks import peers
from benchmarks.data import DATASETS, FOLDER, Project


def scikit_learn(texts, labels, part):
    def matrices(fit, judged):
        vectorizer = peers.tf_idf()
        return vectorizer.fit_transform(texts[fit]), vectorizer.transform(texts[judged])

    train, valid = matrices(part == 0, part == 1)
    best = max(
        [0.1, 0.3, 1, 3],
        key=lambda c: LinearSVC(C=c, tol=0.1).fit(train, labels[part == 0]).score(valid, labels[part == 1]),
    )
    known, test = matrices(part < 2, part == 2)
    return LinearSVC(C=best, tol=0.1).fit(known, labels[part < 2]).score(test, labels[part == 2])


def autotuned(texts, labels, part):
    train, valid, test, known = (
        peers.fasttext_file(FOLDER / f"{at}.txt", texts[rows], labels[rows])
        for at, rows in enumerate([part == 0, part == 1, part == 2, part < 2])
    )
    return fasttext.train_supervised(known, **peers.autotuned(train, valid)).test(test)[1]


def measure(name):
    project = Project(name, DATASETS[name]).run()
    texts, targets, part = project.split()
    return {
        "fastText": autotuned(texts, targets.indices, part),
        "scikit-learn": scikit_learn(texts, targets.indices, part),
        "textsweep": project.test_figures()["accuracy"],
    }


def rows():
    for name in "news-by-id", "imdb", "banking77", "trec", "thucnews":
        yield {"data": name} | {model: f"{score:.3f}" for model, score in measure(name).items()}
