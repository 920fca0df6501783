"""How well a model parts the texts of its classes from those that are none of them."""

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.evaluation.figures import RejectionFigures
from textsweep.evaluation.metrics import auc
from textsweep.evaluation.outcome import Outcome, mean_or_none


def rejection_figures(outcome: Outcome, label: str) -> RejectionFigures:
    """Beside the model's own AUC stands the one that a threshold on the top probability would have."""
    chances, is_none = outcome.claims_of(label)
    in_scope = np.where(outcome.scores.numbers == outcome.classes.index(label), 0, outcome.chances)

    def separation(values: Array) -> float | None:
        outside = int(is_none.sum())
        return auc(values, is_none, outside, len(outcome) - outside) if 0 < outside < len(outcome) else None

    return {
        "none_rows": int(is_none.sum()),
        "in_scope_accuracy": mean_or_none(outcome.right[~is_none]),
        "recall": mean_or_none(outcome.right[is_none]),
        "auc": separation(chances),
        "top_probability_auc": separation(-in_scope.max(1) / in_scope.sum(1).clip(1e-300)),
    }
