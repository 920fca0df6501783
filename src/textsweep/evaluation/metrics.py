"""Metrics from counts and from ranks. Each equals scikit-learn's, which takes a second to import."""

from typing import Any, NamedTuple

import numpy as np

from textsweep.compute.sparse import Array

BINS = 10


def ratio(part: Any, whole: Any) -> Array:
    """0 where there is no whole."""
    return part / np.where(whole == 0, 1, whole)


class Counts(NamedTuple):
    """Rows by class, along the last axis."""

    hits: Array
    predicted: Array
    actual: Array

    def f_score(self, beta: float = 1) -> Array:
        return ratio((1 + beta**2) * self.hits, beta**2 * self.actual + self.predicted)

    def rates(self, beta: float | None = None) -> dict[str, Array]:
        rates = {
            "precision": ratio(self.hits, self.predicted),
            "recall": ratio(self.hits, self.actual),
            "f1": self.f_score(),
        }
        return rates | ({"f_beta": self.f_score(beta)} if beta else {})

    def total(self) -> Counts:
        """Over all classes, for micro averages."""
        return Counts(*(own.sum(-1) for own in self))

    def macro(self, values: Array) -> Array:
        """The mean of a value over the classes that occur or are predicted."""
        return ratio(values.sum(-1), np.count_nonzero(self.predicted + self.actual, axis=-1))


def auc(values: Array, is_positive: Array, positives: int, negatives: int) -> float:
    """The chance that a positive row outranks a negative one, with ties counting half.

    Of all `positives` and `negatives`, those that have no value tie below the rest.
    """
    listed_negatives, listed_positives = np.sort(values[~is_positive]), np.sort(values[is_positive])
    beaten = sum(
        int(np.searchsorted(listed_negatives, listed_positives, side).sum()) for side in ("left", "right")
    )
    beaten += (negatives - len(listed_negatives)) * (positives + len(listed_positives))
    return float(beaten / 2 / negatives / positives)


class Reliability(NamedTuple):
    """For each tenth of the scale of probabilities."""

    answers: Array
    stated: Array  # their mean probability
    observed: Array  # the share of them that is right

    @classmethod
    def of(cls, probabilities: Array, is_right: Array) -> Reliability:
        bins = np.minimum(probabilities * BINS, BINS - 1).astype(int)
        answers, stated, right = (
            np.bincount(bins, weights, BINS) for weights in (None, probabilities, is_right)
        )
        return cls(answers, ratio(stated, answers), ratio(right, answers))

    @property
    def error(self) -> float:
        return float(ratio((np.abs(self.stated - self.observed) * self.answers).sum(), self.answers.sum()))
