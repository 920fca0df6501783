"""A pretrained sentence embedding on ONNX Runtime: the mean of a transformer's token vectors, of length 1."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from textsweep.compute.parallel import batched, map_ordered
from textsweep.compute.sparse import Array, SparseRows
from textsweep.errors import InputError
from textsweep.features.encoder import Occurrence, pack_text, unpack_text
from textsweep.settings.features import Embedding

try:
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer, Truncation
except ImportError as error:
    raise InputError(
        f"Embeddings need {error.name}. In textsweep's folder, run: pip install '.[embeddings]'"
    ) from None

_BATCH_TOKENS = 1024
_MOST_CHARS_PER_TOKEN = 40


@cache
def _file(model: str, *names: str) -> Path:
    """The first of `names` that the folder, the local cache or else Hugging Face has."""
    if (folder := Path(model).expanduser()).is_dir():
        for name in names:
            if (folder / name).is_file():
                return folder / name
        raise InputError(f"{model}: the folder has no {' or '.join(names)}. Export the model to ONNX.")
    for offline in True, False:
        for name in names:
            try:
                return Path(hf_hub_download(model, name, local_files_only=offline))
            except Exception as error:  # the hub's client raises its HTTP library's errors beside its own
                cause = type(error).__name__
    raise InputError(
        f"{model}: this is no folder, and Hugging Face gave no {names[0]} for it ({cause}). "
        "Check the name and the network."
    )


def _weights(model: str) -> Path:
    return _file(model, "onnx/model.onnx", "model.onnx")


@cache
def _checksum(model: str) -> str:
    with _weights(model).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class _Transformer:
    def __init__(self, model: str, max_tokens: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # batches run side by side instead
        tokenizer, weights = _file(model, "tokenizer.json"), _weights(model)
        try:
            self.tokenizer = Tokenizer.from_file(tokenizer).compile()
            self.session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        except Exception as error:  # both libraries raise plain exceptions
            raise InputError(f"{model}: the model cannot be loaded ({error}). Fetch it again.") from None
        self.truncation = Truncation(max_tokens)
        self.most_chars = max_tokens * _MOST_CHARS_PER_TOKEN

    def _run(self, ids: Array) -> Array:
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        vectors = self.session.run(
            None, {item.name: offered[item.name] for item in self.session.get_inputs()}
        )[0]
        mean = vectors.mean(1) if vectors.ndim == 3 else vectors
        return mean / np.linalg.norm(mean, axis=1, keepdims=True).clip(1e-12)

    def embed(self, texts: Sequence[str]) -> Array:
        """Only texts of one length share a batch: no time goes to padding, and no vector depends on its neighbours."""
        plain = (
            " ".join(text.split())[: self.most_chars].encode(errors="replace").decode() for text in texts
        )
        ids = [self.tokenizer.encode(text, padding=None, truncation=self.truncation).ids for text in plain]
        lengths = np.array(list(map(len, ids)))
        batches = [
            batch
            for length in np.unique(lengths).tolist()
            for batch in batched(np.flatnonzero(lengths == length).tolist(), max(1, _BATCH_TOKENS // length))
        ]
        vectors = map_ordered(self._run, (np.array([ids[at] for at in batch], np.int64) for batch in batches))
        return np.concatenate(list(vectors))[np.argsort(np.concatenate(batches))]


_transformer = cache(_Transformer)


class Encoder:
    """Tokens are the vectors. Nothing is fitted."""

    def __init__(self, settings: Embedding, width: int) -> None:
        self.settings, self.width, self.words = settings, width, width

    @staticmethod
    def tokenize(settings: Embedding, texts: Sequence[str]) -> SparseRows:
        return SparseRows.from_dense(_transformer(settings.model, settings.max_tokens).embed(texts))

    @classmethod
    def fit(cls, settings: Embedding, blocks: Iterable[SparseRows]) -> Self:
        return cls(settings, next(iter(blocks)).width)

    def extended(self, blocks: Iterable[SparseRows]) -> tuple[Self, Array]:
        return self, np.arange(self.width)

    def transform(self, tokens: SparseRows) -> SparseRows:
        if tokens.width != self.width:
            raise InputError(
                f"{self.settings.model} gives {tokens.width} dimensions, not {self.width}. Train again."
            )
        return SparseRows(
            tokens.indptr, tokens.indices, tokens.data * np.float32(self.settings.weight), self.width
        )

    def locate(self, text: str) -> Iterator[Occurrence]:
        return (Occurrence(column, "‹embedding›", 0, 0) for column in range(self.width))

    def names(self, columns: Array, examples: Iterable[Sequence[str]]) -> dict[int, str]:
        return {column: f"‹dimension {column}›" for column in columns.tolist()}

    def arrays(self) -> dict[str, Array]:
        return {"width": np.array([self.width]), "sha256": pack_text(_checksum(self.settings.model))}

    @classmethod
    def restore(cls, settings: Embedding, arrays: Mapping[str, Array]) -> Self:
        if unpack_text(arrays["sha256"]) != _checksum(settings.model):
            raise InputError(
                f"{settings.model} is not the embedding that was trained on. Restore it, or train again."
            )
        return cls(settings, int(arrays["width"].item()))
