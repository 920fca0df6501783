"""Chooses the threshold that meets a target on held-out rows, and says how it fares on others."""

from typing import Any

import numpy as np

from textsweep.corpus.rows import class_number
from textsweep.evaluation.metrics import Outcome
from textsweep.model.decision import ABSTAIN, Threshold, decide
from textsweep.settings.data import OperatingPoint
from textsweep.sparse import Array


def trade_off(values: Array, good: Array) -> tuple[Array, Array, Array]:
    """For each threshold, from the highest: its value, the share of rows that pass it, and of those the good share.

    A threshold lies midway to the next value, so that it does not hang on the last row that passes.
    """
    order = np.argsort(-values, kind="stable")
    values, passed = values[order], np.arange(1, len(order) + 1)
    following = np.append(values[1:], -values[-1])
    ends = values != following
    ends[-1] = True
    middle = (values + following) / 2
    thresholds = np.where(middle > following, middle, values)
    return thresholds[ends], passed[ends] / len(order), (np.cumsum(good[order]) / passed)[ends]


def choose_threshold(held: Outcome, target: OperatingPoint, classes: list[str]) -> Threshold | None:
    """The lowest that meets the target, if any does."""
    label, values, good = None, held.confidence, held.right
    if target.label is not None:
        number = class_number(target.label, classes, "operating_point")
        label, values, good = classes[number], held.chances[:, number], held.labels == number
    thresholds, _, quality = trade_off(values, good)
    met = np.flatnonzero(quality >= (target.accuracy or target.precision))
    return Threshold(float(thresholds[met[-1]]), label) if len(met) and values.any() else None


def at_threshold(outcome: Outcome, threshold: Threshold, classes: list[str]) -> dict[str, Any]:
    answers = decide(outcome.scores, outcome.chances, classes, threshold)
    right = answers == outcome.labels

    def share(rows: Array) -> float | None:
        return float(right[rows].mean()) if rows.any() else None

    if threshold.label is None:
        return {"accuracy": share(answers != ABSTAIN), "coverage": float((answers != ABSTAIN).mean())}
    number = classes.index(threshold.label)
    return {"precision": share(answers == number), "recall": share(outcome.labels == number)}
