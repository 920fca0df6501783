"""What a model makes of some texts, in figures that need no labels. A model keeps that of its held-out rows."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.model.head import Head
from textsweep.model.scores import Scores
from textsweep.reading.identity import distinct


class Spread(NamedTuple):
    """Of a value over the rows."""

    mean: float
    deviation: float

    @classmethod
    def of(cls, values: Array) -> Spread:
        return cls(round(float(values.mean()), 6), round(float(values.std()), 6))


@dataclass(frozen=True)
class Profile:
    rows: int
    units: int  # of rows that are no independent evidence
    answers: dict[str, int]  # the rows of each class, had the model not abstained
    confidence: Spread
    abstained: Spread
    unknown_words: Spread | None = None

    @classmethod
    def of(cls, head: Head, scores: Scores, units: Array, unknown_words: Array | None = None) -> Self:
        chances = head.probabilities(scores)
        answered = scores.numbers[head.always_answering().decide(scores, chances)]
        counts = np.bincount(answered, minlength=len(head.classes)).tolist()
        return cls(
            rows=len(scores),
            units=len(distinct(units)),
            answers={label: count for label, count in zip(head.classes, counts, strict=True) if count},
            confidence=Spread.of(chances.max(1)),
            abstained=Spread.of(head.decide(scores, chances).sum(1) == 0),
            unknown_words=None if unknown_words is None else Spread.of(unknown_words),
        )

    @classmethod
    def from_json(cls, fields: Any) -> Self:
        spreads = {name: Spread(*own) for name, own in fields.items() if isinstance(own, list)}
        return cls(**fields | spreads)
