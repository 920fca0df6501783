"""Several labels a row, or none."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.evaluation.calibration import MOST_SCORES, logistic_scales, shrunk_intercepts, six_digits
from textsweep.evaluation.figures import Figures, Majority
from textsweep.evaluation.intervals import rate_intervals, share_interval, widest
from textsweep.evaluation.label_thresholds import choose_label_thresholds
from textsweep.evaluation.metrics import Counts
from textsweep.evaluation.outcome import Claims, Entries, Outcome, Trials
from textsweep.learners.problem import Costs, Loss
from textsweep.model.head import Columns
from textsweep.model.scores import Scores
from textsweep.model.sigmoid_head import SigmoidHead, sigmoid
from textsweep.reading.classes import Classes
from textsweep.reading.targets import Targets
from textsweep.settings.learners import ClassWeight
from textsweep.tasks.task import named_weights

_RANKS = 1, 3, 5
_ABOVE_KNOT = 1.5  # scores, for each true label
_LEAST_CLAIM = 0.05  # nearly all labels of a row are sure noes, which would drown out the rest


def labelled_rows(targets: Targets, source: str) -> Array:
    """A row without a label teaches that none applies."""
    return np.ones(len(targets), bool)


def loss(targets: Targets) -> Loss:
    """Tags are often words of their texts, which a rare one cannot learn from a few rows. Numbers hint at nothing."""
    names = [re.sub(r"[\W_]+", " ", name) if re.search(r"[^\W\d_]", name) else "" for name in targets.classes]
    return Loss(targets, False, partial(_costs, targets), names)


def _costs(targets: Targets, setting: ClassWeight) -> Costs:
    """A label's weight is that of missing it.

    By default it is the square root of what would balance the label, or else rare ones are hardly ever answered.
    All costs are then scaled so that the average positive weighs 1, which keeps C in its usual range.
    """
    odds = (len(targets) - targets.counts).clip(1) / targets.counts.clip(1)
    if setting not in (None, "balanced"):
        return Costs(np.ones(len(targets), np.float32), named_weights(targets, setting))
    weights = odds if setting else np.sqrt(odds)
    return Costs(
        np.full(len(targets), 1 / weights[targets.indices].mean(), np.float32), weights.astype(np.float32)
    )


def _sample(scores: Scores) -> slice:
    learned = np.count_nonzero(
        np.isfinite(scores.values).any(0)
    )  # a label that only test has must change nothing
    return slice(None, None, -(-len(scores) * int(learned) // MOST_SCORES))


def fit_scales(members: Sequence[Scores], targets: Targets) -> Array:
    rows = _sample(members[0])
    first, is_learned = members[0][rows], np.isfinite(members[0].values[rows])
    values = np.stack([own.values[rows][is_learned] for own in members])
    return logistic_scales(values, targets[rows].holds(first.numbers)[is_learned], len(members))[:-1]


def calibrate(scores: Scores, targets: Targets) -> SigmoidHead:
    is_true, is_learned, classes = (
        targets.holds(scores.numbers),
        np.isfinite(scores.values),
        len(targets.classes),
    )
    head, intercept = _fit_line(scores[_sample(scores)], is_true[_sample(scores)], targets.classes)
    numbers, logits, is_true = (
        scores.numbers[is_learned],
        head.logits(scores.values, scores)[is_learned],
        is_true[is_learned],
    )
    intercepts = intercept + shrunk_intercepts(logits + intercept, is_true, numbers, classes)
    thresholds = choose_label_thresholds(
        sigmoid(logits + intercepts[numbers]), is_true, numbers, targets.counts
    )
    return replace(head, intercepts=intercepts.round(6).tolist(), thresholds=thresholds.round(6).tolist())


def _fit_line(scores: Scores, is_true: Array, classes: Classes) -> tuple[SigmoidHead, float]:
    """A head with what all labels share, and their common intercept."""
    is_learned = np.isfinite(scores.values)
    values, is_true = scores.values[is_learned], is_true[is_learned]
    highest = np.broadcast_to(scores.values.max(1, keepdims=True), is_learned.shape)[is_learned]
    knot = six_digits(np.quantile(values, max(0.5, 1 - _ABOVE_KNOT * is_true.mean())))
    inputs = np.stack([np.minimum(values - knot, 0), np.maximum(values - knot, 0), -highest])
    below, above, rivalry, intercept = map(six_digits, logistic_scales(inputs, is_true, 2))
    return SigmoidHead(
        classes, knot, below, above, rivalry, [0.0] * len(classes), [0.5] * len(classes)
    ), intercept


def majority(known: Targets, tested: Targets) -> Majority:
    commonest = int(known.counts.argmax())
    answered = np.arange(len(tested.classes)) == commonest
    counts = Counts(tested.counts * answered, len(tested) * answered, tested.counts)
    micro_f1, macro_f1 = float(counts.total().f_score()), float(counts.macro(counts.f_score()))
    return {"label": known.classes[commonest], "micro_f1": micro_f1, "macro_f1": macro_f1}


class MultiLabelOutcome(Outcome):
    headline = "micro_f1"
    class_noun = "labels"
    trade_off_names = "precision", "recall"

    @cached_property
    def is_answered(self) -> Array:
        return self.head.decide(self.scores, self.chances)

    @cached_property
    def answers(self) -> tuple[Entries, Array]:
        is_answered = self.is_answered
        return Entries(np.nonzero(is_answered)[0], self.scores.numbers[is_answered]), self.is_true[
            is_answered
        ]

    @cached_property
    def right(self) -> Array:
        hits = (self.is_answered & self.is_true).sum(1)
        return (hits == self.is_answered.sum(1)) & (hits == np.diff(self.targets.indptr))

    @property
    def claims(self) -> Claims:
        is_claimed = self.chances >= min(_LEAST_CLAIM, self.chances.max())
        return Claims(self.chances[is_claimed], self.is_true[is_claimed])

    @property
    def doubt(self) -> Array:
        return (self.chances * (self.is_answered & ~self.is_true)).max(1, initial=0)

    @cached_property
    def row_losses(self) -> Array:
        """Summed over a row's labels. A true one off the shortlist, or never learned, costs a guess among all."""
        is_listed = self.is_true & (self.chances > 0)
        own = np.where(is_listed, self.chances, 1 - self.chances).clip(np.finfo(float).eps)
        learned = np.count_nonzero(self.chances.any(0)) + (
            0 if self.scores.rest is None else self.scores.rest[0, 1]
        )
        unlisted = np.diff(self.targets.indptr) - is_listed.sum(1)
        return unlisted * np.log(learned) - np.log(own).sum(1)

    def reach(self, passed: Array, good: Array) -> Array:
        return np.round(passed * good) / max(len(self.targets.indices), 1)

    def trials_at(self, probability: float) -> dict[str, Trials]:
        is_answered = self.chances >= probability
        rows, true_rows = np.nonzero(is_answered)[0], self.targets.row_of_entry
        hits = np.bincount(rows[self.is_true[is_answered]], minlength=len(self))
        is_found = (
            np.arange(len(true_rows)) - self.targets.indptr[true_rows] < hits[true_rows]
        )  # so many of each row
        return {"precision": Trials(self.is_true[is_answered], rows), "recall": Trials(is_found, true_rows)}

    def headline_interval(self, units: Array) -> list[float]:
        bootstrap, counts = self.resampled_counts(units)
        return bootstrap.interval(counts.total().f_score(), self.micro_f1)

    def precisions_at(self) -> dict[str, Array]:
        """For each rank k and row, the share of its k likeliest labels that are true."""
        likeliest = np.argsort(-self.chances, axis=1, kind="stable")[:, : max(_RANKS)]
        is_true = np.take_along_axis(self.is_true & (self.chances > 0), likeliest, 1)
        return {str(rank): is_true[:, :rank].sum(1) / rank for rank in _RANKS}

    def own_figures(self, units: Array | None) -> Figures:
        at_ranks = self.precisions_at()
        figures: Figures = {
            "exact_match": self.accuracy,
            "precision_at": {rank: float(values.mean()) for rank, values in at_ranks.items()},
        }
        if units is not None:
            figures["intervals"] = self._intervals(units, at_ranks)
        return figures

    def _intervals(self, units: Array, at_ranks: dict[str, Array]) -> dict[str, list[float]]:
        """By the dotted path of each figure."""
        intervals = {
            f"precision_at.{rank}": share_interval(values, units) for rank, values in at_ranks.items()
        }
        intervals["exact_match"] = share_interval(self.right, units)
        (bootstrap, resampled), counts = self.resampled_counts(units), self.counts
        # Resamples of a few rows all agree, which proves nothing. Wilson's interval is therefore the least.
        least_micro, least_each = rate_intervals(counts.total()), rate_intervals(counts)
        for rate, values in resampled.rates().items():
            each, micro = counts.rates()[rate], float(counts.total().rates()[rate])
            interval = bootstrap.interval(resampled.total().rates()[rate], micro)
            intervals[f"micro.{rate}"] = interval if rate == "f1" else widest(interval, least_micro[rate])
            intervals[f"macro.{rate}"] = bootstrap.interval(
                resampled.macro(values), float(counts.macro(each))
            )
            for number in np.flatnonzero(counts.actual):
                has_label = resampled.actual[:, number] > 0  # the other resamples say nothing of it
                interval = bootstrap.interval(values[has_label, number], each[number])
                intervals[f"classes.{self.classes[number]}.{rate}"] = widest(
                    interval, least_each[rate][:, number]
                )
        return intervals

    def confusion_table(self) -> tuple[list[str], list[list[Any]]]:
        hits, predicted, actual = self.counts
        columns = self.classes, hits.tolist(), (actual - hits).tolist(), (predicted - hits).tolist()
        return ["label", "found", "missed", "added wrongly"], list(map(list, zip(*columns, strict=True)))

    def prediction_columns(self) -> Columns:
        answers = self.head.answers(self.scores)
        return {
            "labels": self.targets.names(),
            "predicted": answers["labels"],
            "probabilities": answers["probabilities"],
        }


def outcome_class() -> type[MultiLabelOutcome]:
    return MultiLabelOutcome
