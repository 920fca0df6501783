"""A transformer that turns texts into vectors of length 1, on ONNX Runtime. It needs no file and no network."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from itertools import batched
from typing import Any, Literal, Self

import numpy as np

from textsweep.compute.parallel import map_ordered
from textsweep.compute.sparse import Array
from textsweep.features.encoder import pack_text, unpack_text
from textsweep.settings.extras import require

require("an encoder", "embeddings", "onnxruntime", "tokenizers")

import onnxruntime  # noqa: E402
from tokenizers import Tokenizer  # noqa: E402

Pooling = Literal["mean", "cls", "max", "lasttoken"]

_BATCH_TOKENS = 512
_MOST_CHARS_PER_TOKEN = 40


@dataclass(frozen=True)
class Conventions:
    """How a model expects to be used."""

    max_tokens: int
    pooling: Pooling = "mean"
    prompt: str = ""
    lower_case: bool = False


@dataclass(frozen=True)
class Origin:
    """The pretrained files that a transformer was made from."""

    model: str
    revision: str | None = None  # the commit on Hugging Face; a folder has none
    sha256: dict[str, str] = field(default_factory=dict)  # by file


def pool(states: Array, pooling: Pooling) -> Array:
    """From [texts, tokens, width] to [texts, width]."""
    if pooling in ("mean", "max"):
        return states.mean(1) if pooling == "mean" else states.max(1)
    return states[:, 0 if pooling == "cls" else -1]


def session_options() -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # batches run side by side instead
    options.log_severity_level = 3
    # A graph may name files that hold its weights. This is no folder, so none is ever read.
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", "/dev/null")
    return options


@dataclass(frozen=True, repr=False, eq=False)
class Transformer:
    graph: bytes  # ONNX, with its weights
    tokenizer_json: str
    conventions: Conventions
    origin: Origin

    @cached_property
    def _session(self) -> Any:
        return onnxruntime.InferenceSession(self.graph, session_options(), ["CPUExecutionProvider"])

    @cached_property
    def tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_str(self.tokenizer_json)
        tokenizer.no_padding()
        tokenizer.enable_truncation(self.conventions.max_tokens)
        return tokenizer

    def __getstate__(self) -> dict[str, Any]:
        """A session cannot be pickled or copied, and is made again when it is needed."""
        return {name: value for name, value in vars(self).items() if name != "_session"}

    def token_ids(self, texts: Sequence[str]) -> list[list[int]]:
        own = self.conventions
        short = (" ".join(text.split())[: own.max_tokens * _MOST_CHARS_PER_TOKEN] for text in texts)
        prompted = ((own.prompt + text).encode(errors="replace").decode() for text in short)
        cased = [text.lower() if own.lower_case else text for text in prompted]
        return [encoding.ids or [0] for encoding in self.tokenizer.encode_batch_fast(cased)]

    def embed(self, texts: Sequence[str]) -> Array:
        """Only texts of one length share a batch: no time goes to padding, and no vector depends on its neighbours."""
        ids = self.token_ids(texts)
        lengths = np.array(list(map(len, ids)))
        batches = [
            batch
            for length in np.unique(lengths).tolist()
            for batch in batched(np.flatnonzero(lengths == length).tolist(), max(1, _BATCH_TOKENS // length))
        ]
        inputs = (np.array([ids[at] for at in batch], np.int64) for batch in batches)
        vectors = map_ordered(partial(self._run, self._session), inputs)
        return np.concatenate(list(vectors))[np.argsort(np.concatenate(batches))]

    def _run(self, session: Any, ids: Array) -> Array:
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.indices(ids.shape)[1],
        }
        output = session.run(None, {item.name: offered[item.name] for item in session.get_inputs()})[0]
        vectors = pool(output, self.conventions.pooling) if output.ndim == 3 else output
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)

    def arrays(self) -> dict[str, Array]:
        return {
            "graph": np.frombuffer(self.graph, np.uint8),
            "tokenizer": pack_text(self.tokenizer_json),
            "conventions": pack_text(json.dumps(asdict(self.conventions))),
            "origin": pack_text(json.dumps(asdict(self.origin), sort_keys=True)),
        }

    @classmethod
    def restore(cls, arrays: Mapping[str, Array]) -> Self:
        conventions, origin = (json.loads(unpack_text(arrays[name])) for name in ("conventions", "origin"))
        return cls(
            arrays["graph"].tobytes(),
            unpack_text(arrays["tokenizer"]),
            Conventions(**conventions),
            Origin(**origin),
        )
