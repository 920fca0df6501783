"""What makes a model much larger or slower, or adds a library to it, and whether a gain is worth that."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.settings.features import Bow, Embedding, FeatureSet
from textsweep.settings.learners import Sweep

_STANDARD_ERRORS = 2


class Weight(IntEnum):
    NONE = 0
    SPACY = 1
    ENCODER = 2
    TUNED_ENCODER = 3


class Burden(NamedTuple):
    weight: Weight
    name: str  # members with the same burden bear it once


def burdens_of(name: str, sweep: Sweep, features: dict[str, FeatureSet]) -> frozenset[Burden]:
    if sweep.method.tunes:
        return frozenset({Burden(Weight.TUNED_ENCODER, f"the encoder that {name} tunes")})
    found = set()
    for used in sweep.features:
        if isinstance(features[used], Bow):
            found.add(Burden(Weight.SPACY, "spaCy and NLTK"))
        elif isinstance(features[used], Embedding):
            found.add(Burden(Weight.ENCODER, f"the encoder {used}"))
    return frozenset(found)


def heaviest(burdens: frozenset[Burden]) -> Weight:
    return max((burden.weight for burden in burdens), default=Weight.NONE)


def is_beyond_noise(gains: Array, units: Array) -> bool:
    """A paired test of each row's gain, in which the rows of a unit count as one piece of evidence."""
    unit = np.unique(units, return_inverse=True)[1]
    deviations = np.bincount(unit, gains - gains.mean())
    return len(deviations) > 1 and bool(gains.sum() > _STANDARD_ERRORS * np.sqrt((deviations**2).sum()))
