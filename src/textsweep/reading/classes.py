"""Which labels are one class, what it is called, and its number."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.errors import InputError, suggestion

_UNBREAKABLE = str.maketrans("\u00a0\u202f", "  ")  # spaces that look like any other
_WHOLE_NUMBER = re.compile(r"(-?(?:0|[1-9]\d*))\.0+")
_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?")


def clean_label(label: str) -> str:
    return unicodedata.normalize("NFC", label).strip()


def label_key(label: str) -> str:
    """Equal for the labels of one class: `Spam` and `spam`, or `1` and `1.0`, but not `1.1` and `1.10`."""
    key = clean_label(label).casefold().translate(_UNBREAKABLE)
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(key)) else key


def _natural_order(label: str) -> tuple[float, str]:
    """Numbers in the order of their values, before words."""
    key = label_key(label)
    return float(key) if _NUMBER.fullmatch(key) else np.inf, key


class Classes(tuple[str, ...]):
    """The names of classes, in the order of their numbers. Any spelling of a label finds its class."""

    @classmethod
    def from_votes(cls, votes: Mapping[str, Any]) -> Self:
        """The classes of these spellings, each named by its spelling with the highest vote."""
        rising = sorted(votes, key=lambda spelling: (votes[spelling], -len(spelling), spelling))
        names = {label_key(spelling): spelling for spelling in rising}
        return cls(sorted(names.values(), key=_natural_order))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        # Exact spellings take precedence, because a stored model may keep `Spam` and `spam` apart.
        by_key = {label_key(name): number for number, name in enumerate(self)}
        return by_key | {name: number for number, name in enumerate(self)}

    @cached_property
    def array(self) -> Array:
        return np.array(self, object)

    def find(self, label: str) -> int | None:
        return self._numbers[label] if label in self._numbers else self._numbers.get(label_key(label))

    def number(self, label: str, setting: str) -> int:
        """The number of a label that a user typed for `setting`."""
        if (number := self.find(label)) is None:
            raise InputError(f"{setting}: {label!r} is no class. {suggestion(label, self)}")
        return number

    def numbers(self, labels: Iterable[str]) -> Array:
        """The number of each label. All must be known."""
        return np.array([self.find(label) for label in labels], np.int32)

    def extended(self, labels: Iterable[str]) -> Classes:
        """These classes, followed by those of the labels that they lack."""
        unknown = dict.fromkeys((label for label in set(labels) if self.find(label) is None), 0)
        return Classes((*self, *Classes.from_votes(unknown)))

    def subset(self, numbers: Iterable[int]) -> Classes:
        return Classes(self[number] for number in numbers)
