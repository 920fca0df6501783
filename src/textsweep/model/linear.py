"""The linear scorer: feature sets side by side, a weight per feature and class, and a bias."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from textsweep.compute.simd import add_product, has_column_below
from textsweep.compute.sparse import Array, SparseRows
from textsweep.compute.sparse_weights import add_sparse_product, transposed
from textsweep.features.encoder import Encoder, pack_encoder, unpack_encoder
from textsweep.model.shares import Share, shares_of
from textsweep.model.weights import (
    Weights,
    coarse,
    finite_floats,
    of_features,
    pack_rounded,
    pack_weights,
    scaled_sum,
    unpack_rounded,
    unpack_weights,
)
from textsweep.reading.classes import Classes

BIAS = "‹bias›"
_SIGNS = np.array([-1, 1], np.float32)


class Pass(NamedTuple):
    """One pass of progressive validation: each row is predicted before it is learned."""

    errors: int
    rows: int
    seconds: float


@dataclass(frozen=True)
class Linear:
    """What a learner returns."""

    weights: Weights
    bias: Array  # float32 [columns]
    memory: Weights | None = None  # like the weights: what an online learner needs to go on
    passes: tuple[Pass, ...] = ()
    converged: bool = True  # false where a solver gave up before it met its tolerance
    steps: Array | None = None  # float32 [features], where each weight is a whole multiple of its feature's


def per_class(columns: Array, classes: int) -> Array:
    """Two classes that exclude each other share one column. It is the second's, and its negative is the first's."""
    return columns * _SIGNS if columns.shape[-1] < classes else columns


@dataclass(frozen=True)
class LinearScorer:
    encoders: dict[str, Encoder]  # their features follow each other
    classes: Classes  # those that it has learned
    linear: Linear

    def spans(self) -> dict[str, slice]:
        """The features of each set."""
        ends = np.cumsum([encoder.width for encoder in self.encoders.values()]).tolist()
        return {
            name: slice(start, end) for name, start, end in zip(self.encoders, [0, *ends], ends, strict=False)
        }

    @cached_property
    def _weights_by_set(self) -> list[Weights]:
        return [of_features(self.linear.weights, span) for span in self.spans().values()]

    def score(self, rows: SparseRows) -> Array:
        """[rows, classes], for the feature sets side by side."""
        assert rows.width == len(self.linear.weights)  # kernels check no bounds
        return self._scores(len(rows), [(rows, self.linear.weights)])

    def score_texts(self, texts: Sequence[str]) -> tuple[Array, list[SparseRows]]:
        """The scores [texts, classes] of texts in NFC, and their rows in each feature set."""
        parts = [encoder.encode(texts) for encoder in self.encoders.values()]
        return self._scores(len(texts), zip(parts, self._weights_by_set, strict=True)), parts

    def _scores(self, count: int, products: Iterable[tuple[SparseRows, Weights]]) -> Array:
        """Training, evaluation and prediction all come through here."""
        scores = self.linear.bias[None].repeat(count, 0)
        for rows, weights in products:
            if isinstance(weights, SparseRows):
                add_sparse_product(rows.arrays, weights.arrays, scores)
            else:
                add_product(rows.indptr, rows.indices, rows.data, weights, scores)
        return per_class(scores, len(self.classes))

    def knows_a_word(self, parts: list[SparseRows]) -> Array:
        """For each text, from its rows in each feature set."""
        pairs = zip(parts, self.encoders.values(), strict=True)
        return np.any([has_column_below(rows, encoder.words) for rows, encoder in pairs], 0)

    def of_class(self, number: int) -> tuple[Array, Array]:
        """The features that have a weight for that class, and those weights."""
        signed = int(per_class(np.arange(1, len(self.linear.bias) + 1), len(self.classes))[number])
        column, sign = abs(signed) - 1, np.float32(np.sign(signed))
        if isinstance(self.linear.weights, SparseRows):
            own = self._by_column.between(column, column + 1)
            return own.indices, sign * own.data
        return np.arange(len(self.linear.weights)), sign * self.linear.weights[:, column]

    @cached_property
    def _by_column(self) -> SparseRows:
        assert isinstance(self.linear.weights, SparseRows)
        return transposed(self.linear.weights)

    def shares(self, text: str, number: int) -> list[Share]:
        """The parts of that class's score, which sum to it. Features of one name make one share."""
        weights = np.zeros(len(self.linear.weights), np.float32)
        np.put(weights, *self.of_class(number))
        shares = defaultdict[str, float](
            float, {BIAS: float(per_class(self.linear.bias, len(self.classes))[number])}
        )
        spans = defaultdict[str, set[tuple[int, int]]](set)
        for encoder, features in zip(self.encoders.values(), self.spans().values(), strict=True):
            for name, share, places in shares_of(encoder, weights[features], text):
                shares[name] += share
                spans[name].update(places)
        return [Share(name, share, sorted(spans[name])) for name, share in shares.items()]

    def arrays(self) -> dict[str, Array]:
        weights, steps = self.linear.weights, self.linear.steps
        arrays = (
            pack_weights("weights", weights) if steps is None else pack_rounded("weights", weights, steps)
        )
        arrays["bias"] = self.linear.bias
        if self.linear.memory is not None:
            arrays |= pack_weights(
                "memory", coarse(self.linear.memory)
            )  # it only sets the size of later steps
        for number, encoder in enumerate(self.encoders.values()):
            arrays |= pack_encoder(encoder, f"features.{number}.")
        return arrays

    @classmethod
    def restore(
        cls, arrays: Mapping[str, Array], features: list[str], classes: Classes, columns: int
    ) -> Self:
        """Raises ValueError or KeyError where the arrays make no sense. Kernels check no bounds."""
        encoders = {
            name: unpack_encoder(arrays, f"features.{number}.") for number, name in enumerate(features)
        }
        shape = sum(encoder.width for encoder in encoders.values()), columns
        if not encoders:
            raise ValueError("features")
        memory = unpack_weights(arrays, "memory", shape) if "memory" in arrays else None
        if "weights" in arrays:
            weights, steps = unpack_weights(arrays, "weights", shape), None
        else:
            weights, steps = unpack_rounded(arrays, "weights", shape)
        return cls(
            encoders, classes, Linear(weights, finite_floats(arrays, "bias", (columns,)), memory, steps=steps)
        )


def fold_into_one(members: Iterable[tuple[float, LinearScorer]]) -> LinearScorer:
    """The scaled sum of linear scorers that were fitted on the same rows."""
    scales, scorers = zip(*members, strict=True)
    encoders = dict(
        sorted({name: own for scorer in scorers for name, own in scorer.encoders.items()}.items())
    )
    bias = np.sum(
        [np.float32(scale) * own.linear.bias for scale, own in zip(scales, scorers, strict=True)], 0
    )
    ends = np.cumsum([0, *(encoder.width for encoder in encoders.values())]).tolist()
    first_feature = dict(zip(encoders, ends, strict=False))
    pieces = [
        (scale, first_feature[name], of_features(scorer.linear.weights, span))
        for scale, scorer in zip(scales, scorers, strict=True)
        for name, span in scorer.spans().items()
    ]
    converged = all(scorer.linear.converged for scorer in scorers)
    return LinearScorer(
        encoders,
        scorers[0].classes,
        Linear(scaled_sum(pieces, (ends[-1], len(bias))), bias, converged=converged),
    )
