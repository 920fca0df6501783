"""Counts integers that arrive in blocks, in memory that follows the distinct ones."""

from collections.abc import Iterator

import numpy as np

from textsweep.compute.sparse import Array

_LEAST_WAITING = 2_000_000


class Tally:
    def __init__(self) -> None:
        self._keys, self._counts = np.empty((2, 0), np.int64)
        self._waiting: list[Array] = []

    def add(self, keys: Array) -> None:
        self._waiting.append(keys)
        if sum(map(len, self._waiting)) > max(_LEAST_WAITING, len(self._keys)):
            self._merge()

    def _merge(self) -> None:
        new, seen = np.unique(np.concatenate([self._keys[:0], *self._waiting]), return_counts=True)
        keys, counts = np.concatenate([self._keys, new]), np.concatenate([self._counts, seen])
        order = np.argsort(keys, kind="stable")  # two sorted runs, which this merges in one go
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        self._keys, self._counts, self._waiting = (
            keys[order][starts],
            np.add.reduceat(counts[order], starts),
            [],
        )

    def between(self, least: int, most: int | None) -> Iterator[tuple[int, int]]:
        """Each key that was seen so often, with its count."""
        self._merge()
        kept = (least <= self._counts) & (self._counts <= (most or np.inf))
        return zip(self._keys[kept].tolist(), self._counts[kept].tolist(), strict=True)
