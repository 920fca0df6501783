"""Ways to deal rows out to parts. They go by what rows hold, never by where they stand in their file.

A unit is a set of rows that stays together: a text and its near copies, or a group. Parts are numbered from 0,
which is the one that is learned from.
"""

from collections.abc import Sequence

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.reading.targets import Targets


def scramble(values: Array, seed: int) -> Array:
    """SplitMix64: a seeded random number for each value."""
    mixed = values.astype(np.uint64) + np.uint64((seed + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return mixed ^ (mixed >> np.uint64(31))


def shuffled(texts: Array, labels: Array, seed: int) -> Array:
    """A random order of the rows, in which copies of a text scatter like any other rows."""
    order = np.lexsort((labels, texts))
    ordered = texts[order]
    copy = np.arange(len(order)) - np.searchsorted(ordered, ordered)
    return order[np.argsort(scramble(ordered + copy.astype(np.uint64), seed + 2**32), kind="stable")]


def deal_by_hash(units: Array, targets: Targets, shares: Sequence[float], seed: int) -> Array:
    """A part for each row, from its unit and the seed alone, so that no other row or label can move it.

    The two exceptions keep small data usable: part 0 gets a row of every class, and no part stays empty.
    """
    keys, unit_of = np.unique(scramble(units, seed), return_inverse=True)
    bounds = np.cumsum(shares)[:-1] / sum(shares)
    parts = np.searchsorted(bounds, keys / 2**64, "right").astype(np.int8)

    first_unit = np.full(len(targets.classes), len(keys))
    np.minimum.at(first_unit, targets.indices, unit_of[targets.row_of_entry])
    needed = np.isin(
        np.arange(len(keys)), first_unit
    )  # each class's lowest key, which part 0 has if it has any
    parts[needed] = 0

    for part in range(len(shares) - 1, 0, -1):
        if part not in parts:
            can_spare = (parts == 0) | (np.bincount(parts)[parts] > 1)
            parts[np.flatnonzero(can_spare & ~needed)[-1:]] = part
    return parts[unit_of]


def deal_stratified(units: Array, labels: Array, shares: Sequence[float], seed: int) -> Array:
    """A part for each row, so that each part gets its share of each class. Part 0 gets every class."""
    keys, unit_of, sizes = np.unique(scramble(units, seed), return_inverse=True, return_counts=True)
    strata = _commonest_labels(unit_of, labels)
    order = np.lexsort((keys, strata))
    target = np.asarray(shares) / sum(shares)
    parts, dealt = np.zeros(len(keys), np.int8), np.zeros(len(shares))
    for members in np.split(order, np.flatnonzero(np.diff(strata[order])) + 1):
        # What rounding or a large unit left owing in earlier classes is made up here, within reason.
        rows = sizes[members].sum()
        owed = np.clip(target * (dealt.sum() + rows) - dealt, 0, 2 * target * rows + 1)
        middles = np.cumsum(sizes[members]) - sizes[members] / 2
        turn = np.searchsorted(np.cumsum(owed[1:]), middles, "right")  # part 0 has the last turn
        turn[-1] = len(shares) - 1
        parts[members] = (turn + 1) % len(shares)
        dealt += np.bincount(parts[members], sizes[members], len(shares))
    for empty in np.flatnonzero(dealt == 0):
        spare = np.flatnonzero(parts == np.bincount(parts).argmax())
        if len(spare) > 1:
            class_sizes = np.bincount(strata[spare])[strata[spare]]
            parts[spare[class_sizes.argmax()]] = empty
    return parts[unit_of]


def _commonest_labels(unit_of: Array, labels: Array) -> Array:
    """The commonest label of each unit."""
    base = int(labels.max()) + 1
    pairs, counts = np.unique(unit_of * base + labels, return_counts=True)
    ranked = pairs[np.lexsort((-counts, pairs // base))]
    return ranked[np.diff(ranked // base, prepend=-1) > 0] % base


def deal_in_order(moments: Array, texts: Array, shares: Sequence[float]) -> Array:
    """A part for each row: the earliest go to part 0, and the latest to the last."""
    count = len(moments)
    ends = np.round(np.cumsum(shares) / sum(shares) * count)
    ends = np.minimum(ends, count - np.arange(len(shares))[::-1])
    parts = np.empty(count, np.int8)
    parts[np.lexsort((texts, moments))] = np.searchsorted(ends, np.arange(count), "right")
    return parts
