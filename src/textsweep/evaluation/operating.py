"""Chooses the threshold that meets a target on held-out rows, and says how it fares on others."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.errors import InputError
from textsweep.evaluation.figures import Interval, PromiseCheck
from textsweep.evaluation.intervals import design_effect, share_interval, wilson_interval
from textsweep.evaluation.outcome import Outcome, Trials, mean_or_none
from textsweep.model.head import Threshold
from textsweep.settings.data import OperatingPoint

_LEAST_ROWS = 10  # a few lucky rows at the top reach any target, and show nothing
_Z_ONE_SIDED = 1.644854  # 95%


def trade_off(values: Array, good: Array) -> tuple[Array, Array, Array]:
    """For each threshold, from the highest: its value, the rows that pass it, and the share of those that are good.

    A threshold lies midway to the next value, so that it does not hang on the last row that passes.
    """
    order = np.argsort(-values, kind="stable")
    values, passed = values[order], np.arange(1, len(order) + 1)
    following = np.append(values[1:], -values[-1])
    ends = values != following
    ends[-1] = True
    middle = (values + following) / 2
    thresholds = np.where(middle > following, middle, values)
    return thresholds[ends], passed[ends], (np.cumsum(good[order]) / passed)[ends]


@dataclass(frozen=True)
class Choice:
    """A threshold, and the level that it assures: a 95% lower confidence bound from the held-out rows."""

    threshold: Threshold
    assured: float
    is_assured: bool  # whether that level is the target or more


class Thresholds:
    """What each threshold gives on held-out rows: on all answers, or on those of one label."""

    def __init__(self, held: Outcome, units: Array, label: str | None = None) -> None:
        self.label, self._rows = label, len(held)
        values, good = held.claims_of(label) if label else held.claims
        self._values, self._passed, self._quality = trade_off(values, good)
        self._evidence = self._passed / design_effect(held.right, units)
        self._assured = wilson_interval(self._quality, self._evidence, _Z_ONE_SIDED)[0]
        self._is_supported = self._passed >= np.clip(good.sum(), 1, _LEAST_ROWS)

    @classmethod
    def for_target(cls, held: Outcome, units: Array, target: OperatingPoint | None) -> Self:
        if target and not (target.label or getattr(target, quality := held.trade_off_names[0])):
            raise InputError(
                f"operating_point: with these labels, ask for {{{quality}: {target.level}}}, "
                f"or for one label's precision, as in {{precision: {target.level}, label: {held.classes[-1]}}}."
            )
        label = target.label if target else None
        return cls(held, units, label and held.classes[held.classes.number(label, "operating_point")])

    def _reaching(self, level: float) -> Array:
        return self._is_supported & (self._quality >= level)

    def choose(self, level: float) -> Choice | None:
        """The lowest threshold that assures the level, or else the one that assures most of those that reach it."""
        if len(sure := np.flatnonzero(self._assured >= level)):
            best = sure[-1]
        elif (reached := self._reaching(level)).any():
            best = np.where(reached, self._assured, -1).argmax()
        else:
            return None
        assured = float(self._assured[best])
        return Choice(
            Threshold(float(self._values[best]), self.label, min(level, assured)), assured, assured >= level
        )

    def require(self, target: OperatingPoint) -> Choice:
        if choice := self.choose(target.level):
            return choice
        best = np.where(self._is_supported, self._assured, -1).argmax()
        raise InputError(
            f"operating_point: no threshold reaches {target} on the {self._rows:,} held-out rows. The best that can "
            f"be had is {self._quality[best]:.1%} on the surest {self._passed[best]:,}, which assures "
            f"{self._assured[best]:.1%}. Lower the target, or add rows."
        )

    def rows_needed(self, level: float) -> int | None:
        """About how many held-out rows would assure the level, if a threshold that reaches it keeps its quality."""
        quality, evidence = (own[self._reaching(level)] for own in (self._quality, self._evidence))
        for growth in np.geomspace(1.05, 10_000, 200):
            if (wilson_interval(quality, growth * evidence, _Z_ONE_SIDED)[0] >= level).any():
                return math.ceil(growth * self._rows)
        return None


def _trials(outcome: Outcome, threshold: Threshold) -> dict[str, Trials]:
    if threshold.label is None:
        return outcome.trials_at(threshold.probability)
    probabilities, is_true = outcome.claims_of(threshold.label)
    is_answered = probabilities >= threshold.probability
    return {
        "precision": Trials(is_true[is_answered], np.flatnonzero(is_answered)),
        "recall": Trials(is_answered[is_true], np.flatnonzero(is_true)),
    }


def at_threshold(outcome: Outcome, threshold: Threshold) -> dict[str, float | None]:
    """What the threshold buys, and then what it costs."""
    return {name: mean_or_none(own.succeeded) for name, own in _trials(outcome, threshold).items()}


def intervals_at(outcome: Outcome, threshold: Threshold, units: Array) -> dict[str, Interval]:
    return {
        name: share_interval(succeeded, units[rows]) if len(rows) else [0.0, 1.0]
        for name, (succeeded, rows) in _trials(outcome, threshold).items()
    }


def check_promise(outcome: Outcome, threshold: Threshold, units: Array) -> PromiseCheck:
    """It holds unless these rows fall short of it by more than chance."""
    assert threshold.promise
    figure, reached = next(iter(at_threshold(outcome, threshold).items()))
    interval = intervals_at(outcome, threshold, units)[figure]
    return {
        "figure": figure,
        "promised": threshold.promise,
        "reached": reached,
        "interval": interval,
        "holds": interval[1] >= threshold.promise,
    }
