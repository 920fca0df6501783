"""A feature set's files: tokens, the encoder fitted on train, and matrices."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from textsweep.features import bow
from textsweep.features.encoder import Encoder, Tokens, encoder_class, pack_encoder, unpack_encoder
from textsweep.parallel import Replay, batched, map_ordered, progress
from textsweep.settings.data import PARTS
from textsweep.settings.features import Bow, FeatureSet
from textsweep.sparse import Array, BlockFile, Rows
from textsweep.splitting.folder import Parts
from textsweep.storage import read_lines, write_arrays, write_json, write_lines


@dataclass(frozen=True)
class FeatureFolder:
    path: Path
    parts: Parts

    def write_tokens(self, settings: FeatureSet) -> None:
        tokenize = partial(encoder_class(settings).tokenize, settings)
        for name in PARTS:
            total = -(-int(self.parts.mask(name).sum()) // self.parts.block_rows)
            blocks = progress(
                map_ordered(tokenize, self.parts.blocks(name)), f"{self.path}: {name}", "blocks", total
            )
            if isinstance(settings, Bow):
                write_lines(self.path / f"{name}.tokens.txt", (line for block in blocks for line in block))
            else:
                BlockFile(self.path / f"{name}.tokens").write(blocks)

    def tokens(self, *names: str) -> Iterable[Tokens]:
        def blocks() -> Iterator[Tokens]:
            for name in names:
                if (lines := self.path / f"{name}.tokens.txt").exists():
                    yield from (
                        np.array(block, object) for block in batched(read_lines(lines), self.parts.block_rows)
                    )
                else:
                    yield from BlockFile(self.path / f"{name}.tokens")

        return Replay(blocks)

    def write_encoder(self, settings: FeatureSet) -> None:
        encoder = encoder_class(settings).fit(settings, self.tokens("train"))
        write_arrays(self.path / "encoder.npz", pack_encoder(encoder))
        if isinstance(encoder, bow.Encoder):
            write_lines(self.path / "vocab.txt", encoder.vocabulary)
            write_lines(self.path / "bigrams.txt", encoder.bigrams)

    def encoder(self) -> Encoder:
        with np.load(self.path / "encoder.npz") as arrays:
            return unpack_encoder(arrays)

    def write_matrices(self) -> None:
        encoder = self.encoder()
        for name in PARTS:
            matrix = self.matrix(name).write(map_ordered(encoder.transform, self.tokens(name)))
            if isinstance(encoder, bow.Encoder):
                labels = self.parts.labels[self.parts.mask(name)]
                write_lines(self.path / f"{name}.feature.txt", _svmlight(matrix, labels, encoder.width))
        entries = sum(self.matrix(name).path.stat().st_size for name in PARTS) // 8
        shape = {"rows": len(self.parts.labels), "classes": len(self.parts.classes), "width": encoder.width}
        write_json(self.path / "shape.json", shape | {"entries": entries})

    def matrix(self, name: str) -> BlockFile:
        return BlockFile(self.path / f"{name}.matrix")


def _svmlight(blocks: Iterable[Rows], labels: Array, width: int) -> Iterator[str]:
    """Counts, with columns from 1: a column is a line of vocab.txt, and then of bigrams.txt."""
    once = np.array([f"{column}:1" for column in range(1, width + 1)], object)
    numbers = iter(labels.tolist())
    for block in blocks:
        cells, repeated = once[block.indices], block.data > 1
        pairs = zip(block.indices[repeated].tolist(), block.data[repeated].tolist(), strict=True)
        cells[repeated] = [f"{column + 1}:{int(count)}" for column, count in pairs]
        entries, bounds = cells.tolist(), block.indptr.tolist()
        yield from (
            " ".join([str(next(numbers)), *entries[bounds[row] : bounds[row + 1]]])
            for row in range(len(block))
        )
