"""After the first run: the next labels, labels to check, rejection, comparing two models, and drift."""

import json
from functools import cache

import numpy as np
import pandas as pd
from cleanlab.rank import get_label_quality_scores

from benchmarks.data import DATASETS, FOLDER, PUBLISHERS, Project, command, labelled
from benchmarks.library import FEATURES, fit_once
from textsweep.evaluation.comparison import Comparison
from textsweep.evaluation.worth_labelling import worth_labelling
from textsweep.files.folder import Folder
from textsweep.model.scores import Scores
from textsweep.model.softmax_head import SoftmaxHead
from textsweep.reading.targets import Targets
from textsweep.splitting.folder import SplitFolder
from textsweep.tasks.task import outcome_of
from textsweep.training.model_folder import ModelFolder

SEEDS, FIRST, ROUND, RANDOM = range(5), 200, 100, 1500
HELD_OUT, DRAWS = 1000, 40


@cache
def arrays(name, part="train"):
    return tuple(np.array(own, object) for own in labelled(name, part))


def fitted(name, rows):
    texts, labels = arrays(name)
    return fit_once(texts[rows], labels[rows], FEATURES["ngrams"], "svm")


def accuracies(scorer, judges):
    return [
        np.mean(scorer.classes.array[scorer.score_texts(texts)[0].argmax(1)] == truth)
        for texts, truth in judges
    ]


def learning_curve(name, order, judges):
    """The accuracies after each round, in which the first rows of the list get their labels."""
    texts, known, curve = arrays(name)[0], order[:FIRST], []
    while len(known) <= RANDOM:
        curve.append(accuracies(scorer := fitted(name, known), judges))
        pool = np.setdiff1d(order, known)
        margins = SoftmaxHead(scorer.classes, 1).margins(Scores(scorer.score_texts(texts[pool])[0]))
        known = np.append(known, pool[worth_labelling(list(texts[pool]), margins, list(texts[known]), ROUND)])
    return curve


def labelling(name):
    """TREC's test is small and unlike its train, so rows that are held out of the pool judge too."""
    (texts, labels), goals, curves = arrays(name), [], []
    for seed in SEEDS:
        held_out, order = np.split(np.random.default_rng(seed).permutation(len(texts)), [HELD_OUT])
        judges = arrays(name, "test"), (texts[held_out], labels[held_out])
        goals.append(accuracies(fitted(name, order[:RANDOM]), judges))
        curves.append(learning_curve(name, order, judges))
    for judge, goal, curve in zip(["test", "held out"], np.mean(goals, 0), np.mean(curves, 0).T, strict=True):
        needed = FIRST + ROUND * np.flatnonzero(curve >= goal).min()
        yield (
            f"labels for the accuracy of {RANDOM:,} random ones, {goal:.3f}",
            f"{name}, {judge}",
            needed,
            RANDOM,
        )


def saved(name, texts, labels):
    pd.DataFrame({"text": texts, "label": labels}).to_csv(FOLDER / name, index=False)
    return str(FOLDER / name)


def with_files(name, train, test, **settings):
    paths = {"train": saved("train.csv", *train), "test": saved("test.csv", *test)}
    return Project(name, {"path": paths, "text": "text", "label": "label"} | settings).run()


def flipped_labels(name):
    """Both rank the same out-of-sample probabilities. cleanlab has three scores, and the first is its default."""
    (texts, labels), random = arrays(name), np.random.default_rng(0)
    classes, numbers = np.unique(labels, return_inverse=True)
    is_flipped = random.random(len(labels)) < 0.05
    noisy = classes[(numbers + is_flipped * random.integers(1, len(classes), len(labels))) % len(classes)]
    small_valid = {"train": 0.85, "valid": 0.05, "test": 0.1}  # so that cross-validation judges every row
    results = with_files(name, (texts, noisy), arrays(name, "test"), split=small_valid).results
    count, listed = is_flipped.sum(), pd.read_csv(results / "selected/suspect_labels.tsv", sep="\t")
    split = SplitFolder.open(Folder(results / "split"))
    unseen = ModelFolder(Folder(results / "selected"), split).candidate("winner").outcomes["cv"]
    flips = is_flipped[split.source_row[split.mask("train", "valid")] - 1]
    theirs = (
        flips[
            np.argsort(get_label_quality_scores(unseen.labels, unseen.chances, method=method))[:count]
        ].sum()
        for method in ("self_confidence", "normalized_margin", "confidence_weighted_entropy")
    )
    return (
        f"of {count} flipped labels, found; cleanlab",
        name,
        is_flipped[listed.row[:count] - 1].sum(),
        ", ".join(map(str, theirs)),
    )


def rejection(seed):
    (texts, labels), (tests, truth) = arrays("banking77"), arrays("banking77", "test")
    left_out = np.random.default_rng(seed).permutation(np.unique(labels))[:15]
    stays = ~np.isin(labels, left_out)
    marked = np.where(np.isin(truth, left_out), "none", truth)
    project = with_files("bot", (texts[stays], labels[stays]), (tests, marked), none_label="none")
    test = json.loads((project.results / "metrics.json").read_bytes())["none_label"]["test"]
    figures = (f"{test[name]:.3f}" for name in ("auc", "top_probability_auc"))
    return "AUC for 15 left-out classes; the top probability", f"banking77, seed {seed}", *figures


def false_differences():
    """Two models of random halves of train are told apart on a random thousand test rows."""
    (texts, truth), real = arrays("news-by-id", "test"), 0
    for seed in range(DRAWS):
        random = np.random.default_rng(seed)
        rows, outcomes = random.permutation(len(texts))[:1000], []
        for half in np.array_split(random.permutation(len(arrays("news-by-id")[0])), 2):
            scorer = fitted("news-by-id", half)
            targets = Targets.from_labels(scorer.classes, truth[rows, None].tolist())
            scores = Scores(scorer.score_texts(texts[rows])[0])
            outcomes.append(outcome_of(scores, targets, SoftmaxHead(scorer.classes, 1)))
        real += Comparison.of(*outcomes, rows).is_real
    return "`compare` tells equal models apart", "news-by-id", f"{real} of {DRAWS}", ""


def drift():
    project, random = Project("news", DATASETS["news"]).run(), np.random.default_rng(0)
    texts, targets, part = project.split()
    test, labels, known = texts[part == 2], targets.indices[part == 2], set(texts)
    others = np.array([text for text in labelled("all-news")[0][:20_000] if text not in known], object)
    is_largest = labels == np.bincount(labels).argmax()
    pools = {
        f"test rows of the {len(PUBLISHERS)} publishers": test,
        "other publishers": others,
        "half of the largest class gone": test[~is_largest | (random.random(len(test)) < 0.5)],
    }
    for title, pool in pools.items():
        fired = 0
        for _ in range(20):
            file = saved("new.csv", random.choice(pool, 500, replace=False), "")
            arguments = project.results / "model.npz", file, "--text", "text", "--json"
            fired += bool(json.loads(command("textsweep", "drift", *arguments, codes=(0, 3)))["moved"])
        yield "`drift` fires on 500 rows", title, f"{fired} of 20", ""


def rows():
    def found():
        for name in "banking77", "trec":
            yield from labelling(name)
        yield from map(flipped_labels, ["banking77", "trec"])
        yield from map(rejection, SEEDS)
        yield false_differences()
        yield from drift()

    return (dict(zip(["what", "data", "textsweep", "peer"], own, strict=True)) for own in found())
