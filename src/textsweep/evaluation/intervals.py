"""95% intervals that count a group, or a text and its near copies, as one piece of evidence."""

from typing import Any

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.evaluation.figures import Interval
from textsweep.evaluation.metrics import Counts, ratio

Z_TWO_SIDED = 1.959964
_FEW_UNITS = 10
_RESAMPLES = 1000
_MOST_BUCKETS = 500
_MOST_CELLS = 2_000_000  # of resamples times classes


def design_effect(values: Array, units: Array) -> float:
    """How many rows are worth one independent row, given how alike the rows of a unit fare (Kish)."""
    share, unit = values.mean(), np.unique(units, return_inverse=True)[1]
    if 0 < share < 1 and unit.max() >= _FEW_UNITS:
        spread = (np.bincount(unit, values - share) ** 2).sum()
        return float(max(1, spread / (len(values) * share * (1 - share))))
    return float(len(values) / (unit.max() + 1))  # it cannot be measured, so each unit counts as one row


def wilson_interval(share: Any, rows: Any, z: float = Z_TWO_SIDED) -> tuple[Array, Array]:
    middle = share + z**2 / (2 * rows)
    reach = z * np.sqrt(share * (1 - share) / rows + z**2 / (4 * rows**2))
    low, high = ((middle + sign * reach) / (1 + z**2 / rows) for sign in (-1, 1))
    return np.clip(low, 0, share), np.clip(high, share, 1)


def share_interval(values: Array, units: Array) -> Interval:
    """Of the mean of values from 0 to 1, such as whether each row is right."""
    return list(map(float, wilson_interval(values.mean(), len(values) / design_effect(values, units))))


def rate_intervals(counts: Counts) -> dict[str, Array]:
    """[2, classes]: Wilson's for precision and recall. F1's is that of hits among all rows answered or true."""

    def of_share(hits: Array, rows: Array) -> Array:
        return np.where(
            rows > 0, wilson_interval(ratio(hits, rows), np.maximum(rows, 1)), np.zeros_like(hits)
        )

    overlap = of_share(counts.hits, counts.predicted + counts.actual - counts.hits)
    return {
        "precision": of_share(counts.hits, counts.predicted),
        "recall": of_share(counts.hits, counts.actual),
        "f1": 2 * overlap / (1 + overlap),
    }


def widest(first: Any, second: Any) -> Interval:
    return [float(min(first[0], second[0])), float(max(first[1], second[1]))]


class Bootstrap:
    """Resamples of the units, which are pooled in buckets so that the cost does not grow with the rows."""

    def __init__(self, units: Array, right: Array, classes: int) -> None:
        self._bucket, self._classes = np.unique(units, return_inverse=True)[1] % _MOST_BUCKETS, classes
        buckets, resamples = self._bucket.max() + 1, int(np.clip(_MOST_CELLS // classes, 100, _RESAMPLES))
        self._draws = np.random.default_rng(0).multinomial(buckets, np.full(buckets, 1 / buckets), resamples)
        # With few units or no mistake, resamples that agree prove nothing, and Wilson's width is the least.
        is_degenerate = right.all() or buckets <= _FEW_UNITS
        self._least_reach = (
            np.array(share_interval(right, units)) - right.mean() if is_degenerate else np.zeros(2)
        )

    def counts(self, rows: Array, classes: Array) -> Array:
        """[resamples, classes]: how often each class occurs among these entries, which are a row and a class each."""
        cells = np.bincount(
            self._bucket[rows] * self._classes + classes, minlength=self._draws.shape[1] * self._classes
        )
        return self._draws.astype(float) @ cells.reshape(-1, self._classes)

    def interval(self, resampled: Array, value: float) -> Interval:
        """Centred on the value, because resamples lose rare classes and so put a macro average too low."""
        low, middle, high = np.quantile(resampled, [0.025, 0.5, 0.975])
        low, high = low + value - middle, high + value - middle
        least, most = value + self._least_reach
        return [float(max(0, min(low, least))), float(min(1, max(high, most)))]
