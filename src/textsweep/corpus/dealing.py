"""Deals rows out to parts. It goes by what rows hold, never by where they stand in their file."""

from collections.abc import Sequence

import numpy as np

from textsweep.sparse import Array

FOLDS = 5
SMALL_VALID = 1000  # below this many rows, a 95% interval round an accuracy of 0.9 spans four points or more


def scramble(values: Array, seed: int) -> Array:
    """SplitMix64: a seeded random number for each value."""
    mixed = values.astype(np.uint64) + np.uint64((seed + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return mixed ^ (mixed >> np.uint64(31))


def shuffled(texts: Array, labels: Array, seed: int) -> Array:
    """An order of the rows, in which copies of a text scatter like any other rows."""
    order = np.lexsort((labels, texts))
    ordered = texts[order]
    copy = np.arange(len(order)) - np.searchsorted(ordered, ordered)
    return order[np.argsort(scramble(ordered + copy.astype(np.uint64), seed + 2**32), kind="stable")]


def deal(units: Array, labels: Array, shares: Sequence[float], seed: int) -> Array:
    """A part for each row, stratified by label, with each unit's rows together. Part 0 gets every class."""
    keys, unit_of, sizes = np.unique(scramble(units, seed), return_inverse=True, return_counts=True)
    strata = _commonest(unit_of, labels)
    order = np.lexsort((keys, strata))
    target = np.asarray(shares) / sum(shares)
    parts, dealt = np.zeros(len(keys), np.int8), np.zeros(len(shares))
    for members in np.split(order, np.flatnonzero(np.diff(strata[order])) + 1):
        # What rounding or a large unit left owing in earlier classes is made up here, within reason.
        rows = sizes[members].sum()
        owed = np.clip(target * (dealt.sum() + rows) - dealt, 0, 2 * target * rows + 1)
        turn = np.searchsorted(np.cumsum(owed[1:]), np.cumsum(sizes[members]) - sizes[members] / 2, "right")
        turn[-1] = len(shares) - 1
        parts[members] = (turn + 1) % len(shares)
        dealt += np.bincount(parts[members], sizes[members], len(shares))
    for empty in np.flatnonzero(dealt == 0):
        spare = np.flatnonzero(parts == np.bincount(parts).argmax())
        if len(spare) > 1:
            parts[spare[np.bincount(strata[spare])[strata[spare]].argmax()]] = empty
    return parts[unit_of]


def _commonest(unit_of: Array, labels: Array) -> Array:
    base = int(labels.max()) + 1
    pairs, counts = np.unique(unit_of * base + labels, return_counts=True)
    ranked = pairs[np.lexsort((-counts, pairs // base))]
    return ranked[np.diff(ranked // base, prepend=-1) > 0] % base


def deal_in_order(moments: Array, texts: Array, shares: Sequence[float]) -> Array:
    """The earliest rows to part 0, and so on."""
    count = len(moments)
    ends = np.round(np.cumsum(shares) / sum(shares) * count)
    ends = np.minimum(ends, count - np.arange(len(shares))[::-1])
    parts = np.empty(count, np.int8)
    parts[np.lexsort((texts, moments))] = np.searchsorted(ends, np.arange(count), "right")
    return parts


def held_out_folds(part: Array, fold: Array, ordered: bool) -> list[tuple[Array, Array]]:
    """The rows to fit and the rows to judge on: train and valid, or where rows have folds, each fold of both."""
    if fold.max() < 0:
        return [(part == 0, part == 1)]
    pairs = [((part < 2) & (fold < k if ordered else fold != k), fold == k) for k in range(fold.max() + 1)]
    return [(fit, held) for fit, held in pairs if fit.any() and held.any()]
