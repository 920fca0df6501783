"""Chooses the threshold that meets a target on held-out rows, and says how it fares on others."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from textsweep.errors import InputError
from textsweep.evaluation.intervals import design_effect, wilson_interval
from textsweep.evaluation.metrics import Outcome
from textsweep.model.decision import ABSTAIN, Threshold, decide
from textsweep.reading.classes import Classes
from textsweep.settings.data import OperatingPoint
from textsweep.sparse import Array

_LEAST_ROWS = 10  # a few lucky rows at the top reach any target, and show nothing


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
    """A threshold, and the level that it assures: the lower end of the 95% interval on the held-out rows."""

    threshold: Threshold
    assured: float
    is_assured: bool  # whether that level is the target or more
    rows_needed: int | None = (
        None  # about how many held-out rows would assure the target, if any number would
    )


class UnreachableError(InputError):
    """No threshold reaches the target, even on the held-out rows."""


def choose_threshold(held: Outcome, units: Array, target: OperatingPoint, classes: Classes) -> Choice:
    """The lowest threshold that assures the target. Failing that, of those that reach it, the one that assures most."""
    label, values, good = None, held.confidence, held.right
    if target.label is not None:
        number = classes.number(target.label, "operating_point")
        label, values, good = classes[number], held.chances[:, number], held.labels == number
    thresholds, passed, quality = trade_off(values, good)
    evidence = passed / design_effect(held.right, units)
    assured = wilson_interval(quality, evidence)[0]

    if len(sure := np.flatnonzero(assured >= target.level)):
        return Choice(Threshold(float(thresholds[sure[-1]]), label), float(assured[sure[-1]]), True)

    supported = passed >= np.clip(good.sum(), 1, _LEAST_ROWS)
    if not (reached := supported & (quality >= target.level)).any():
        best = np.where(supported, assured, -1).argmax()
        raise UnreachableError(
            f"operating_point: no threshold reaches {target} on the {len(values):,} held-out rows. The best that can "
            f"be had is {quality[best]:.1%} on the surest {passed[best]:,}, which assures {assured[best]:.1%}. "
            "Lower the target, or add rows."
        )
    best = np.where(reached, assured, -1).argmax()
    growth = _growth_needed(quality[reached], evidence[reached], target.level)
    rows_needed = None if growth is None else math.ceil(growth * len(values))
    return Choice(Threshold(float(thresholds[best]), label), float(assured[best]), False, rows_needed)


def _growth_needed(quality: Array, evidence: Array, level: float) -> float | None:
    """By what factor the rows must grow for one of these thresholds to assure the level, if its quality holds."""
    for growth in np.geomspace(1.05, 10_000, 200):
        if (wilson_interval(quality, growth * evidence)[0] >= level).any():
            return float(growth)
    return None


def at_threshold(outcome: Outcome, threshold: Threshold, classes: Classes) -> dict[str, Any]:
    answers = decide(outcome.scores, outcome.chances, classes, threshold)
    right = answers == outcome.labels

    def share(rows: Array) -> float | None:
        return float(right[rows].mean()) if rows.any() else None

    if threshold.label is None:
        return {"accuracy": share(answers != ABSTAIN), "coverage": float((answers != ABSTAIN).mean())}
    number = classes.index(threshold.label)
    return {"precision": share(answers == number), "recall": share(outcome.labels == number)}
