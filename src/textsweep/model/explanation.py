"""A score taken apart into the shares of a text's features."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from textsweep.compute.sparse import Array
from textsweep.model.weights import Weights

BIAS = "‹bias›"


class Part(NamedTuple):
    feature: str
    share: float
    spans: list[tuple[int, int]]  # where in the text it stands


@dataclass(frozen=True)
class Explanation:
    text: str
    label: str
    probability: float
    score: float
    parts: list[Part]  # the strongest first; with the bias, they sum to the score


def explain(model: Weights, text: str, number: int, scores: Array, chances: Array) -> Explanation:
    """Features of one name, as from two feature sets, make one part."""
    weights, bias = model.of_class(number)
    shares, spans = defaultdict[str, float](float, {BIAS: bias}), defaultdict[str, set[tuple[int, int]]](set)
    for name, columns in model.spans().items():
        encoder, names = model.encoders[name], dict[int, str]()
        for column, feature, start, end in encoder.locate(text):
            feature = names.setdefault(column, feature)
            if end > start:
                spans[feature].add((start, end))
        row = encoder.transform(encoder.tokenize(encoder.settings, [text]))
        for column, share in zip(
            row.indices.tolist(), (row.data * weights[columns][row.indices]).tolist(), strict=True
        ):
            shares[names[column]] += share
    parts = [Part(feature, share, sorted(spans[feature])) for feature, share in shares.items()]
    parts.sort(key=lambda part: -abs(part.share))
    return Explanation(text, model.classes[number], float(chances[number]), float(scores[number]), parts)
