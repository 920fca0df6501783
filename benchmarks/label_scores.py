"""Test scores with several labels a row. Peers get the same split, tune on valid, and refit on train and valid."""

from functools import partial

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score, precision_recall_curve

from benchmarks import label_peers, peers
from benchmarks.data import DATASETS, Project
from benchmarks.timing import spelled, timed
from textsweep.settings.data import Part


def best_threshold(scores, truth):
    """The highest micro F1, and the threshold for all labels that gives it."""
    precision, recall, thresholds = precision_recall_curve(truth.ravel(), scores.ravel())
    f1 = (2 * precision * recall / (precision + recall).clip(1e-9))[:-1]
    return f1.max(), thresholds[f1.argmax()]


def figures(candidates, texts, truth, part):
    """Of the candidate that is best on valid."""
    train, valid, known, test = part == Part.TRAIN, part == Part.VALID, part != Part.TEST, part == Part.TEST
    tried = [
        best_threshold(fit(texts[train], truth[train])(texts[valid]), truth[valid]) for fit in candidates
    ]
    best = tried.index(max(tried))
    scores = candidates[best](texts[known], truth[known])(texts[test])
    answers, true = scores >= tried[best][1], truth[test]
    occurs = np.flatnonzero(true.any(0) | answers.any(0))  # as textsweep averages
    return (
        true[np.arange(len(true)), scores.argmax(1)].mean(),
        f1_score(true, answers, average="micro"),
        f1_score(true, answers, average="macro", labels=occurs),
    )


def rows():
    for name in "cooking", "goemotions", "nlupp-banking", "nlupp-hotels":
        project = Project(name, DATASETS[name])
        spent, test = timed(project.run)[0], project.test_figures()
        found = {
            f"textsweep ({spelled(spent)})": (test["precision_at"]["1"], test["micro_f1"], test["macro_f1"])
        }

        texts, targets, part = project.split()
        truth = np.zeros((len(texts), len(targets.classes)), bool)
        truth[targets.row_of_entry, targets.indices] = True
        train, valid = ((texts[part == own], truth[part == own]) for own in (Part.TRAIN, Part.VALID))
        methods = [("1vsrest", TfidfVectorizer), ("1vsrest", peers.tf_idf), ("tree", peers.tf_idf)]
        rivals = {
            "fastText": [label_peers.tuned_fasttext(train, valid)],
            "scikit-learn": [partial(label_peers.scikit_learn, c=c) for c in (0.1, 0.3, 1)],
            "LibMultiLabel": [partial(label_peers.libmultilabel, *method) for method in methods],
        }
        found |= {peer: figures(candidates, texts, truth, part) for peer, candidates in rivals.items()}
        for model, values in found.items():
            scores = zip(["precision at 1", "micro F1", "macro F1"], values, strict=True)
            yield {"data": name, "model": model} | {figure: f"{value:.3f}" for figure, value in scores}
