"""From raw reviews to a model, against the recipe in plain Python and against Vowpal Wabbit."""

import math
import re
from functools import partial
from itertools import pairwise

import numpy as np
from sklearn.metrics import roc_auc_score
from vowpalwabbit import Workspace

from benchmarks.data import FOLDER, labelled
from benchmarks.library import FEATURES, fit_once
from benchmarks.timing import race
from textsweep import TextClassifier

PLAIN_PASSES = 3


def plain_pass(texts, labels, weights):
    """Out of core, the recipe tokenizes and hashes again on each pass."""
    for text, label in zip(texts, labels.tolist(), strict=True):
        words = re.findall(r"\w+", text.lower())
        slots = [hash(feature) % 2**25 for feature in [*words, *map(" ".join, pairwise(words))]]
        if error := label - (sum(weights[slot] for slot in slots) > 0.5):
            for slot in slots:
                weights[slot] += 0.1 * error * math.log(2)


def wabbit_file(path, texts, labels):
    words = (" ".join(re.findall(r"\w+", text.lower())) for text in texts)
    path.write_text(
        "".join(f"{2 * label - 1} | {line}\n" for label, line in zip(labels.tolist(), words, strict=True))
    )
    return path


def wabbit(options):
    """Its own driver reads its own file, and parses on a second thread."""
    Workspace(f"--quiet {options}").finish()


def rows():
    (texts, labels), (tests, truth) = (
        (own, (np.array(names) == "pos").astype(int))
        for own, names in map(partial(labelled, "imdb"), ["train", "test"])
    )

    def auc(scorer):
        return roc_auc_score(truth, scorer.score_texts(tests)[0][:, 1])

    def plain_python():
        weights = [0.0] * 2**25
        for _ in range(PLAIN_PASSES):
            plain_pass(texts, labels, weights)

    ours = partial(fit_once, texts, labels, FEATURES["hashed"], "perceptron", passes=PLAIN_PASSES)
    work = f"`perceptron`, {PLAIN_PASSES} passes from raw text"
    yield race(work, "Python", "25,000 reviews", ours, {"plain Python": plain_python})

    train, test = (
        wabbit_file(FOLDER / "train.vw", texts, labels),
        wabbit_file(FOLDER / "test.vw", tests, truth),
    )
    options = f"-d {train} --ngram 3 -l 5 -b 24 --loss_function logistic"
    wabbit(f"{options} -f {FOLDER}/model.vw")
    wabbit(f"-d {test} -t -i {FOLDER}/model.vw -p {FOLDER}/scores.txt")
    their_auc = roc_auc_score(truth, np.loadtxt(FOLDER / "scores.txt"))

    def note(scorer, _):
        return f"AUC {auc(scorer):.4f} against {their_auc:.4f}"

    params = {"learning_rate": 0.3, "passes": 1}
    for interface, ours in {
        "Python": partial(fit_once, texts, labels, FEATURES["phrases"], "online_logistic", **params),
        "`TextClassifier`": lambda: (
            TextClassifier("phrases", "online_logistic", params).fit(texts, labels).model_.scorer
        ),
    }.items():
        theirs = {"Vowpal Wabbit": partial(wabbit, options)}
        yield race(
            "`online_logistic`, one pass from raw text", interface, "25,000 reviews", ours, theirs, note
        )
