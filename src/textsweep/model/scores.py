"""The scores of some texts. With many classes, only each text's highest are kept."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from textsweep.compute.sparse import Array


@dataclass(frozen=True)
class Scores:
    """A class that was never learned scores minus infinity, and so can never win."""

    values: Array  # float32 [rows, listed classes]
    shortlist: Array | None = None  # int32, the class of each value; None where all are listed, in order
    rest: Array | None = (
        None  # float32 [rows, 2]: the mean score of the classes off the shortlist, and their number
    )

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Array | slice) -> Scores:
        return Scores(**{name: array[rows] for name, array in self.arrays().items()})

    def arrays(self) -> dict[str, Array]:
        return {name: array for name, array in vars(self).items() if array is not None}

    @classmethod
    def concatenate(cls, blocks: Iterable[Scores]) -> Self:
        arrays = [block.arrays() for block in blocks]
        return cls(**{name: np.concatenate([own[name] for own in arrays]) for name in arrays[0]})

    @classmethod
    def highest(cls, dense: Array, count: int | None) -> Self:
        """The `count` highest of each row, or all of them."""
        if count is None:
            return cls(dense)
        from textsweep.compute.selection import highest_in_rows

        return cls(*highest_in_rows(dense, count))

    @property
    def numbers(self) -> Array:
        """The class of each value."""
        return (
            np.broadcast_to(np.arange(self.values.shape[1]), self.values.shape)
            if self.shortlist is None
            else self.shortlist
        )

    def number_at(self, positions: Array) -> Array:
        """The classes at these places [rows] or [rows, any] of each row's list."""
        if self.shortlist is None:
            return positions
        rows = np.arange(len(self))
        return self.shortlist[rows if positions.ndim == 1 else rows[:, None], positions]

    def of_class(self, values: Array, number: int) -> Array:
        """That class's entry in each row of `values`, which are shaped like the scores; 0 where it is not listed."""
        return values[:, number] if self.shortlist is None else (values * (self.shortlist == number)).sum(1)

    def spread(self, values: Array, others: Array, classes: int) -> Array:
        """`values`, shaped like the scores, with a column for every class. Those not listed take `others`."""
        if self.shortlist is None:
            return values
        dense = np.array(np.broadcast_to(others, (len(self), classes)), values.dtype)
        np.put_along_axis(dense, self.shortlist, values, 1)
        return dense

    def listed_like(self, other: Scores) -> Scores:
        """These scores for the classes on the other's shortlist."""
        if self.shortlist is None or self.rest is None or other.shortlist is None:
            return self
        values = np.repeat(self.rest[:, :1], other.shortlist.shape[1], 1)
        for position in range(self.shortlist.shape[1]):
            np.copyto(
                values,
                self.values[:, position, None],
                where=other.shortlist == self.shortlist[:, position, None],
            )
        return Scores(np.where(np.isfinite(other.values), values, other.values), other.shortlist, self.rest)


def weighted_sum(scales: Sequence[float], members: Sequence[Scores]) -> Scores:
    """The members must list the same classes."""
    first = members[0]
    values = np.sum(
        [np.float32(scale) * own.values for scale, own in zip(scales, members, strict=True)], axis=0
    )
    if first.rest is None:
        return Scores(values)
    means = [
        np.float32(scale) * own.rest[:, 0]
        for scale, own in zip(scales, members, strict=True)
        if own.rest is not None
    ]
    return Scores(values, first.shortlist, np.column_stack([np.sum(means, axis=0), first.rest[:, 1]]))


def most_rows(classes: int) -> int:
    """How many rows to score at once, so that their scores for all classes stay small."""
    return min(4096, 2**20 // classes + 1)


def widened(scores: Array, places: Array, classes: int) -> Array:
    """Scores with a column for each of so many classes. `places` are the classes that they have now."""
    if len(places) == classes and (np.diff(places) > 0).all():
        return scores
    wide = np.full((len(scores), classes), -np.inf, np.float32)
    wide[:, places] = scores
    return wide
