"""The head for one class a row."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.model.head import Columns, Threshold
from textsweep.model.scores import Scores
from textsweep.reading.classes import Classes

_ABSTAIN = -1
_NOTES = np.array(["", "moved by threshold", "abstained"], object)


@dataclass(frozen=True)
class SoftmaxHead:
    """A softmax with one temperature for all classes, which keeps their order."""

    task: ClassVar[str] = "single_label"

    classes: Classes
    temperature: float
    threshold: Threshold | None = None

    def __post_init__(self) -> None:
        if not self.temperature > 0:
            raise ValueError("temperature")

    @property
    def columns(self) -> int:
        return 1 if len(self.classes) == 2 else len(self.classes)

    def with_threshold(self, threshold: Threshold | None) -> Self:
        return replace(self, threshold=threshold)

    def always_answering(self) -> Self:
        return self if self.threshold and self.threshold.label else self.with_threshold(None)

    def for_classes(self, classes: Classes) -> Self:
        return replace(self, classes=classes)

    def fields(self) -> dict[str, Any]:
        return {"temperature": self.temperature}

    def probabilities(self, scores: Scores) -> Array:
        chances = scores.values.astype(float)
        top = np.take_along_axis(chances, chances.argmax(1)[:, None], 1)  # `max` is slow over a few classes
        np.exp((chances - top) / self.temperature, out=chances)
        total = np.einsum("rc->r", chances)[:, None]
        if scores.rest is not None:
            total += scores.rest[:, 1:] * np.exp(np.minimum(scores.rest[:, :1] - top, 0) / self.temperature)
        chances /= total
        return chances

    def all_probabilities(self, scores: Scores) -> Array:
        chances = self.probabilities(scores)
        return scores.spread(chances, self.unlisted_probability(scores, chances)[:, None], len(self.classes))

    def unlisted_probability(self, scores: Scores, chances: Array) -> Array:
        """For each row, that of any one class off its shortlist."""
        if scores.rest is None:
            return np.zeros(len(scores))
        return (1 - chances.sum(1)).clip(0) / scores.rest[:, 1].clip(1)

    def positions(self, scores: Scores, chances: Array | None = None) -> Array:
        """Each row's answer as a place in its list of scores, or -1 where the model abstains."""
        likeliest = scores.values.argmax(1)
        if self.threshold is None:
            return likeliest
        chances = self.probabilities(scores) if chances is None else chances
        if self.threshold.label is None:
            return np.where(chances.max(1) >= self.threshold.probability, likeliest, _ABSTAIN)
        is_target = scores.numbers == self.classes.number(self.threshold.label, "threshold")
        passes = is_target & (chances >= self.threshold.probability)
        return np.where(is_target, np.where(passes, np.inf, -np.inf), scores.values).argmax(1)

    def decide(self, scores: Scores, chances: Array) -> Array:
        return self.positions(scores, chances)[:, None] == np.arange(scores.values.shape[1])

    def margins(self, scores: Scores) -> Array:
        second, first = np.partition(scores.values, -2, axis=1).T[-2:]
        return first - second

    def _names(self, scores: Scores, positions: Array) -> Array:
        names = self.classes.array[scores.number_at(positions)]
        if self.threshold:
            names[positions == _ABSTAIN] = None
        return names

    def labels(self, scores: Scores) -> Array:
        return self._names(scores, self.positions(scores))

    def answers(self, scores: Scores, top: int | None = None) -> Columns:
        """The answer, and then the likeliest other classes. An abstention keeps the likeliest class's probability."""
        chances, rows = self.probabilities(scores), np.arange(len(scores))
        answer, likeliest = self.positions(scores, chances), scores.values.argmax(1)
        ranked = np.where(answer == _ABSTAIN, likeliest, answer)[:, None]
        if top and top > 1:
            values = scores.values.copy()
            values[rows, ranked[:, 0]] = np.inf
            ranked = np.argsort(-values, axis=1, kind="stable")[:, :top]
        columns = {}
        for rank, positions in enumerate(ranked.T):
            suffix = f"_{rank + 1}" if rank else ""
            columns[f"label{suffix}"] = self._names(scores, positions if rank else answer).tolist()
            columns[f"probability{suffix}"] = chances[rows, positions].round(6).tolist()
        return columns | {"note": _NOTES[(answer != likeliest).astype(int) + (answer == _ABSTAIN)].tolist()}

    def submission(self, scores: Scores) -> tuple[Array, list[str] | None]:
        if self.columns == 1:
            return scores.values[:, -1], None
        return scores.values.max(1), self.labels(scores).tolist()
