"""Test accuracy with the shipped config. Peers get the same split, tune on valid, and refit on train and valid."""

import fasttext
import numpy as np
from scipy.sparse import hstack
from sklearn.svm import LinearSVC

from benchmarks import peers
from benchmarks.data import DATASETS, FOLDER, Project

EMBEDDING = {
    "embedding": {"features": ["ngrams", "minilm"], "learner": "svm", "grid": {"C": [0.125, 0.25, 0.5, 1]}}
}


def scikit_learn(texts, labels, part, extra=None):
    def matrices(fit, judged):
        vectorizer = peers.tf_idf()
        own = vectorizer.fit_transform(texts[fit]), vectorizer.transform(texts[judged])
        return (
            own
            if extra is None
            else [hstack(pair, "csr") for pair in zip(own, (extra[fit], extra[judged]), strict=True)]
        )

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


def measure(name, seed, embeddings):
    project = Project(name, dict(DATASETS[name]), seed=seed).run()

    test = project.test_figures
    texts, targets, part = project.split()
    data = texts, targets.indices, part
    found = {
        "fastText": autotuned(*data),
        "scikit-learn": scikit_learn(*data),
        "textsweep": test()["accuracy"],
        "its AUC": test()["auc"],
    }
    found |= dict.fromkeys(["scikit-learn + MiniLM", "textsweep + MiniLM"], np.nan)
    if embeddings:
        project.config["datasets"][name]["sweeps"] = EMBEDDING
        project.run()
        found |= {
            "scikit-learn + MiniLM": scikit_learn(*data, peers.minilm(list(data[0]))),
            "textsweep + MiniLM": test()["accuracy"],
        }
    return found


def rows():
    for name in "news-by-id", "news", "imdb", "banking77", "trec", "thucnews":
        runs = [
            measure(name, seed, name not in ("imdb", "thucnews"))
            for seed in range(3 if name == "news" else 1)
        ]
        yield {"data": name} | {
            key: f"{np.mean([run[key] for run in runs]):.4f}".replace("nan", "") for key in runs[0]
        }
