"""The highest and the lowest weights of each class, by name."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.model.linear import LinearScorer
from textsweep.settings.features import Embedding

EACH_END = 10


class TopWeight(NamedTuple):
    label: str
    end: str  # highest or lowest
    rank: int
    feature: str
    weight: float


def _highest(values: Array) -> Array:
    """The places of the highest few values, with ties in the order of their places."""
    places = np.arange(len(values))
    if len(values) > EACH_END:
        least = np.partition(values, -EACH_END)[-EACH_END]
        places = np.concatenate([np.flatnonzero(values > least), np.flatnonzero(values == least)[:EACH_END]])
    return places[np.argsort(-values[places], kind="stable")[:EACH_END]]


def top_weights(scorer: LinearScorer, examples: Iterable[Sequence[str]]) -> list[TopWeight]:
    """`examples` are blocks of the texts that the scorer was fitted on, from which hashed features get their names."""
    is_shown = np.zeros(len(scorer.linear.weights), bool)
    for name, span in scorer.spans().items():
        is_shown[span] = not isinstance(
            scorer.encoders[name].settings, Embedding
        )  # a dimension tells nobody anything
    found = []
    for number, label in enumerate(scorer.classes):
        features, weights = scorer.of_class(number)
        if is_shown.any() and not is_shown.all():
            features, weights = features[is_shown[features]], weights[is_shown[features]]
        for end, sign in ("highest", 1), ("lowest", -1):
            ranked = enumerate(_highest(sign * weights), 1)
            found += [
                (label, end, rank, int(features[at]), float(f"{weights[at]:.5g}")) for rank, at in ranked
            ]

    wanted, names = np.array(sorted({feature for *_, feature, _ in found}), int), dict[int, str]()
    for name, span in scorer.spans().items():
        own = wanted[(span.start <= wanted) & (wanted < span.stop)] - span.start
        names |= {
            column + span.start: text for column, text in scorer.encoders[name].names(own, examples).items()
        }
    return [
        TopWeight(label, end, rank, names[feature], weight) for label, end, rank, feature, weight in found
    ]
