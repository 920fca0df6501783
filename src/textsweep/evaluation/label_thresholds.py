"""The probability at which each label is answered, where rows have several."""

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.evaluation.metrics import Counts

_STEPS = 100
_SHRINKAGE = 30  # a label with so many held-out rows gets half its own threshold, and half the common one
_SMOOTHING = 0.03
_THRESHOLDS = 1 - np.arange(1, _STEPS + 1) / _STEPS  # from the highest


def choose_label_thresholds(chances: Array, is_true: Array, numbers: Array, actual: Array) -> Array:
    """For held-out entries, each with its probability, its truth and its label. `actual` counts each label's rows.

    The common threshold gives the best micro F1. An answer raises an F1 where it is right more often than half that
    F1 (Lipton et al. 2014), so a label's own threshold prices each answer midway between micro F1's and its own.
    """
    cells = (_STEPS - 1 - (chances * _STEPS).astype(int).clip(max=_STEPS - 1)) * len(actual) + numbers
    hits, predicted = (
        np.bincount(own, minlength=_STEPS * len(actual)).reshape(_STEPS, -1).cumsum(0)
        for own in (cells[is_true], cells)
    )
    counts = Counts(hits, predicted, np.broadcast_to(actual, hits.shape))  # [thresholds, labels]
    micro_f1 = counts.total().f_score()
    price = (micro_f1.max() + counts.f_score().max(0)) / 4
    common, own = _best_threshold(micro_f1), _best_threshold(hits - price * predicted)
    return (common + (own - common) * actual / (actual + _SHRINKAGE)).clip(1 / _STEPS)


def _best_threshold(gains: Array) -> Array:
    """Gains are smoothed first, so that no choice hangs on one lucky row. On a plateau, the middle is taken."""
    nearness = np.exp(-0.5 * ((_THRESHOLDS[:, None] - _THRESHOLDS) / _SMOOTHING) ** 2)
    smoothed = nearness / nearness.sum(1, keepdims=True) @ gains
    is_best = smoothed >= smoothed.max(0) - 1e-6
    return _THRESHOLDS @ is_best / is_best.sum(0)
