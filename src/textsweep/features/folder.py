"""A feature set's files: tokens, the encoder fitted on train, and matrices.

A hashed set has no matrices. Its tokens are counts already, which the encoder weighs as they are read.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import batched
from typing import Self

import numpy as np

from textsweep.compute.count_file import CountFile
from textsweep.compute.parallel import Replay, map_ordered, progress
from textsweep.compute.sparse import BlockFile
from textsweep.features import bow
from textsweep.features.encoder import Encoder, Tokens, encoder_class, pack_encoder, unpack_encoder
from textsweep.features.svmlight import svmlight_lines
from textsweep.files.archive import write_archive
from textsweep.files.atomic import read_lines, write_json, write_lines, writing
from textsweep.files.folder import Folder
from textsweep.settings.data import PARTS
from textsweep.settings.features import Bow, Embedding, FeatureSet
from textsweep.splitting.assignment import held_out_rows
from textsweep.splitting.folder import SplitFolder


@dataclass(frozen=True)
class FeatureFolder:
    folder: Folder
    split: SplitFolder
    settings: FeatureSet

    @classmethod
    def open(cls, results: Folder, name: str, settings: FeatureSet) -> Self:
        return cls(
            results.subfolder(f"features/{name}"), SplitFolder.open(results.subfolder("split")), settings
        )

    def _with_progress(self, part: str, blocks: Iterable[Tokens]) -> Iterable[Tokens]:
        total = -(-int(self.split.mask(part).sum()) // self.split.block_rows)
        return progress(blocks, f"{self.folder.path}: {part}", "blocks", total)

    def _tokenized(self, part: str) -> Iterable[Tokens]:
        tokenize = partial(encoder_class(self.settings).tokenize, self.settings)
        return self._with_progress(part, map_ordered(tokenize, self.split.blocks(part)))

    def write_stems(self) -> None:
        for name in PARTS:
            lines = (line for block in self._tokenized(name) for line in block)
            write_lines(self.folder / f"{name}.tokens.txt", lines)

    def write_hashed(self) -> None:
        entries = sum(
            CountFile(self.folder / f"{name}.tokens").write(self._tokenized(name)) for name in PARTS
        )
        self._write_shape(self.write_encoder().width, entries)

    def tokens(self, *names: str) -> Iterable[Tokens]:
        def blocks() -> Iterator[Tokens]:
            for name in names:
                if isinstance(self.settings, Embedding):  # it reads the texts themselves
                    yield from (np.array(block, object) for block in self.split.blocks(name))
                elif isinstance(self.settings, Bow):
                    lines = self.folder / f"{name}.tokens.txt"
                    yield from (
                        np.array(block, object) for block in batched(read_lines(lines), self.split.block_rows)
                    )
                else:
                    yield from CountFile(self.folder / f"{name}.tokens")

        return Replay(blocks)

    def write_encoder(self) -> Encoder:
        encoder = encoder_class(self.settings).fit(self.settings, self.tokens("train"))
        with writing(self.folder / "encoder.npz", "wb") as file:
            write_archive(file, pack_encoder(encoder))
        if isinstance(encoder, bow.Encoder):
            write_lines(self.folder / "vocab.txt", encoder.vocabulary)
            write_lines(self.folder / "bigrams.txt", encoder.bigrams)
        return encoder

    def encoder(self) -> Encoder:
        with np.load(self.folder / "encoder.npz") as arrays:
            return unpack_encoder(arrays)

    def write_matrices(self) -> None:
        encoder, entries = self.encoder(), 0
        for name, matrix in zip(PARTS, self.matrices(), strict=True):
            entries += matrix.write(
                self._with_progress(name, map_ordered(encoder.transform, self.tokens(name)))
            )
            if isinstance(encoder, bow.Encoder):
                labels = self.split.targets[self.split.mask(name)]
                write_lines(
                    self.folder / f"{name}.feature.txt", svmlight_lines(matrix, labels, encoder.width)
                )
        self._write_shape(encoder.width, entries)

    def _write_shape(self, width: int, entries: int) -> None:
        split, classes = self.split, len(self.split.targets.classes)
        shape = {
            "rows": len(split.targets),
            "cross_validated_rows": int(held_out_rows(split.folds).sum()) * (len(split.folds) > 1),
            "classes": classes,
            "shortlist": split.shortlist,
            "width": width,
            "entries": entries,
        }
        write_json(self.folder / "shape.json", shape)

    def matrices(self) -> list[CountFile | BlockFile]:
        """One for each part, if the set has them."""
        if not isinstance(self.settings, Bow | Embedding):
            return []
        kind = CountFile if isinstance(self.settings, Bow) else BlockFile
        return [kind(self.folder / f"{name}.matrix") for name in PARTS]
