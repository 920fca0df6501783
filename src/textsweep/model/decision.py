"""From scores to probabilities, and from probabilities to an answer or none."""

from dataclasses import dataclass

import numpy as np

from textsweep.reading.classes import Classes
from textsweep.sparse import Array

ABSTAIN = -1


def per_class(columns: Array) -> Array:
    """Two classes share one column: the second's score, whose negative is the first's."""
    return np.concatenate([-columns, columns], axis=-1) if columns.shape[-1] == 1 else columns


def probabilities(scores: Array, temperature: float) -> Array:
    """A softmax. One temperature for all classes keeps their order."""
    chances = scores.astype(float)
    chances -= chances.max(1, keepdims=True)
    np.exp(chances / temperature, out=chances)
    chances /= chances.sum(1, keepdims=True)
    return chances


@dataclass(frozen=True)
class Threshold:
    """Without a label, the least probability that is answered. With one, the least at which it is the answer."""

    probability: float
    label: str | None = None


def decide(scores: Array, chances: Array, classes: Classes, threshold: Threshold | None) -> Array:
    """The number of each row's class, or ABSTAIN."""
    if threshold is None:
        return scores.argmax(1)
    if threshold.label is None:
        return np.where(chances.max(1) >= threshold.probability, scores.argmax(1), ABSTAIN)
    target = classes.index(threshold.label)
    others = np.where(np.arange(len(classes)) == target, -np.inf, scores)
    return np.where(chances[:, target] >= threshold.probability, target, others.argmax(1))
