"""A model's scores beside the truth. Each task completes this class."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self, cast

import numpy as np

from textsweep.compute.sparse import Array, offsets
from textsweep.evaluation.figures import Figures, Summary
from textsweep.evaluation.intervals import Bootstrap
from textsweep.evaluation.metrics import Counts, Reliability, auc
from textsweep.model.head import Columns, Head
from textsweep.model.profile import Profile
from textsweep.model.scores import Scores
from textsweep.reading.classes import Classes
from textsweep.reading.targets import Targets


class Entries(NamedTuple):
    """Pairs of a row and a class."""

    rows: Array
    classes: Array


class Claims(NamedTuple):
    """The answers that a threshold could let through."""

    probabilities: Array
    is_right: Array


class Trials(NamedTuple):
    """What a rate counts: whether each case succeeded, and its row."""

    succeeded: Array
    rows: Array


@dataclass(frozen=True)
class Outcome(ABC):
    """Figures are worked out as they are asked for."""

    headline: ClassVar[str]  # the name of the metric that a result is known by
    class_noun: ClassVar[str]  # what people call its classes
    trade_off_names: ClassVar[tuple[str, str]]  # what a higher threshold buys, and what it costs

    scores: Scores
    targets: Targets
    head: Head

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, rows: Array | slice) -> Self:
        return replace(self, scores=self.scores[rows], targets=self.targets[rows])

    @property
    def classes(self) -> Classes:
        return self.targets.classes

    @cached_property
    def chances(self) -> Array:
        return self.head.probabilities(self.scores)

    @cached_property
    def is_true(self) -> Array:
        """Whether each listed class is one of its row's."""
        return self.targets.holds(self.scores.numbers)

    @property
    def is_learnable(self) -> Array:
        """Whether the model has learned each row's classes."""
        return np.logical_not((self.is_true & np.isinf(self.scores.values)).any(1))

    @property
    @abstractmethod
    def answers(self) -> tuple[Entries, Array]:
        """The model's answers, and whether each is true."""

    @property
    @abstractmethod
    def right(self) -> Array:
        """Whether each row's answer is wholly right."""

    @property
    @abstractmethod
    def row_losses(self) -> Array:
        """The log loss of each row."""

    @property
    def log_loss(self) -> float:
        return float(self.row_losses.mean())

    @property
    @abstractmethod
    def doubt(self) -> Array:
        """For each row, how strongly the model speaks against its labels; 0 where it agrees with them."""

    @property
    @abstractmethod
    def claims(self) -> Claims: ...

    @abstractmethod
    def reach(self, passed: Array, good: Array) -> Array:
        """The second of `trade_off_names`, where so many claims pass and that share of them is right."""

    @abstractmethod
    def trials_at(self, probability: float) -> dict[str, Trials]:
        """For each of `trade_off_names`, under that threshold on all answers."""

    @abstractmethod
    def own_figures(self, units: Array | None) -> Figures:
        """The figures that only this task has, with intervals if the rows' units are given."""

    @abstractmethod
    def headline_interval(self, units: Array) -> list[float]: ...

    @abstractmethod
    def prediction_columns(self) -> Columns:
        """For a table: each row's truth, answer and probability."""

    @abstractmethod
    def confusion_table(self) -> tuple[list[str], list[list[Any]]]:
        """A header and rows."""

    @cached_property
    def counts(self) -> Counts:
        (_, classes), is_hit = self.answers
        hits, predicted = (
            np.bincount(own, minlength=len(self.classes)) for own in (classes[is_hit], classes)
        )
        return Counts(hits, predicted, self.targets.counts)

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def micro_f1(self) -> float:
        return float(self.counts.total().f_score())

    @property
    def macro_f1(self) -> float:
        return float(self.counts.macro(self.counts.f_score()))

    @property
    def auc(self) -> float | None:
        """Each class against the rest, averaged over those that some rows have and some lack."""
        sizes = self.targets.counts.tolist()
        sizes[: -self.head.columns] = [0] * (
            len(sizes) - self.head.columns
        )  # two classes in one column count once
        each = [
            auc(chances, is_true, size, len(self) - size)
            for size, (chances, is_true) in zip(sizes, self._by_class(), strict=True)
            if 0 < size < len(self)
        ]
        return float(np.mean(each)) if each else None

    def _by_class(self) -> Iterator[tuple[Array, Array]]:
        """For each class, its listed probabilities and whether they are true."""
        if self.scores.shortlist is None:
            return zip(self.chances.T, self.is_true.T, strict=True)
        numbers = self.scores.shortlist.ravel()
        order, ends = (
            np.argsort(numbers, kind="stable"),
            offsets(np.bincount(numbers, minlength=len(self.classes)))[1:-1],
        )
        return zip(
            np.split(self.chances.ravel()[order], ends),
            np.split(self.is_true.ravel()[order], ends),
            strict=True,
        )

    def claims_of(self, label: str) -> Claims:
        """Each row, as a candidate for that label."""
        number = self.classes.index(label)
        return Claims(
            self.scores.of_class(self.chances, number),
            self.targets.holds(np.full((len(self), 1), number))[:, 0],
        )

    def metric(self, name: str) -> float | None:
        return getattr(self, self.metric_name(name))

    def metric_name(self, setting: str) -> str:
        return self.headline if setting == "auto" else setting

    def answer_names(self) -> list[list[str]]:
        rows, classes = self.answers[0]
        return Targets(self.classes, offsets(np.bincount(rows, minlength=len(self))), classes).names()

    def resampled_counts(self, units: Array) -> tuple[Bootstrap, Counts]:
        bootstrap, ((rows, classes), is_hit) = Bootstrap(units, self.right, len(self.classes)), self.answers
        entries = (
            (rows[is_hit], classes[is_hit]),
            (rows, classes),
            (self.targets.row_of_entry, self.targets.indices),
        )
        return bootstrap, Counts(*(bootstrap.counts(*own) for own in entries))

    def profile(self, units: Array) -> Profile:
        return Profile.of(self.head, self.scores, units)

    def summary(self, units: Array | None = None) -> Summary:
        summary = {"rows": len(self), self.headline: self.metric(self.headline), "macro_f1": self.macro_f1}
        if units is None:
            return cast(Summary, summary)
        bootstrap, counts = self.resampled_counts(units)
        intervals = {
            f"{self.headline}_interval": self.headline_interval(units),
            "macro_f1_interval": bootstrap.interval(counts.macro(counts.f_score()), self.macro_f1),
        }
        return cast(Summary, summary | intervals)

    def figures(self, beta: float | None, units: Array | None = None) -> Figures:
        each = self.counts.rates(beta)
        by_class = zip(*(values.tolist() for values in (*each.values(), self.counts.actual)), strict=True)
        shared = {
            "micro": {name: float(value) for name, value in self.counts.total().rates(beta).items()},
            "macro": {name: float(self.counts.macro(values)) for name, values in each.items()},
            "auc": self.auc,
            "log_loss": self.log_loss,
            "calibration_error": Reliability.of(*self.claims).error,
            "classes": {
                label: dict(zip([*each, "support"], own, strict=True))
                for label, own in zip(self.classes, by_class, strict=True)
            },
        }
        return cast(Figures, {**self.summary(units), **shared, **self.own_figures(units)})


def mean_or_none(values: Array) -> float | None:
    return float(values.mean()) if len(values) else None
