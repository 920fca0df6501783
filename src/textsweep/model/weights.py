"""A linear model over feature sets, before calibration."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from textsweep.features.encoder import Encoder
from textsweep.learners.problem import Linear
from textsweep.model.corpus import View
from textsweep.model.decision import per_class
from textsweep.reading.classes import Classes
from textsweep.simd import product
from textsweep.sparse import Array, Rows


@dataclass(frozen=True)
class Weights:
    encoders: dict[str, Encoder]  # their columns follow each other
    classes: Classes  # those that it has learned
    linear: Linear

    def spans(self) -> dict[str, slice]:
        ends = np.cumsum([encoder.width for encoder in self.encoders.values()]).tolist()
        return {
            name: slice(start, end) for name, start, end in zip(self.encoders, [0, *ends], ends, strict=False)
        }

    def score(self, rows: Rows) -> Array:
        """[rows, classes]. Training, evaluation and prediction all come through here."""
        scores = product(rows, self.linear.weights) + self.linear.bias
        return per_class(scores) if len(self.classes) == 2 else scores

    def score_rows(self, view: View, rows: Array) -> Array:
        blocks = view.blocks(self.encoders, rows)
        return widen(
            np.concatenate([self.score(block) for block in blocks]), self.classes, view.corpus.classes
        )

    def of_class(self, number: int) -> tuple[Array, float]:
        """Its weights and its bias."""
        column, sign = (0, 2 * number - 1) if len(self.classes) == 2 else (number, 1)
        weights = self.linear.weights[:, column]
        return weights if sign > 0 else -weights, sign * float(self.linear.bias[column])


def widen(scores: Array, own: Classes, classes: Classes) -> Array:
    """With a column for each of `classes`. One that was never learned can never win."""
    if own == classes:
        return scores
    wide = np.full((len(scores), len(classes)), -np.inf, np.float32)
    wide[:, list(map(classes.index, own))] = scores
    return wide


def blended(members: Iterable[tuple[float, Weights]]) -> Weights:
    """The weighted sum of models that were fitted on the same rows."""
    scales, parts = zip(*members, strict=True)
    encoders = dict(
        sorted({name: encoder for part in parts for name, encoder in part.encoders.items()}.items())
    )
    bias = np.sum(
        [np.float32(scale) * part.linear.bias for scale, part in zip(scales, parts, strict=True)], 0
    )
    weights = np.zeros((sum(encoder.width for encoder in encoders.values()), len(bias)), np.float32)
    blend = Weights(
        encoders,
        parts[0].classes,
        Linear(weights, bias, converged=all(part.linear.converged for part in parts)),
    )
    for scale, part in zip(scales, parts, strict=True):
        for name, span in part.spans().items():
            weights[blend.spans()[name]] += np.float32(scale) * part.linear.weights[span]
    return blend
