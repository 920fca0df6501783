"""The head for several labels a row."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import Any, ClassVar, Self

import numpy as np

from textsweep.compute.sparse import Array, offsets
from textsweep.model.head import Columns, Threshold
from textsweep.model.scores import Scores
from textsweep.reading.classes import Classes

FIELDS = ("knot", "slope_below", "slope_above", "rivalry", "intercepts", "thresholds")


def sigmoid(logits: Array) -> Array:
    return 1 / (1 + np.exp(-logits.clip(-40, 40)))


@dataclass(frozen=True)
class SigmoidHead:
    """A probability for each label, and a threshold for each at which it is answered.

    A label's logit is a line through its score, plus its intercept, less `rivalry` times the row's highest score.
    The line bends at `knot`, because sure noes and likely yeses spread differently. Labels compete for a text in most
    data, so a label is likelier where no other scores high.
    """

    task: ClassVar[str] = "multi_label"

    classes: Classes
    knot: float
    slope_below: float
    slope_above: float
    rivalry: float
    intercepts: list[float]
    thresholds: list[float]
    threshold: Threshold | None = None  # replaces one label's, or all

    def __post_init__(self) -> None:
        numbers = [
            self.knot,
            self.slope_below,
            self.slope_above,
            self.rivalry,
            *self.intercepts,
            *self.thresholds,
        ]
        if not (
            len(self.intercepts) == len(self.thresholds) == len(self.classes) and np.isfinite(numbers).all()
        ):
            raise ValueError("head")

    @property
    def columns(self) -> int:
        return len(self.classes)

    def with_threshold(self, threshold: Threshold | None) -> Self:
        return replace(self, threshold=threshold)

    def always_answering(self) -> Self:
        return self

    def for_classes(self, classes: Classes) -> Self:
        """A new label gets the median intercept and threshold."""

        def moved(values: list[float]) -> list[float]:
            usual = median(values)
            return [
                usual if (number := self.classes.find(name)) is None else values[number] for name in classes
            ]

        return replace(
            self, classes=classes, intercepts=moved(self.intercepts), thresholds=moved(self.thresholds)
        )

    def fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in FIELDS}

    @cached_property
    def _intercepts(self) -> Array:
        return np.array(self.intercepts)

    @cached_property
    def _least_answered(self) -> Array:
        least = np.array(self.thresholds)
        if self.threshold:
            label = self.threshold.label
            least[slice(None) if label is None else self.classes.number(label, "threshold")] = (
                self.threshold.probability
            )
        return least

    def logits(self, values: Array, scores: Scores) -> Array:
        """Before the intercepts."""
        beyond = values.astype(float) - self.knot
        return beyond * np.where(
            beyond > 0, self.slope_above, self.slope_below
        ) - self.rivalry * scores.values.max(1, keepdims=True)

    def probabilities(self, scores: Scores) -> Array:
        return sigmoid(self.logits(scores.values, scores) + self._intercepts[scores.numbers]) * (
            scores.values > -np.inf
        )

    def all_probabilities(self, scores: Scores) -> Array:
        chances = self.probabilities(scores)
        if scores.rest is None:
            return chances
        others = sigmoid(self.logits(scores.rest[:, :1], scores) + self._intercepts)
        return scores.spread(chances, np.minimum(others, chances.min(1, keepdims=True)), len(self.classes))

    def decide(self, scores: Scores, chances: Array) -> Array:
        return (chances >= self._least_answered[scores.numbers]) & (chances > 0)

    def margins(self, scores: Scores) -> Array:
        return np.abs(self.probabilities(scores) - np.array(self.thresholds)[scores.numbers]).min(1)

    def _chosen(self, scores: Scores, top: int | None) -> tuple[list[list[str]], list[list[float]]]:
        """Each row's labels and their probabilities, the likeliest first: those that pass, or else the `top`."""
        chances = self.probabilities(scores)
        if top:
            is_chosen = np.zeros(chances.shape, bool)
            np.put_along_axis(is_chosen, np.argsort(-chances, axis=1, kind="stable")[:, :top], True, 1)
        else:
            is_chosen = self.decide(scores, chances)
        order = np.lexsort((-chances[is_chosen], np.nonzero(is_chosen)[0]))
        names, values = (
            self.classes.array[scores.numbers[is_chosen][order]].tolist(),
            chances[is_chosen][order].round(6).tolist(),
        )
        rows = [slice(*bounds) for bounds in pairwise(offsets(is_chosen.sum(1)).tolist())]
        return [names[row] for row in rows], [values[row] for row in rows]

    def labels(self, scores: Scores) -> Array:
        return np.fromiter(self._chosen(scores, None)[0], object, len(scores))

    def answers(self, scores: Scores, top: int | None = None) -> Columns:
        labels, chances = self._chosen(scores, top)
        return {
            "labels": labels,
            "probabilities": chances,
            "note": ["" if own else "no label" for own in labels],
        }

    def submission(self, scores: Scores) -> tuple[Array, list[str] | None]:
        return scores.values.max(1), list(map(" ".join, self.labels(scores)))
