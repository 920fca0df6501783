"""Test accuracy with the shipped config. Peers get the same split, tune on valid, and refit on train and valid."""

from functools import partial

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import LinearSVC

from benchmarks import peers
from benchmarks.data import DATASETS, Project


def tuned(vectorizer, learners, texts, labels, part):
    """The test accuracy of the learner that is best on valid. A learner maps rows, labels and new rows to answers."""

    def accuracies(learners, fit, judged):
        rows = vectorizer.fit_transform(texts[fit])
        new = vectorizer.transform(texts[judged])
        return [np.mean(learner(rows, labels[fit], new) == labels[judged]) for learner in learners]

    best = learners[np.argmax(accuracies(learners, part == 0, part == 1))]
    return accuracies([best], part < 2, part == 2)[0]


def svm(c, rows, labels, new):
    return LinearSVC(C=c, tol=0.1).fit(rows, labels).predict(new)


def nb_svm(c, beta, rows, labels, new):
    """Wang and Manning (2012), each class against the rest. `beta` is the SVM's share against naive Bayes."""
    classes, scores = np.unique(labels), []
    for own in classes[1:] if len(classes) == 2 else classes:
        inside, outside = (1 + rows[(labels == own) == side].sum(0).A1 for side in (True, False))
        ratios = np.log(inside / inside.sum() / (outside / outside.sum()))
        model = LinearSVC(C=c, tol=0.1, dual=True).fit(rows.multiply(ratios).tocsr(), labels == own)
        weights = beta * model.coef_[0] + (1 - beta) * np.abs(model.coef_).mean()
        scores.append(new @ (ratios * weights) + beta * model.intercept_)
    return classes[(scores[0] > 0).astype(int) if len(classes) == 2 else np.argmax(scores, 0)]


def autotuned(texts, labels, part):
    train, valid, test, known = peers.fasttext_parts(texts, labels, part)
    model = peers.train_fasttext(known, **peers.autotuned(train, valid))
    return model.test(test)[1]


def measure(name):
    project = Project(name, DATASETS[name]).run()
    texts, targets, part = project.split()
    data = texts, targets.indices, part
    presence = CountVectorizer(token_pattern=peers.TOKEN, ngram_range=(1, 3), binary=True, dtype=float)
    return {
        "fastText": autotuned(*data),
        "TF-IDF + SVM": tuned(peers.tf_idf(), [partial(svm, c) for c in (0.1, 0.3, 1, 3)], *data),
        "NB-SVM": tuned(
            presence, [partial(nb_svm, c, beta) for c in (0.01, 0.1) for beta in (0.25, 1)], *data
        ),
        "textsweep": project.test_figures()["accuracy"],
    }


def rows():
    for name in "news-by-id", "imdb", "banking77", "trec", "thucnews":
        yield {"data": name} | {model: f"{score:.3f}" for model, score in measure(name).items()}
