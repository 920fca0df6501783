"""A feature set's files: tokens, the encoder fitted on train, and matrices."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Self

import numpy as np

from textsweep.compute.parallel import Replay, batched, map_ordered, progress
from textsweep.compute.sparse import BlockFile, SparseRows
from textsweep.features import bow
from textsweep.features.encoder import Encoder, Tokens, encoder_class, pack_encoder, unpack_encoder
from textsweep.files.atomic import read_lines, write_arrays, write_json, write_lines
from textsweep.files.folder import Folder
from textsweep.reading.targets import Targets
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

    @property
    def has_text_tokens(self) -> bool:
        return isinstance(self.settings, Bow)

    def _with_progress(self, part: str, blocks: Iterable[Tokens]) -> Iterable[Tokens]:
        total = -(-int(self.split.mask(part).sum()) // self.split.block_rows)
        return progress(blocks, f"{self.folder.path}: {part}", "blocks", total)

    def write_tokens(self) -> None:
        tokenize = partial(encoder_class(self.settings).tokenize, self.settings)
        for name in PARTS:
            blocks = self._with_progress(name, map_ordered(tokenize, self.split.blocks(name)))
            if self.has_text_tokens:
                write_lines(self.folder / f"{name}.tokens.txt", (line for block in blocks for line in block))
            else:
                BlockFile(self.folder / f"{name}.tokens").write(blocks)

    def tokens(self, *names: str) -> Iterable[Tokens]:
        def blocks() -> Iterator[Tokens]:
            for name in names:
                if isinstance(self.settings, Embedding):  # it reads the texts themselves
                    yield from (np.array(block, object) for block in self.split.blocks(name))
                elif self.has_text_tokens:
                    lines = self.folder / f"{name}.tokens.txt"
                    yield from (
                        np.array(block, object) for block in batched(read_lines(lines), self.split.block_rows)
                    )
                else:
                    yield from BlockFile(self.folder / f"{name}.tokens")

        return Replay(blocks)

    def write_encoder(self) -> None:
        encoder = encoder_class(self.settings).fit(self.settings, self.tokens("train"))
        write_arrays(self.folder / "encoder.npz", pack_encoder(encoder))
        if isinstance(encoder, bow.Encoder):
            write_lines(self.folder / "vocab.txt", encoder.vocabulary)
            write_lines(self.folder / "bigrams.txt", encoder.bigrams)

    def encoder(self) -> Encoder:
        with np.load(self.folder / "encoder.npz") as arrays:
            return unpack_encoder(arrays)

    def write_matrices(self) -> None:
        encoder = self.encoder()
        for name in PARTS:
            matrix = self.matrix(name).write(
                self._with_progress(name, map_ordered(encoder.transform, self.tokens(name)))
            )
            if isinstance(encoder, bow.Encoder):
                labels = self.split.targets[self.split.mask(name)]
                write_lines(self.folder / f"{name}.feature.txt", _svmlight(matrix, labels, encoder.width))
        entries = sum(self.matrix(name).path.stat().st_size for name in PARTS) // 8
        split, classes = self.split, len(self.split.targets.classes)
        shape = {
            "rows": len(split.targets),
            "cross_validated_rows": int(held_out_rows(split.folds).sum()) * (len(split.folds) > 1),
            "classes": classes,
            "shortlist": split.shortlist,
            "width": encoder.width,
            "entries": entries,
        }
        write_json(self.folder / "shape.json", shape)

    def matrix(self, name: str) -> BlockFile:
        return BlockFile(self.folder / f"{name}.matrix")


def _svmlight(blocks: Iterable[SparseRows], targets: Targets, width: int) -> Iterator[str]:
    """Counts, with columns from 1: a column is a line of vocab.txt, and then of bigrams.txt."""
    once = np.array([f"{column}:1" for column in range(1, width + 1)], object)
    numbers = list(map(str, targets.indices.tolist()))
    labels = (",".join(numbers[start:end]) for start, end in pairwise(targets.indptr.tolist()))
    for block in blocks:
        cells, repeated = once[block.indices], block.data > 1
        pairs = zip(block.indices[repeated].tolist(), block.data[repeated].tolist(), strict=True)
        cells[repeated] = [f"{column + 1}:{int(count)}" for column, count in pairs]
        entries, bounds = cells.tolist(), block.indptr.tolist()
        yield from (
            " ".join([next(labels), *entries[bounds[row] : bounds[row + 1]]]) for row in range(len(block))
        )
