"""Tunes a model's rejection: on held-out rows of the none label, or on classes that are left out in their place."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle
from typing import NamedTuple

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.evaluation.calibration import logistic_scales, six_digits
from textsweep.evaluation.outcome import Outcome
from textsweep.features.vocabulary import Vocabulary
from textsweep.model.rejection import Rejection, signals, with_none_odds
from textsweep.model.scores import Scores
from textsweep.model.softmax_head import SoftmaxHead
from textsweep.reading.targets import Targets
from textsweep.splitting.assignment import Fold, held_out_rows
from textsweep.tasks.task import outcome_of
from textsweep.training.recipe import Recipe
from textsweep.training.words import Words

_LEAST_NONE_ROWS = 20
_LEAST_CLASSES = 4  # of fewer, those that stay would score unlike the whole model's
_ROUNDS = 5  # each leaves out a fifth of the classes
_TUNED_ROUNDS = 2
_LEAST_TYPICAL = 0.05
_RIDGE = 0.1


class _Judged(NamedTuple):
    """Rows that a model has not learned."""

    rows: Array  # their numbers
    scores: Scores
    labels: Array
    signals: Array

    @classmethod
    def joined(cls, parts: list[_Judged]) -> _Judged:
        rows, scores, labels, found = zip(*parts, strict=True)
        return cls(np.concatenate(rows), Scores.concatenate(scores), np.concatenate(labels), np.hstack(found))


@dataclass(frozen=True)
class Tuned:
    rejection: Rejection
    tuned_on: str
    outcome: Outcome  # on the rows that tuned it
    rows: Array  # their numbers, which may repeat
    usual: Outcome  # on the held-out rows as they are, fold by fold


@dataclass(frozen=True)
class RejectionTuner:
    recipe: Recipe
    folds: list[Fold]
    words: Words
    label: str

    @property
    def _head(self) -> SoftmaxHead:
        assert isinstance(self.recipe.head, SoftmaxHead)
        return self.recipe.head

    @property
    def _none(self) -> int:
        return self._head.classes.index(self.label)

    def tune(self, held_out: Outcome, learned: Array) -> Tuned | None:
        """For a model of the rows `learned`. None where it has one other class, from which it learns this one."""
        classes = np.setdiff1d(np.flatnonzero(self.recipe.corpus.targets[learned].counts), self._none)
        if len(classes) < 2:
            return None
        judging = held_out_rows(self.folds)
        usual = _Judged.joined(
            [self._judged(own, held_out.scores[own.held_out[judging]]) for own in self.folds]
        )
        if np.count_nonzero(usual.labels == self._none) >= _LEAST_NONE_ROWS:
            tuned_on, judged, is_none = "held-out rows of that label", usual, usual.labels == self._none
        elif len(classes) >= _LEAST_CLASSES:
            judged = _Judged.joined(list(self._leaving_out(classes)))
            tuned_on, is_none = "left-out classes", judged.labels == self._none
        else:
            tuned_on, judged, top = "the least typical held-out rows", usual, usual.signals[1]
            is_none = (usual.labels == self._none) | (top <= np.quantile(top, _LEAST_TYPICAL))
        scales = list(map(six_digits, logistic_scales(judged.signals, is_none, 0, _RIDGE)))
        rejection = Rejection(self.label, scales, self.words.vocabulary_by_class(learned))
        return Tuned(
            rejection,
            tuned_on,
            self._outcome(judged, rejection),
            judged.rows,
            self._outcome(usual, rejection),
        )

    def applied(self, rejection: Rejection, outcome: Outcome, rows: Array) -> Outcome:
        found = self._signals(outcome.scores, rejection.vocabulary, rows)
        return self._outcome(_Judged(rows, outcome.scores, outcome.targets.indices, found), rejection)

    def _leaving_out(self, classes: Array) -> Iterator[_Judged]:
        corpus = self.recipe.corpus
        shuffled = np.random.default_rng(corpus.seed).permutation(classes)
        rounds = _TUNED_ROUNDS if any(member.is_tuned for member in self.recipe.members) else _ROUNDS
        for left_out, fold in zip(
            np.array_split(shuffled, min(_ROUNDS, len(classes)))[:rounds], cycle(self.folds)
        ):
            is_left_out = np.isin(corpus.targets.indices, left_out)
            fold = Fold(fold.fit & ~is_left_out, fold.held_out)
            scores = replace(self.recipe, start=None).fit(fold.fit).outcome(fold.held_out).scores
            judged = self._judged(fold, scores)
            yield judged._replace(labels=np.where(is_left_out[fold.held_out], self._none, judged.labels))

    def _judged(self, fold: Fold, scores: Scores) -> _Judged:
        found = self._signals(scores, self.words.vocabulary_by_class(fold.fit), fold.held_out)
        return _Judged(
            np.flatnonzero(fold.held_out), scores, self.recipe.corpus.targets[fold.held_out].indices, found
        )

    def _signals(self, scores: Scores, vocabulary: Vocabulary, rows: Array) -> Array:
        blocks = self.words.blocks(rows)
        return np.hstack(
            [signals(scores[own], self._head, self.label, vocabulary, words) for words, own in blocks]
        )

    def _outcome(self, judged: _Judged, rejection: Rejection) -> Outcome:
        scores = with_none_odds(judged.scores, self._head, self.label, rejection.log_odds(judged.signals))
        return outcome_of(scores, Targets.from_numbers(self._head.classes, judged.labels), self._head)
