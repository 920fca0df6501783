"""Labelled rows as tokens, from which any choice of rows can be encoded with features fitted on any other."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

import numpy as np

from textsweep.features.encoder import Encoder, Tokens, encoder_class
from textsweep.parallel import Replay, map_ordered
from textsweep.reading.classes import Classes
from textsweep.settings.features import FeatureSet
from textsweep.simd import join
from textsweep.sparse import Array, Rows, Spool

_BLOCK_CHARS = 300_000
_BLOCK_ROWS = 4096


def text_blocks(texts: Iterable[str]) -> Iterator[list[str]]:
    """Small enough to stay in the processor's cache, and large enough to hide Python's share."""
    block, room = list[str](), _BLOCK_CHARS
    for text in texts:
        block.append(text)
        if (room := room - len(text)) < 0 or len(block) == _BLOCK_ROWS:
            yield block
            block, room = [], _BLOCK_CHARS
    if block:
        yield block


@dataclass(frozen=True)
class Tokenized:
    """One feature set, with a stream of blocks per part. It may come with what was fitted on part 0."""

    settings: FeatureSet
    tokens: Sequence[Iterable[Tokens]]
    encoder: Callable[[], Encoder] | None = None
    matrices: Sequence[Iterable[Rows]] = ()


@dataclass(frozen=True)
class Corpus:
    """Rows are shuffled within their part, and parts follow each other. A choice of rows is a boolean mask."""

    sets: dict[str, Tokenized]
    part: Array
    labels: Array
    classes: Classes
    seed: int

    @classmethod
    def of(
        cls, features: dict[str, FeatureSet], texts: list[str], labels: Array, classes: Classes, seed: int
    ) -> Self:
        def tokenized(settings: FeatureSet) -> Tokenized:
            tokenize = partial(encoder_class(settings).tokenize, settings)
            return Tokenized(settings, [list(map_ordered(tokenize, text_blocks(texts)))])

        sets = {name: tokenized(settings) for name, settings in features.items()}
        return cls(sets, np.zeros(len(texts), np.int8), labels.astype(np.int32), classes, seed)

    def select(self, streams: Sequence[Iterable[Any]], rows: Array) -> Iterable[Any]:
        def blocks() -> Iterator[Any]:
            for number, stream in enumerate(streams):
                wanted = rows[self.part == number]
                left = np.count_nonzero(wanted)
                for block in stream if left else ():
                    own, wanted = np.split(wanted, [len(block)])
                    if count := np.count_nonzero(own):
                        yield block if count == len(block) else block[own]
                    if not (left := left - count):
                        break

        return Replay(blocks)


@dataclass
class View:
    """A corpus as seen through features that were fitted on the rows `fit`, and on nothing else."""

    corpus: Corpus
    fit: Array
    encoders: dict[str, Encoder] = field(default_factory=dict)
    _cached: set[str] = field(default_factory=set)
    _spools: dict[tuple[str, bytes], Spool] = field(default_factory=dict)

    def encoder(self, name: str) -> Encoder:
        if name not in self.encoders:
            own = self.corpus.sets[name]
            if own.encoder and np.array_equal(self.fit, self.corpus.part == 0):
                self.encoders[name] = own.encoder()
                self._cached.add(name)
            else:
                self.encoders[name] = encoder_class(own.settings).fit(own.settings, self.tokens(name))
        return self.encoders[name]

    def tokens(self, name: str) -> Iterable[Tokens]:
        return self.corpus.select(self.corpus.sets[name].tokens, self.fit)

    def blocks(self, names: Iterable[str], rows: Array) -> Iterable[Rows]:
        """The named feature sets side by side."""
        streams = [self._matrix(name, rows) for name in names]
        return Replay(lambda: map(join, zip(*streams, strict=True)))

    def _matrix(self, name: str, rows: Array) -> Iterable[Rows]:
        encoder, own = self.encoder(name), self.corpus.sets[name]
        if name in self._cached:
            return self.corpus.select(own.matrices, rows)
        if (key := (name, np.packbits(rows).tobytes())) not in self._spools:
            self._spools[key] = Spool(map_ordered(encoder.transform, self.corpus.select(own.tokens, rows)))
        return self._spools[key]
