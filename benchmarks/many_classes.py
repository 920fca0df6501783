"""Headlines labelled by their story, against fastText's hierarchical softmax with the same time to train."""

import random
from collections import defaultdict
from functools import partial

import pandas as pd

from benchmarks import peers
from benchmarks.data import DATASETS, FOLDER, Project, labelled, megabytes
from benchmarks.timing import spelled, timed
from textsweep.files import logs

TRIAL_EPOCHS = 20
CANDIDATES = [{"lr": rate, "wordNgrams": words} for rate in (0.3, 1.0) for words in (1, 2)]


def five_of_each(count):
    headlines, rng = defaultdict(list), random.Random(0)
    for text, story in zip(*labelled("stories"), strict=True):
        headlines[story].append(text)
    chosen = rng.sample(sorted(story for story, own in headlines.items() if len(own) >= 5), count)
    table = pd.DataFrame([(text, story) for story in chosen for text in headlines[story][:5]])
    table.to_csv(FOLDER / "stories.csv", header=["text", "label"], index=False)
    return {"path": str(FOLDER / "stories.csv"), "text": "text", "label": "label"}


def hierarchical_softmax(texts, targets, part, budget):
    """Short trials choose its settings on valid. It then trains on train and valid for the time that is left."""
    train, valid, test, known = peers.fasttext_parts(texts, targets.indices, part)
    fit = partial(peers.train_fasttext, loss="hs")
    trials = []
    for settings in CANDIDATES:
        try:
            spent, model = timed(partial(fit, train, epoch=TRIAL_EPOCHS, **settings))
            trials.append((model.test(valid)[1], spent))
        except RuntimeError:  # it diverged
            trials.append((0, 0))
    best = trials.index(max(trials))
    left = budget - sum(spent for _, spent in trials)
    epochs = max(TRIAL_EPOCHS, round(TRIAL_EPOCHS * left / trials[best][1]))
    return fit(known, epoch=epochs, **CANDIDATES[best]).test(test)[1]


def rows():
    for title, dataset in {
        "1,500 stories of 5": five_of_each(1500),
        "all 422,937": DATASETS["stories"],
    }.items():
        project = Project("stories", dataset)
        spent = timed(project.run)[0]
        yield {
            "headlines": title,
            "whole run": spelled(spent),
            "largest job": f"{max(cost.peak_mb for cost in logs.costs(project.results / 'logs').values()):,} MB",
            "on disk": megabytes(project.results.rglob("*")),
            "model": megabytes([project.results / "model.npz"]),
            "accuracy": f"{project.test_figures()['accuracy']:.3f}",
            "fastText's": f"{hierarchical_softmax(*project.split(), spent):.3f}",
        }
