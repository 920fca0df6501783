"""Fits the winner again on other rows, to answer what one fit cannot."""

from collections.abc import Callable
from typing import Any

import numpy as np

from textsweep.evaluation.metrics import Outcome
from textsweep.sparse import Array
from textsweep.splitting.dealing import deal_stratified, scramble
from textsweep.splitting.folder import Parts

# Fits on the rows of one mask, and gives the outcome on those of another.
Trial = Callable[[Array, Array], Outcome]

_SUSPECT = 0.9


def cross_fit(
    parts: Parts, trial: Trial, winner: dict[str, Outcome], seed: int
) -> tuple[Outcome, list[dict[str, Any]]]:
    """Each train and valid row's scores from a model that has not seen it, and a learning curve, which shares a fit with them."""
    train, valid = parts.mask("train"), parts.mask("valid")
    scores = np.concatenate([np.zeros_like(winner["train"].scores), winner["valid"].scores])
    curve = [{"rows": int(train.sum()), "accuracy": winner["valid"].accuracy}]
    halves = np.full(len(train), -1)
    halves[train] = deal_stratified(parts.unit[train], parts.labels[train], [1, 1], seed + 2)
    for half in 1, 0:
        fit, other = halves == half, halves == 1 - half
        if fit.any() and other.any():
            outcome = trial(fit, other | valid)
            scores[other[: len(scores)]] = outcome.scores[: other.sum()]
            if half == 0:
                curve.append({"rows": int(fit.sum()), "accuracy": float(outcome.right[other.sum() :].mean())})
    for share in 2, 4:
        if (fit := (halves == 0) & (scramble(parts.unit, 0) % np.uint64(share) == 0)).any():
            curve.append({"rows": int(fit.sum()), "accuracy": trial(fit, valid).accuracy})
    return Outcome(scores, parts.labels[: len(scores)], winner["valid"].temperature), curve[::-1]


def suspects(unseen: Outcome) -> Array:
    """The rows that a model confidently gives another label, the likeliest first."""
    learned = np.isfinite(unseen.scores[np.arange(len(unseen.labels)), unseen.labels])
    rows = np.flatnonzero(~unseen.right & learned & (unseen.confidence >= _SUSPECT))
    return rows[np.argsort(-unseen.confidence[rows], kind="stable")]
