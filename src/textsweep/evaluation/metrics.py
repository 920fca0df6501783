"""Figures from scores and true labels. Each equals scikit-learn's, which takes a second to import."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from textsweep.model.decision import probabilities
from textsweep.reading.classes import Classes
from textsweep.sparse import Array

BINS = 10


def ratio(part: Any, whole: Any) -> Array:
    """0 where there is no whole."""
    return part / np.where(whole == 0, 1, whole)


def f_score(hits: Any, predicted: Any, actual: Any, beta: float = 1) -> Array:
    return ratio((1 + beta**2) * hits, beta**2 * actual + predicted)


def macro(values: Array, predicted: Array, actual: Array) -> Array:
    """The mean over the classes that occur or are predicted."""
    return values.sum(-1) / np.count_nonzero(predicted + actual, axis=-1)


def auc(values: Array, positive: Array) -> float:
    """The chance that a positive row outranks a negative one, with ties counting half."""
    negatives, positives = np.sort(values[~positive]), np.sort(values[positive])
    below = np.searchsorted(negatives, positives).sum() + np.searchsorted(negatives, positives, "right").sum()
    return float(below / 2 / len(negatives) / len(positives))


@dataclass(frozen=True)
class Outcome:
    """A model's scores [rows, classes] beside the truth. Figures are worked out as they are asked for."""

    scores: Array
    labels: Array
    temperature: float

    def __getitem__(self, rows: Array) -> "Outcome":
        return Outcome(self.scores[rows], self.labels[rows], self.temperature)

    @cached_property
    def predicted(self) -> Array:
        return self.scores.argmax(1)

    @cached_property
    def right(self) -> Array:
        return self.predicted == self.labels

    @cached_property
    def chances(self) -> Array:
        return probabilities(self.scores, self.temperature)

    @cached_property
    def confidence(self) -> Array:
        return self.chances.max(1)

    @cached_property
    def counts(self) -> tuple[Array, Array, Array]:
        """Per class: hits, predicted rows and actual rows."""
        size = self.scores.shape[1]
        hits, predicted, actual = (
            np.bincount(of, minlength=size) for of in (self.labels[self.right], self.predicted, self.labels)
        )
        return hits, predicted, actual

    @property
    def confusion(self) -> Array:
        size = self.scores.shape[1]
        return np.bincount(self.labels * size + self.predicted, minlength=size**2).reshape(size, size)

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def macro_f1(self) -> float:
        return float(macro(f_score(*self.counts), *self.counts[1:]))

    @property
    def auc(self) -> float | None:
        """Each class that occurs against the rest, averaged. None where only one occurs."""
        present = np.flatnonzero(self.counts[2])
        if len(present) < 2:
            return None
        judged = present[1:] if self.scores.shape[1] == 2 else present
        return float(np.mean([auc(self.chances[:, number], self.labels == number) for number in judged]))

    @property
    def log_loss(self) -> float:
        own, least = self.chances[np.arange(len(self.labels)), self.labels], np.finfo(float).eps
        return float(-np.log(own.clip(least, 1 - least)).mean())

    def reliability(self) -> tuple[Array, Array, Array]:
        """Per tenth of the scale of confidence: rows, their mean confidence, and their accuracy."""
        bins = np.minimum(self.confidence * BINS, BINS - 1).astype(int)
        rows, confidence, right = (np.bincount(bins, of, BINS) for of in (None, self.confidence, self.right))
        return rows, ratio(confidence, rows), ratio(right, rows)

    @property
    def calibration_error(self) -> float:
        rows, confidence, accuracy = self.reliability()
        return float(np.average(np.abs(confidence - accuracy), weights=rows))

    def figures(self, classes: Classes, beta: float | None) -> dict[str, Any]:
        def rates(hits: Any, predicted: Any, actual: Any) -> dict[str, Array]:
            found = {
                "precision": ratio(hits, predicted),
                "recall": ratio(hits, actual),
                "f1": f_score(hits, predicted, actual),
            }
            return found | ({"f_beta": f_score(hits, predicted, actual, beta)} if beta else {})

        each, (_, predicted, actual) = rates(*self.counts), self.counts
        return {
            "rows": len(self.labels),
            "accuracy": self.accuracy,
            "micro": {name: float(value) for name, value in rates(*map(np.sum, self.counts)).items()},
            "macro": {name: float(macro(values, predicted, actual)) for name, values in each.items()},
            "auc": self.auc,
            "log_loss": self.log_loss,
            "calibration_error": self.calibration_error,
            "classes": {
                label: {name: float(values[at]) for name, values in each.items()}
                | {"support": int(actual[at])}
                for at, label in enumerate(classes)
            },
            "confusion": self.confusion.tolist(),
        }
