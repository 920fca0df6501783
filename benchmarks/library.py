"""textsweep's steps alone, without the holding out and calibration of `TextClassifier.fit`."""

import numpy as np

from textsweep.settings.learners import Sweep
from textsweep.settings.shipped import defaults
from textsweep.settings.sweeps import parse_features
from textsweep.training.corpus import Corpus, FittedFeatures
from textsweep.training.estimator_labels import LabelCoding
from textsweep.training.fitting import fit_points

FEATURES = {name: parse_features(raw, name) for name, raw in defaults()["features"].items()}


def features_of(settings, texts, labels):
    coding, targets = LabelCoding.fit(labels)
    corpus = Corpus.in_memory({"features": settings}, list(texts), coding.task, targets, 0)
    return FittedFeatures(corpus, np.ones(len(texts), bool))


def fit_once(texts, labels, settings, learner, **params):
    """From raw texts to a scorer."""
    sweep = Sweep(features=["features"], learner=learner, params=params, grid={})
    [(_, scorer)] = fit_points(features_of(settings, texts, labels), sweep, [{}])
    return scorer
