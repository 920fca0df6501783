"""95% intervals that count a group, or the copies of a text, as one piece of evidence."""

from typing import Any

import numpy as np

from textsweep.evaluation.metrics import Outcome, f_score, macro
from textsweep.reading.classes import Classes
from textsweep.sparse import Array

_Z = 1.959964
_FEW_UNITS = 10
_RESAMPLES = 1000
_MOST_BUCKETS = 500


def design_effect(right: Array, units: Array) -> float:
    """How many rows are worth one independent row, given how alike the rows of a unit fare (Kish)."""
    share, unit = right.mean(), np.unique(units, return_inverse=True)[1]
    if 0 < share < 1 and unit.max() >= _FEW_UNITS:
        spread = (np.bincount(unit, right - share) ** 2).sum()
        return float(max(1, spread / (len(right) * share * (1 - share))))
    return float(len(right) / (unit.max() + 1))  # it cannot be measured, so each unit counts as one row


def wilson_interval(share: Any, rows: Any) -> tuple[Array, Array]:
    middle = share + _Z**2 / (2 * rows)
    reach = _Z * np.sqrt(share * (1 - share) / rows + _Z**2 / (4 * rows**2))
    low, high = ((middle + sign * reach) / (1 + _Z**2 / rows) for sign in (-1, 1))
    return np.clip(low, 0, share), np.clip(high, share, 1)


def share_interval(right: Array, units: Array) -> list[float]:
    return list(map(float, wilson_interval(right.mean(), len(right) / design_effect(right, units))))


def macro_f1_interval(outcome: Outcome, units: Array) -> list[float]:
    """A bootstrap over units, which are pooled in buckets so that its cost does not grow with the rows."""
    bucket = np.unique(units, return_inverse=True)[1] % _MOST_BUCKETS
    buckets, classes = bucket.max() + 1, outcome.scores.shape[1]
    draws = (
        np.random.default_rng(0).multinomial(buckets, np.full(buckets, 1 / buckets), _RESAMPLES).astype(float)
    )
    hits, predicted, actual = (
        draws @ np.bincount(bucket * classes + of, weights, buckets * classes).reshape(buckets, classes)
        for of, weights in (
            (outcome.labels, outcome.right),
            (outcome.predicted, None),
            (outcome.labels, None),
        )
    )
    low, high = np.quantile(macro(f_score(hits, predicted, actual), predicted, actual), [0.025, 0.975])
    if outcome.right.all() or buckets <= _FEW_UNITS:  # resamples that agree then prove nothing
        least, most = np.array(share_interval(outcome.right, units)) - outcome.accuracy + outcome.macro_f1
        low, high = max(0, min(low, least)), min(1, max(high, most))
    return [min(float(low), outcome.macro_f1), max(float(high), outcome.macro_f1)]


def with_intervals(outcome: Outcome, units: Array, classes: Classes, beta: float | None) -> dict[str, Any]:
    return outcome.figures(classes, beta) | {
        "accuracy_interval": share_interval(outcome.right, units),
        "macro_f1_interval": macro_f1_interval(outcome, units),
    }


def headline(outcome: Outcome, units: Array) -> dict[str, Any]:
    """The few figures that stand beside the test score."""
    return {
        "rows": len(outcome.labels),
        "accuracy": outcome.accuracy,
        "accuracy_interval": share_interval(outcome.right, units),
        "macro_f1": outcome.macro_f1,
    }


def apart_from_copies(outcome: Outcome, units: Array, copied: Array) -> dict[str, Any]:
    """How many rows have a close copy among the learned ones, and the figures on the others."""
    others = headline(outcome[~copied], units[~copied]) if 0 < copied.sum() < len(copied) else None
    return {"rows": int(copied.sum()), "other_rows": others}


def majority(known: Array, labels: Array, classes: Classes) -> dict[str, Any]:
    """What always answering the commonest of the `known` labels scores."""
    commonest = int(np.bincount(known).argmax())
    scores = np.broadcast_to(np.arange(len(classes)) == commonest, (len(labels), len(classes)))
    outcome = Outcome(scores, labels, 1)
    return {"label": classes[commonest], "accuracy": outcome.accuracy, "macro_f1": outcome.macro_f1}
