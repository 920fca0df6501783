"""One class a row."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from textsweep.compute.sparse import Array, offsets
from textsweep.errors import InputError
from textsweep.evaluation.calibration import MOST_SCORES, six_digits, softmax_scales
from textsweep.evaluation.figures import Figures, Majority
from textsweep.evaluation.intervals import share_interval
from textsweep.evaluation.metrics import Counts
from textsweep.evaluation.outcome import Claims, Entries, Outcome, Trials
from textsweep.learners.problem import Costs, Loss
from textsweep.model.head import Columns
from textsweep.model.scores import Scores
from textsweep.model.softmax_head import SoftmaxHead
from textsweep.reading.targets import Targets
from textsweep.settings.learners import ClassWeight
from textsweep.tasks.task import named_weights

_MOST_MATRIX_CLASSES = 500  # beyond that, a confusion matrix is nearly all zeros and runs to many megabytes


def labelled_rows(targets: Targets, source: str) -> Array:
    sizes = np.diff(targets.indptr)
    if (sizes > 1).any():
        raise InputError(
            f"{source}: a row has several labels, but the model gives one class a row. Keep one."
        )
    return sizes == 1


def loss(targets: Targets) -> Loss:
    columns = SoftmaxHead(targets.classes, 1).columns
    costs = partial(_costs, targets, columns)
    if columns == len(targets.classes):
        return Loss(targets, True, costs)
    is_second = targets.indices == 1
    second = Targets(targets.classes.subset([1]), offsets(is_second), np.zeros(is_second.sum(), np.int32))
    return Loss(second, False, costs)


def _costs(targets: Targets, columns: int, setting: ClassWeight) -> Costs:
    weights = named_weights(targets, setting)
    if setting == "balanced":
        weights = (len(targets) / np.count_nonzero(targets.counts) / targets.counts.clip(1)).astype(
            np.float32
        )
    return Costs(weights[targets.indices], np.ones(columns, np.float32))


def fit_scales(members: Sequence[Scores], targets: Targets) -> Array:
    learned = np.isfinite(members[0].values).any(0)  # a class that only test has must change nothing
    sample = slice(None, None, -(-len(targets) * int(np.sum(learned)) // MOST_SCORES))
    members, first = [own[sample] for own in members], members[0][sample]
    scores = np.stack([own.values[:, learned] for own in members])
    counts, is_true = np.isfinite(scores[0]).astype(float), targets[sample].holds(first.numbers)[:, learned]
    if first.rest is not None:  # the classes off the shortlist make one more column
        means = np.stack([own.rest[:, :1] for own in members if own.rest is not None])
        scores, counts = np.concatenate([scores, means], 2), np.hstack([counts, first.rest[:, 1:]])
        is_true = np.column_stack([is_true, ~is_true.any(1)])
    usable = (is_true & (counts > 0)).any(1)
    if not usable.any():
        return np.ones(len(members))
    return softmax_scales(scores[:, usable], counts[usable], is_true[usable].argmax(1))


def calibrate(scores: Scores, targets: Targets) -> SoftmaxHead:
    return SoftmaxHead(targets.classes, six_digits(1 / fit_scales([scores], targets)[0]))


def majority(known: Targets, tested: Targets) -> Majority:
    commonest = int(known.counts.argmax())
    answered = np.arange(len(tested.classes)) == commonest
    counts = Counts(tested.counts * answered, len(tested) * answered, tested.counts)
    accuracy, macro_f1 = float(tested.counts[commonest] / len(tested)), float(counts.macro(counts.f_score()))
    return {"label": known.classes[commonest], "accuracy": accuracy, "macro_f1": macro_f1}


class SingleLabelOutcome(Outcome):
    headline = "accuracy"
    class_noun = "classes"
    trade_off_names = "accuracy", "coverage"
    head: SoftmaxHead

    @property
    def labels(self) -> Array:
        return self.targets.indices

    @cached_property
    def predicted(self) -> Array:
        return self.scores.number_at(self.head.positions(self.scores))

    @cached_property
    def right(self) -> Array:
        return self.predicted == self.labels

    @property
    def answers(self) -> tuple[Entries, Array]:
        return Entries(np.arange(len(self)), self.predicted), self.right

    @cached_property
    def confidence(self) -> Array:
        """The probability of each answer."""
        return self.chances[np.arange(len(self)), self.head.positions(self.scores, self.chances)]

    @property
    def claims(self) -> Claims:
        return Claims(self.confidence, self.right)

    @property
    def doubt(self) -> Array:
        return self.row_losses * (~self.right & self.is_learnable)

    @cached_property
    def row_losses(self) -> Array:
        unlisted, least = self.head.unlisted_probability(self.scores, self.chances), np.finfo(float).eps
        own = np.where(self.is_true.any(1), (self.chances * self.is_true).sum(1), unlisted)
        return -np.log(own.clip(least, 1 - least))

    def reach(self, passed: Array, good: Array) -> Array:
        return passed / len(self)

    def trials_at(self, probability: float) -> dict[str, Trials]:
        is_answered = self.confidence >= probability
        return {
            "accuracy": Trials(self.right[is_answered], np.flatnonzero(is_answered)),
            "coverage": Trials(is_answered, np.arange(len(self))),
        }

    def headline_interval(self, units: Array) -> list[float]:
        return share_interval(self.right, units)

    def pair_counts(self) -> tuple[Array, Array, Array]:
        """The true class, the predicted class and the rows of each pair that occurs."""
        pairs, rows = np.unique(
            self.labels.astype(np.int64) * len(self.classes) + self.predicted, return_counts=True
        )
        return *np.divmod(pairs, len(self.classes)), rows

    def confusion(self, shown: Array) -> Array:
        """The matrix among these classes, with a row for each true one."""
        true, predicted, rows = self.pair_counts()
        place = np.full(len(self.classes), len(shown))
        place[shown] = np.arange(len(shown))
        matrix = np.zeros((len(shown) + 1, len(shown) + 1), int)
        matrix[place[true], place[predicted]] = rows
        return matrix[:-1, :-1]

    def _whole_matrix(self) -> list[list[int]] | None:
        size = len(self.classes)
        return self.confusion(np.arange(size)).tolist() if size <= _MOST_MATRIX_CLASSES else None

    def own_figures(self, units: Array | None) -> Figures:
        return {"confusion": self._whole_matrix()}

    def confusion_table(self) -> tuple[list[str], list[list[Any]]]:
        if matrix := self._whole_matrix():
            return ["true \\ predicted", *self.classes], [
                [name, *row] for name, row in zip(self.classes, matrix, strict=True)
            ]
        true, predicted, rows = self.pair_counts()
        names = self.classes.array
        return ["true", "predicted", "rows"], list(
            map(list, zip(names[true], names[predicted], rows, strict=True))
        )

    def prediction_columns(self) -> Columns:
        answers = self.head.answers(self.scores)
        truth = self.classes.array[self.labels].tolist()
        return {"label": truth, "predicted": answers["label"], "probability": answers["probability"]}


def outcome_class() -> type[SingleLabelOutcome]:
    return SingleLabelOutcome
