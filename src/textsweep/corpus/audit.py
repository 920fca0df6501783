"""What in a data set could make its figures mislead."""

from typing import Any

import numpy as np

from textsweep.corpus.pool import Pool, distinct, is_among
from textsweep.settings.data import PARTS
from textsweep.sparse import Array


def audit(
    pool: Pool, classes: list[str], labels: Array, part: Array, grouped: bool, seen: Array
) -> dict[str, Any]:
    counts = np.stack([np.bincount(labels[part == k], minlength=len(classes)) for k in range(len(PARTS))], 1)
    order = np.lexsort((labels, pool.text))
    repeats = np.diff(pool.text[order]) == 0
    conflicts = np.unique(pool.text[order][1:][repeats & (np.diff(labels[order]) != 0)])

    def seen_in_training(identity: Array, *earlier: Array) -> int:
        """The selected model is refitted on valid too."""
        return int(is_among(identity[part == 2], distinct(identity[part < 2], *earlier)).sum())

    totals = counts.sum(1)
    return {
        "counts": {
            name: dict(zip(PARTS, row, strict=True))
            for name, row in zip(classes, counts.tolist(), strict=True)
        },
        "largest_class_share": float(totals.max() / totals.sum()),
        "smallest_class_share": float(totals.min() / totals.sum()),
        "duplicate_rows": int(repeats.sum()),
        "texts_with_several_labels": len(conflicts),
        "test_texts_in_train": seen_in_training(pool.text, seen),
        "test_rows_with_group_in_train": seen_in_training(pool.group) if grouped else None,
        "missing_classes": {
            name: [classes[k] for k in np.flatnonzero(counts[:, at] == 0)] for at, name in enumerate(PARTS)
        },
    }
