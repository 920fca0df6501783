"""A transformer's vector of each text, as features. The encoder holds the whole transformer."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Self

import numpy as np

from textsweep.compute.sparse import Array, SparseRows
from textsweep.errors import InputError
from textsweep.features.encoder import Occurrence, unpack_text
from textsweep.features.transformer import Conventions, Transformer
from textsweep.settings.features import ENGLISH_ENCODER, Embedding


class Encoder:
    """Tokens are the texts themselves."""

    def __init__(self, settings: Embedding, transformer: Transformer) -> None:
        self.settings, self.transformer = settings, transformer
        self.width = self.words = transformer.embed(["a"]).shape[1]

    @staticmethod
    def tokenize(settings: Embedding, texts: Sequence[str]) -> Array:
        return np.array(texts, object)

    @classmethod
    def fit(cls, settings: Embedding, blocks: Iterable[Array]) -> Self:
        """It learns nothing from the texts, which only show whether quantizing is safe."""
        from textsweep.features.graphs import load_transformer

        return cls.of(settings, load_transformer(settings), blocks)

    @classmethod
    def of(cls, settings: Embedding, transformer: Transformer, blocks: Iterable[Array]) -> Self:
        from textsweep.features.graphs import quantized_if_faithful

        if settings.quantize:
            transformer = quantized_if_faithful(transformer, next(iter(blocks)).tolist())
        return cls(settings, transformer)

    def extended(self, blocks: Iterable[Array]) -> tuple[Self, Array]:
        return self, np.arange(self.width)

    def restricted(self, is_kept: Array) -> Self:
        return self

    def transform(self, tokens: Array) -> SparseRows:
        return SparseRows.from_dense(
            self.transformer.embed(tokens.tolist()) * np.float32(self.settings.weight)
        )

    def encode(self, texts: Sequence[str]) -> SparseRows:
        return self.transform(self.tokenize(self.settings, texts))

    def locate(self, text: str) -> Iterator[Occurrence]:
        """No dimension belongs to a place in the text."""
        return iter(())

    def names(self, columns: Array, examples: Iterable[Sequence[str]]) -> dict[int, str]:
        return {column: f"‹dimension {column}›" for column in columns.tolist()}

    def arrays(self) -> dict[str, Array]:
        return self.transformer.arrays()

    @classmethod
    def restore(cls, settings: Embedding, arrays: Mapping[str, Array]) -> Self:
        if "graph" in arrays:
            return cls(settings, Transformer.restore(arrays))
        return cls(settings, _named_in_format_1(settings, unpack_text(arrays["sha256"])))


def _named_in_format_1(settings: Embedding, sha256: str) -> Transformer:
    """Such a file names its transformer. Only textsweep's own default is fetched on a file's word."""
    from textsweep.features.pretrained import Pretrained

    is_default = settings.model == ENGLISH_ENCODER
    files = Pretrained.open(settings.model, may_fetch=is_default)
    name = (files.fetch_graph() if is_default else files.graph_name()) or ""
    graph, tokenizer = files.file(name), files.file("tokenizer.json")
    if not (graph and tokenizer and files.origin.sha256[name] == sha256):
        raise InputError(
            f"{settings.model} is not the embedding that was trained on. Restore it, or train again."
        )
    return Transformer(
        graph.read_bytes(), tokenizer.read_text("utf-8"), Conventions(settings.max_tokens), files.origin
    )
