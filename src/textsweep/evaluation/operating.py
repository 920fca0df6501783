"""Chooses the threshold that meets a target on held-out rows, and says how it fares on others."""

import math
from dataclasses import dataclass

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.errors import InputError
from textsweep.evaluation.intervals import design_effect, wilson_interval
from textsweep.evaluation.outcome import Outcome, mean_or_none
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
    rows_needed: int | None = (
        None  # about how many held-out rows would assure the target, if any number would
    )


class UnreachableError(InputError):
    """No threshold reaches the target, even on the held-out rows."""


def choose_threshold(held: Outcome, units: Array, target: OperatingPoint) -> Choice:
    """The lowest threshold that assures the target. Failing that, of those that reach it, the one that assures most."""
    if not (target.label or getattr(target, quality_name := held.trade_off_names[0])):
        raise InputError(
            f"operating_point: with these labels, ask for {{{quality_name}: {target.level}}}, "
            f"or for one label's precision, as in {{precision: {target.level}, label: {held.classes[-1]}}}."
        )
    label = target.label and held.classes[held.classes.number(target.label, "operating_point")]
    values, good = held.claims_of(label) if label else held.claims
    thresholds, passed, quality = trade_off(values, good)
    evidence = passed / design_effect(held.right, units)
    assured = wilson_interval(quality, evidence, _Z_ONE_SIDED)[0]

    if len(sure := np.flatnonzero(assured >= target.level)):
        return Choice(Threshold(float(thresholds[sure[-1]]), label), float(assured[sure[-1]]), True)

    supported = passed >= np.clip(good.sum(), 1, _LEAST_ROWS)
    if not (reached := supported & (quality >= target.level)).any():
        best = np.where(supported, assured, -1).argmax()
        raise UnreachableError(
            f"operating_point: no threshold reaches {target} on the {len(held):,} held-out rows. The best that can "
            f"be had is {quality[best]:.1%} on the surest {passed[best]:,}, which assures {assured[best]:.1%}. "
            "Lower the target, or add rows."
        )
    best = np.where(reached, assured, -1).argmax()
    growth = _growth_needed(quality[reached], evidence[reached], target.level)
    rows_needed = None if growth is None else math.ceil(growth * len(held))
    return Choice(Threshold(float(thresholds[best]), label), float(assured[best]), False, rows_needed)


def _growth_needed(quality: Array, evidence: Array, level: float) -> float | None:
    """By what factor the rows must grow for one of these thresholds to assure the level, if its quality holds."""
    for growth in np.geomspace(1.05, 10_000, 200):
        if (wilson_interval(quality, growth * evidence, _Z_ONE_SIDED)[0] >= level).any():
            return float(growth)
    return None


def at_threshold(outcome: Outcome, threshold: Threshold) -> dict[str, float | None]:
    if threshold.label is None:
        return outcome.at_threshold(threshold)
    probabilities, is_true = outcome.claims_of(threshold.label)
    is_answered = probabilities >= threshold.probability
    return {"precision": mean_or_none(is_true[is_answered]), "recall": mean_or_none(is_answered[is_true])}
