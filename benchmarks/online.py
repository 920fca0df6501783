"""From raw reviews to a model, against the recipe in plain Python and against Vowpal Wabbit."""

import math
import re
import subprocess
import sys
from functools import partial
from itertools import pairwise

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.data import FOLDER, labelled
from benchmarks.library import FEATURES, fit_once
from benchmarks.timing import row, timed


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
    """Its own driver, which parses on a second thread."""
    subprocess.run(
        [sys.executable, "-m", "vowpalwabbit", "--quiet", *options.split()], cwd=FOLDER, check=True
    )


def train_wabbit(texts, labels, passes):
    wabbit_file(FOLDER / "train.vw", texts, labels)
    wabbit(
        f"-d train.vw -c -k --passes {passes} --holdout_off --ngram 2 -b 24 --loss_function logistic -f model.vw"
    )


def rows():
    (texts, labels), (tests, truth) = (
        (own, (np.array(names) == "pos").astype(int))
        for own, names in map(partial(labelled, "imdb"), ["train", "test"])
    )

    def auc(model):
        return roc_auc_score(truth, model.score_texts(tests)[0][:, 1])

    spent, model = timed(partial(fit_once, texts, labels, FEATURES["hashed"], "perceptron"))
    passes, weights = model.linear.passes, [0.0] * 2**25
    theirs = timed(lambda: [plain_pass(texts, labels, weights) for _ in passes], most=1)[0]
    note = f"{passes[0].errors:,} errors in pass 1, {passes[-1].errors} in pass {len(passes)}; AUC {auc(model):.4f}"
    yield row(
        "`perceptron`, from raw text", "Python", "25,000 reviews", spent, {"plain Python": theirs}, note
    )

    wabbit_file(FOLDER / "test.vw", tests, truth)
    for count in 3, 10:
        theirs = timed(partial(train_wabbit, texts, labels, count))[0]
        wabbit("-d test.vw -t -i model.vw -p scores.txt")
        spent, model = timed(
            partial(
                fit_once,
                texts,
                labels,
                FEATURES["phrases"],
                "online_logistic",
                learning_rate=0.3,
                passes=count,
            )
        )
        note = f"AUC {auc(model):.4f} against {roc_auc_score(truth, np.loadtxt(FOLDER / 'scores.txt')):.4f}"
        yield row(
            f"`online_logistic`, {count} passes, from raw text",
            "Python",
            "25,000 reviews",
            spent,
            {"Vowpal Wabbit": theirs},
            note,
        )
