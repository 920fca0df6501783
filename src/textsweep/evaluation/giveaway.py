"""Looks for a word that gives the label away, such as a queue's name in the subject of each of its tickets."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from textsweep.compute.sparse import entries_of
from textsweep.features.ngrams import Encoder
from textsweep.reading.targets import Targets
from textsweep.settings.features import Hashed

_MOST_CHARS = 2_000_000
_LEAST_ROWS = 8
_AGREEMENT = 0.97  # the least precision and recall of "the word occurs" as a test of the class
_FEW_CLASSES = 0.2  # among many classes, one or two may well be named by a word of their own


@dataclass(frozen=True)
class Giveaway:
    label: str
    feature: str
    rows: int  # of the class, among those looked at


def find_giveaways(texts: Iterable[str], targets: Targets) -> list[Giveaway]:
    """The words and pairs that stand in nearly every text of a class and in hardly any other, largest class first.

    The rows are shuffled, so the first of them are a sample.
    """
    sample, chars = [], 0
    for text in texts:
        sample.append(text)
        if (chars := chars + len(text)) > _MOST_CHARS:
            break
    targets, settings = targets[: len(sample)], Hashed(bits=24)
    encoder = Encoder.fit(settings, [tokens := Encoder.tokenize(settings, sample)])
    rows = encoder.transform(tokens)

    bounds, places = entries_of(rows.indptr, targets.row_of_entry)
    entries = np.repeat(targets.indices.astype(np.int64), np.diff(bounds)) * rows.width + rows.indices[places]
    pairs, hits = np.unique(entries, return_counts=True)
    label, column = np.divmod(pairs, max(rows.width, 1))
    class_sizes, holders = targets.counts, np.bincount(rows.indices)
    agreement = hits / np.maximum(class_sizes[label], holders[column])
    found = np.flatnonzero((agreement >= _AGREEMENT) & (hits >= _LEAST_ROWS))

    names = encoder.names(column[found], [sample])
    best: dict[int, Giveaway] = {}  # of each class: the best agreement, and then the fewest words
    for at in sorted(found.tolist(), key=lambda at: (-agreement[at], len(names[int(column[at])].split()))):
        best.setdefault(
            label[at],
            Giveaway(targets.classes[label[at]], names[int(column[at])], int(class_sizes[label[at]])),
        )
    if len(best) < _FEW_CLASSES * np.count_nonzero(class_sizes >= _LEAST_ROWS):
        return []
    return sorted(best.values(), key=lambda giveaway: (-giveaway.rows, giveaway.label))
