"""Labelled rows as tokens, from which any choice of rows can be encoded with features fitted on any other."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from textsweep.compute.parallel import Replay, map_ordered, text_blocks
from textsweep.compute.simd import join
from textsweep.compute.sparse import Array, SparseRows, Spool, Stacked
from textsweep.errors import InputError
from textsweep.features.encoder import Encoder, Tokens, encoder_class
from textsweep.features.folder import FeatureFolder
from textsweep.files.folder import Folder
from textsweep.reading.classes import Classes
from textsweep.reading.identity import Identities
from textsweep.reading.targets import Targets, shortlist_length
from textsweep.settings.data import PARTS, Part
from textsweep.settings.features import Embedding, FeatureSet, tokens_of
from textsweep.splitting.dealing import shuffled
from textsweep.splitting.folder import SplitFolder
from textsweep.tasks.task import Task, task_named

CHECKPOINTS = "checkpoints"


@dataclass(frozen=True)
class Tokenized:
    """One feature set, with a stream of blocks per part. It may come with what was fitted on train."""

    settings: FeatureSet
    tokens: Sequence[Iterable[Tokens]]
    encoder: Callable[[], Encoder] | None = None
    matrices: Sequence[Iterable[SparseRows]] = ()

    @property
    def is_pretrained(self) -> bool:
        """Then its encoder and matrices serve whichever rows a model is fitted on."""
        return isinstance(self.settings, Embedding)

    def varied(self, settings: FeatureSet) -> Tokenized:
        """With settings that leave the tokens as they are. An encoder's vectors are kept too, and only scaled."""
        if not (isinstance(settings, Embedding) and self.encoder):
            return Tokenized(settings, self.tokens)
        original: Any = self.encoder

        def scaled(blocks: Iterable[SparseRows]) -> Iterator[SparseRows]:
            factor = np.float32(settings.weight / original().settings.weight)
            return (replace(block, data=block.data * factor) for block in blocks)

        encoder = cache(lambda: type(original())(settings, original().transformer))
        return Tokenized(
            settings, self.tokens, encoder, [Replay(partial(scaled, own)) for own in self.matrices]
        )

    @classmethod
    def of_texts(cls, settings: FeatureSet, texts: list[str]) -> Self:
        kind = encoder_class(settings)
        tokens = list(map_ordered(partial(kind.tokenize, settings), text_blocks(texts)))
        if not isinstance(settings, Embedding):
            return cls(settings, [tokens])
        encoder = cache(lambda: kind.fit(settings, tokens))
        return cls(
            settings, [tokens], encoder, [Replay(cache(lambda: list(map(encoder().transform, tokens))))]
        )


@dataclass(frozen=True)
class Corpus:
    """Rows are shuffled within their part, and parts follow each other. A choice of rows is a boolean mask."""

    sets: dict[str, Tokenized]
    part: Array
    task: Task
    targets: Targets
    identities: Identities
    seed: int
    row_weights: Array | None = None
    checkpoints: Path | None = None  # a folder where fine-tuning saves each epoch

    @classmethod
    def open(cls, results: Folder, split: SplitFolder, features: dict[str, FeatureSet], seed: int) -> Self:
        """From a data set's cached tokens and matrices."""
        sets = {}
        for name, settings in features.items():
            own = FeatureFolder(results.subfolder(f"features/{tokens_of(name)}"), split, settings)
            cached = Tokenized(settings, list(map(own.tokens, PARTS)), cache(own.encoder), own.matrices())
            sets[name] = cached if name == tokens_of(name) else cached.varied(settings)
        return cls(
            sets,
            split.part,
            task_named(split.task),
            split.targets,
            split.identities,
            seed,
            split.weight,
            checkpoints=results.path / CHECKPOINTS,
        )

    @classmethod
    def in_memory(
        cls,
        features: dict[str, FeatureSet],
        texts: list[str],
        task: Task,
        targets: Targets,
        seed: int,
        row_weights: Array | None = None,
    ) -> Self:
        """All rows are in train, in an order that does not depend on the one that they came in."""
        if len(texts) != len(targets) or not texts:
            raise InputError(
                f"There are {len(texts):,} texts and {len(targets):,} labels. Give one label per text."
            )
        identities = Identities.of(texts)
        order = shuffled(identities.text, targets.set_keys(), seed)
        if row_weights is not None:  # a row of no weight is as good as absent
            order = order[row_weights[order] > 0]
            row_weights = row_weights[order].astype(np.float32)
        texts = [texts[at] for at in order]
        held = {name: Tokenized.of_texts(features[name], texts) for name in set(map(tokens_of, features))}
        sets = {name: held.get(name) or held[tokens_of(name)].varied(own) for name, own in features.items()}
        return cls(
            sets,
            np.full(len(texts), Part.TRAIN, np.int8),
            task,
            targets[order],
            identities[order],
            seed,
            row_weights,
        )

    @property
    def classes(self) -> Classes:
        return self.targets.classes

    @cached_property
    def shortlist(self) -> int | None:
        return shortlist_length(self.targets[self.part != Part.TEST])

    def select(self, streams: Sequence[Iterable[Any]], rows: Array) -> Iterable[Any]:
        """The chosen rows of blocks that come as a stream per part."""

        def blocks() -> Iterator[Any]:
            for part, stream in enumerate(streams):
                wanted = rows[self.part == part]
                left = np.count_nonzero(wanted)
                for block in stream if left else ():
                    own, wanted = np.split(wanted, [len(block)])
                    if count := np.count_nonzero(own):
                        yield block if count == len(block) else block[own]
                    if not (left := left - count):
                        break

        return Replay(blocks)


