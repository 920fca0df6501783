"""Looks for a word that gives the label away, such as a queue's name in the subject of each of its tickets."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from textsweep.features.ngrams import Encoder
from textsweep.reading.classes import Classes
from textsweep.settings.features import Hashed
from textsweep.sparse import Array

_MOST_CHARS = 2_000_000
_LEAST_ROWS = 8
_AGREEMENT = 0.97  # the least precision and recall of "the word occurs" as a test of the class
_FEW_CLASSES = 0.2  # among many classes, one or two may well be named by a word of their own


@dataclass(frozen=True)
class Giveaway:
    label: str
    feature: str
    rows: int  # of the class, among those looked at


def find_giveaways(texts: Iterable[str], labels: Array, classes: Classes) -> list[Giveaway]:
    """The words and pairs that stand in nearly every text of a class and in hardly any other, largest class first.

    The rows are shuffled, so the first of them are a sample.
    """
    sample, chars = [], 0
    for text in texts:
        sample.append(text)
        if (chars := chars + len(text)) > _MOST_CHARS:
            break
    labels, settings = labels[: len(sample)], Hashed(bits=24)
    encoder = Encoder.fit(settings, [tokens := Encoder.tokenize(settings, sample)])
    rows = encoder.transform(tokens)

    entries = np.repeat(labels.astype(np.int64), np.diff(rows.indptr)) * rows.width + rows.indices
    pairs, hits = np.unique(entries, return_counts=True)
    label, column = np.divmod(pairs, max(rows.width, 1))
    class_sizes, holders = np.bincount(labels), np.bincount(rows.indices)
    agreement = hits / np.maximum(class_sizes[label], holders[column])
    found = np.flatnonzero((agreement >= _AGREEMENT) & (hits >= _LEAST_ROWS))

    names = encoder.names(column[found], [sample])
    ranked = sorted(found, key=lambda at: (-agreement[at], len(names[column[at]].split())), reverse=True)
    best = {
        label[at]: Giveaway(classes[label[at]], names[column[at]], int(class_sizes[label[at]]))
        for at in ranked
    }
    if len(best) < _FEW_CLASSES * np.count_nonzero(class_sizes >= _LEAST_ROWS):
        return []
    return sorted(best.values(), key=lambda giveaway: (-giveaway.rows, giveaway.label))
