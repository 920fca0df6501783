"""Makes a scorer small by rounding its weights, and by dropping the features that are left with none.

A weight matters by its size times its feature's usual value in a new text. Each feature's step is set so that a step
of any weight moves the scores about as much as a step of any other. One number, the coarseness, scales all steps.
"""

from dataclasses import replace

import numpy as np

from textsweep.compute.compiler import kernel
from textsweep.compute.sparse import Array
from textsweep.features.encoder import Encoder
from textsweep.model.linear import LinearScorer
from textsweep.model.weights import from_entries, nonzero_entries
from textsweep.settings.features import Embedding, Ngrams
from textsweep.training.corpus import FittedFeatures

_DISCOUNT = 0.7  # of the rows that hold a feature: a rare one is rarer still in new texts (Good and Turing)
_ROUND_UP = 0.4  # less than a half, since zeros cost least to store
_LEAST_STEPS = 1.3  # that a feature's weights must amount to, since it takes more room than a weight does


@kernel
def _add_moments(indices: Array, data: Array, moments: Array) -> None:
    """moments [features, 3]: the rows that hold each feature, the sum of its values, and of their squares."""
    for at, value in enumerate(data):
        feature = np.uint32(indices[at])
        moments[feature, 0] += 1
        moments[feature, 1] += value
        moments[feature, 2] += value * value


def _expected_values(scorer: LinearScorer, features: FittedFeatures) -> tuple[Array, Array]:
    """For a new text: each feature's mean, and its mean square."""
    moments = np.zeros((len(scorer.linear.weights), 3))
    for name, span in scorer.spans().items():
        encoder, rows = scorer.encoders[name], features.fit.sum()
        if isinstance(encoder.settings, Embedding):  # its dimensions are alike, and a pass would be slow
            moments[span] = rows, 0, rows * encoder.settings.weight**2 / encoder.width
            continue
        for block in features.stream([name], features.fit):
            _add_moments(block.indices, block.data, moments[span])
    holders, sums, squares = moments.T
    share = (holders - _DISCOUNT).clip(0) / holders.clip(1) / features.fit.sum()
    squares = squares * share
    return sums * share, np.where(squares > 0, squares, squares.min(where=squares > 0, initial=1))


class Rounder:
    def __init__(self, scorer: LinearScorer, features: FittedFeatures) -> None:
        self._scorer, (self._means, self._squares) = scorer, _expected_values(scorer, features)
        self._features, self._columns, self._values = nonzero_entries(scorer.linear.weights)
        self._usual = np.exp2(np.rint(np.log2(self._squares) / 2)).astype(np.float32)  # few distinct ones
        self._effects = self._values * self._usual[self._features]
        self._strengths = np.sqrt(np.bincount(self._features, self._effects**2, len(self._usual)))
        self._unit = float(np.sqrt((self._strengths**2).sum())) or 1.0
        self._mean_scores = self._mean_of(self._features, self._columns, self._values)

    def _mean_of(self, features: Array, columns: Array, values: Array) -> Array:
        return np.bincount(columns, values * self._means[features], len(self._scorer.linear.bias))

    def _restricted(self, is_kept: Array) -> tuple[dict[str, Encoder], Array, Array]:
        """The encoders without the other features, which features they have kept, and how those values grow."""
        encoders, growth = {}, np.ones(len(is_kept), np.float32)
        for name, span in self._scorer.spans().items():
            encoders[name] = own = self._scorer.encoders[name].restricted(is_kept[span])
            is_kept[span] |= own.width == span.stop - span.start
            if isinstance(own.settings, Ngrams) and own.width:  # what is left of a row is scaled to length 1
                growth[span] = np.sqrt(self._squares[span].sum() / self._squares[span][is_kept[span]].sum())
        return encoders, is_kept, growth

    def rounded(self, coarseness: float) -> LinearScorer:
        old, step = self._scorer.linear, np.float32(coarseness * self._unit)
        encoders, is_kept, growth = self._restricted(self._strengths >= _LEAST_STEPS * step)
        chosen = np.flatnonzero(is_kept[self._features] & (np.abs(self._effects) >= (1 - _ROUND_UP) * step))
        features, columns, effects = self._features[chosen], self._columns[chosen], self._effects[chosen]
        multiples = np.trunc(effects / step + np.copysign(np.float32(_ROUND_UP), effects))
        steps = step / self._usual / growth
        values, shape = multiples * steps[features], (int(is_kept.sum()), len(old.bias))
        lost = self._mean_scores - self._mean_of(features, columns, values * growth[features])
        new = replace(
            old,
            weights=from_entries((np.cumsum(is_kept) - 1)[features], columns, values, shape),
            bias=(old.bias + lost).astype(np.float32),
            memory=None if old.memory is None else old.memory[is_kept],
            steps=steps[is_kept],
        )
        return LinearScorer(encoders, self._scorer.classes, new)