@dataclass
class FittedFeatures:
    """A corpus's feature sets, fitted on the rows `fit` and on nothing else."""

    corpus: Corpus
    fit: Array
    encoders: dict[str, Encoder] = field(default_factory=dict)
    _cached: set[str] = field(default_factory=set)  # the sets whose matrices are on disk already
    _kept: dict[tuple[tuple[str, ...], bytes], Spool | Stacked] = field(default_factory=dict)
    _tokens: dict[str, deque[Tokens]] = field(default_factory=dict)
    _sources: dict[str, str] = field(default_factory=dict)  # the set whose tokens an added encoder reads

    def add(self, name: str, encoder: Encoder, like: str) -> None:
        """An encoder that a learner has made, which reads the tokens of the set `like`."""
        self.encoders[name], self._sources[name] = encoder, like

    def with_encoders(self, encoders: dict[str, Encoder]) -> FittedFeatures:
        """Where these take the place of its own."""
        same = {name for name, own in encoders.items() if own is self.encoders[name]}
        return replace(self, encoders=dict(encoders), _cached=self._cached & same, _kept={}, _tokens={})

    def encoder(self, name: str, in_memory: bool = False) -> Encoder:
        """`in_memory` holds the tokens until their matrix is made, which spares reading them three times."""
        if name not in self.encoders:
            own = self.corpus.sets[name]
            if own.encoder and (
                own.is_pretrained or np.array_equal(self.fit, self.corpus.part == Part.TRAIN)
            ):
                self.encoders[name] = own.encoder()
                self._cached.update([name] if own.matrices else [])
            else:
                tokens = self.tokens(name)
                if in_memory:
                    self._tokens[name] = tokens = deque(tokens)
                self.encoders[name] = encoder_class(own.settings).fit(own.settings, tokens)
        return self.encoders[name]

    def tokens(self, name: str) -> Iterable[Tokens]:
        return self.corpus.select(self.corpus.sets[name].tokens, self.fit)

    def blocks(self, names: Iterable[str], rows: Array, in_memory: bool = False) -> Iterable[SparseRows]:
        """The chosen rows, with the named feature sets side by side. They are kept for the next call."""
        key = tuple(names), np.packbits(rows).tobytes()
        if key not in self._kept:
            self._kept[key] = (Stacked if in_memory else Spool)(self.stream(key[0], rows))
        return self._kept[key]

    def stream(self, names: Iterable[str], rows: Array) -> Iterator[SparseRows]:
        """Likewise, for one pass."""
        if kept := self._kept.get((tuple(names), np.packbits(rows).tobytes())):
            return iter(kept)
        return map(join, zip(*(self._matrix(name, rows) for name in names), strict=True))

    def _matrix(self, name: str, rows: Array) -> Iterable[SparseRows]:
        encoder, own = self.encoder(name), self.corpus.sets[self._sources.get(name, name)]
        if name in self._cached:
            return self.corpus.select(own.matrices, rows)
        if rows is self.fit and (held := self._tokens.pop(name, None)):
            return map_ordered(encoder.transform, (held.popleft() for _ in range(len(held))))
        return map_ordered(encoder.transform, self.corpus.select(own.tokens, rows))
