"""What a model ends in: its task's way from scores to probabilities, and from probabilities to answers."""

from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, Self

from textsweep.compute.sparse import Array
from textsweep.model.scores import Scores
from textsweep.reading.classes import Classes

Columns = dict[str, list[Any]]  # of a table, by name


@dataclass(frozen=True)
class Threshold:
    """Without a label, the least probability that is answered. With one, the least at which that label is."""

    probability: float
    label: str | None = None
    promise: float | None = None  # the accuracy or precision that held-out rows assured, up to the target


class Head(Protocol):
    task: ClassVar[str]

    @property
    def classes(self) -> Classes: ...

    @property
    def threshold(self) -> Threshold | None:
        """The operating point, if one was asked for."""

    @property
    def columns(self) -> int:
        """How many columns of weights a linear scorer has for these classes."""

    def with_threshold(self, threshold: Threshold | None) -> Self: ...

    def always_answering(self) -> Self:
        """Without a threshold that makes it abstain. One that changes its answers stays."""

    def for_classes(self, classes: Classes) -> Self:
        """The same head for fewer or more classes."""

    def probabilities(self, scores: Scores) -> Array:
        """One for each listed score."""

    def all_probabilities(self, scores: Scores) -> Array:
        """[rows, classes]"""

    def decide(self, scores: Scores, chances: Array) -> Array:
        """Whether each listed class is answered."""

    def margins(self, scores: Scores) -> Array:
        """How far each row is from another answer."""

    def labels(self, scores: Scores) -> Array:
        """What `predict` gives for each row."""

    def answers(self, scores: Scores, top: int | None = None) -> Columns:
        """The columns of a table of predictions: the labels first, then their probabilities, and last a note."""

    def submission(self, scores: Scores) -> tuple[Array, list[str] | None]:
        """Each row's raw score, and the labels that Kaggle wants; None where it wants that score."""

    def fields(self) -> dict[str, Any]:
        """Its keyword arguments but the classes and the threshold, fit for JSON."""
