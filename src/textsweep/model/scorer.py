"""What a model is a sum of."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from textsweep.compute.sparse import Array
from textsweep.reading.classes import Classes


class Share(NamedTuple):
    """What one feature adds to a class's score."""

    feature: str
    share: float
    spans: list[tuple[int, int]]  # where in the text it stands


class Scorer(Protocol):
    """Turns texts, in NFC, into a score for each class."""

    @property
    def classes(self) -> Classes: ...

    def score_texts(self, texts: Sequence[str]) -> tuple[Array, Array]:
        """The scores [texts, classes], and whether each text has a word that the scorer knows."""

    def shares(self, text: str, number: int) -> list[Share]:
        """The parts of that class's score, which sum to it."""

    def arrays(self) -> dict[str, Array]:
        """All that a model file needs to restore it."""
