"""How often a target that was assured on a small draw of rows holds on fresh ones, and what the assurance costs."""

import numpy as np
import pandas as pd

from benchmarks.data import labelled
from benchmarks.library import FEATURES, features_of
from textsweep.evaluation.operating import Thresholds, at_threshold, trade_off
from textsweep.model.head import Threshold
from textsweep.reading.identity import Seen
from textsweep.reading.targets import Targets
from textsweep.settings.data import OperatingPoint, Part, Reading
from textsweep.settings.learners import Sweep
from textsweep.splitting.assignment import Dealer, assign, held_out_folds
from textsweep.tasks.task import outcome_of
from textsweep.training.recipe import Recipe
from textsweep.training.search import Searcher

DRAWS, SIZES, FRESH = 80, (270, 900), 4000
TARGETS = {
    "sms": [OperatingPoint(precision=0.95, label="spam"), OperatingPoint(accuracy=0.98)],
    "trec": [OperatingPoint(accuracy=0.9), OperatingPoint(accuracy=0.95)],
    "news-by-id": [OperatingPoint(accuracy=0.9), OperatingPoint(accuracy=0.95)],
}
SWEEP = Sweep(features=["features"], learner="svm", params={}, grid={"C": [0.5, 2, 8]})


def outcomes(texts, labels, size):
    """On the held-out rows of the first `size`, with their units; and on fresh rows."""
    features = features_of(FEATURES["ngrams"], texts[:size], labels[:size])
    corpus, shares = features.corpus, {Part.TRAIN: 0.9, Part.VALID: 0.1}
    dealt = assign(Dealer("stratified", 0, corpus.targets, corpus.identities), corpus.part, shares, Seen())
    best = (
        Searcher(corpus, held_out_folds(dealt.part, dealt.fold, "stratified"), "auto").search("", SWEEP).best
    )
    recipe = Recipe(corpus, best.members, best.outcomes["cv"].head)
    model = recipe.model(
        recipe.fit(features.fit).scorer, features.fit, Reading(), best.outcomes["cv"].profile(dealt.unit)
    )
    fresh = size + np.flatnonzero(np.isin(labels[size:], model.classes_))[:FRESH]
    targets = Targets.from_labels(model.head.classes, labels[fresh, None].tolist())
    return best.outcomes["cv"], dealt.unit, outcome_of(model.scores(texts[fresh]), targets, model.head)


def trial(held, units, fresh, target):
    if not (choice := Thresholds.for_target(held, units, target).choose(target.level)):
        return {"choice": "refused"}
    thresholds, _, quality = trade_off(*(held.claims_of(target.label) if target.label else held.claims))
    bare = Threshold(thresholds[quality >= target.level][-1], choice.threshold.label)
    (reached, coverage), (bare_reached, bare_coverage) = (
        at_threshold(fresh, own).values() for own in (choice.threshold, bare)
    )
    return {
        "choice": "assured" if choice.is_assured else "lower level assured",
        "holds": (reached or 0) >= min(target.level, choice.assured),
        "coverage": coverage,
        "holds without a bound": (bare_reached or 0) >= target.level,
        "coverage without a bound": bare_coverage,
    }


def rows():
    trials = []
    for name, targets in TARGETS.items():
        texts, labels = (np.array(own, object) for own in labelled(name))
        for seed in range(DRAWS):
            order = np.random.default_rng(seed).permutation(len(texts))
            drawn = outcomes(texts[order], labels[order], SIZES[seed % 2])
            trials += [trial(*drawn, target) for target in targets]
    for choice, own in pd.DataFrame(trials).groupby("choice"):
        means = own.drop(columns="choice").astype(float).mean()
        yield {"choice": choice, "trials": len(own)} | {
            name: "" if np.isnan(value) else f"{value:.1%}" for name, value in means.items()
        }
