"""The words of a data set's rows, for the vocabularies that a model carries."""

from collections.abc import Iterator

import numpy as np

from textsweep.compute.parallel import map_ordered
from textsweep.compute.sparse import Array, SparseRows, Spool
from textsweep.features.vocabulary import Vocabulary, within_classes, words_of
from textsweep.settings.data import PARTS
from textsweep.splitting.assignment import Fold
from textsweep.splitting.folder import SplitFolder
from textsweep.training.corpus import Corpus


class Words:
    def __init__(self, corpus: Corpus, split: SplitFolder) -> None:
        self._corpus = corpus
        self._parts = [Spool(map_ordered(words_of, split.blocks(part))) for part in PARTS]

    def blocks(self, rows: Array) -> Iterator[tuple[SparseRows, slice]]:
        """Each block, and which of the chosen rows it holds."""
        start = 0
        for block in self._corpus.select(self._parts, rows):
            yield block, slice(start, start := start + len(block))

    def vocabulary(self, rows: Array) -> Vocabulary:
        return Vocabulary(block.indices for block, _ in self.blocks(rows))

    def vocabulary_by_class(self, rows: Array) -> Vocabulary:
        targets = self._corpus.targets[rows]
        return Vocabulary(
            within_classes(block, targets.classes, targets.indices[own]).indices
            for block, own in self.blocks(rows)
        )

    def unknown_shares(self, folds: list[Fold]) -> Array:
        """For each held-out row, fold by fold, the share of its words that its fold has not learned."""
        shares = []
        for fit, held_out in folds:
            vocabulary = self.vocabulary(fit)
            shares += [vocabulary.unknown_shares(block) for block, _ in self.blocks(held_out)]
        return np.concatenate(shares)
