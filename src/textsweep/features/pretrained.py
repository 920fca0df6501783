"""A pretrained model's files, in a folder or from Hugging Face, and the conventions that they state."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, get_args

from textsweep.errors import InputError
from textsweep.features.transformer import Conventions, Origin, Pooling
from textsweep.settings.extras import require
from textsweep.settings.features import Embedding

_SMALL_FILES = ["*config*.json", "modules.json", "tokenizer.json"]
_GRAPHS = "onnx/model.onnx", "model.onnx"
_VOCABULARIES = ["vocab.*", "merges.txt", "*.model", "*tokens*.json"]
_WEIGHTS = "model*.safetensors*", "pytorch_model*.bin*"  # the first that is there
_POSITIONS_FROM_TWO = "roberta", "xlm-roberta", "camembert", "mpnet"
_POOLING_FLAGS = {"mean": "mean_tokens", "cls": "cls_token", "max": "max_tokens", "lasttoken": "lasttoken"}
_E5 = re.compile(r"(?i)\be5-(small|base|large)(?!.*instruct)")  # only its README says that it wants a prompt


@dataclass
class Pretrained:
    """It records the checksum of each file that is asked for."""

    model: str
    folder: Path
    revision: str | None
    _sha256: dict[str, str] = field(default_factory=dict)

    @classmethod
    def open(cls, model: str, revision: str | None = None, may_fetch: bool = True) -> Self:
        if (folder := Path(model).expanduser()).is_dir():
            return cls(model, folder, None)
        folder = _download(model, revision, _SMALL_FILES, may_fetch)
        return cls(model, folder, folder.name)

    @property
    def origin(self) -> Origin:
        return Origin(self.model, self.revision, dict(self._sha256))

    def file(self, name: str) -> Path | None:
        if not (path := self.folder / name).is_file():
            return None
        if name not in self._sha256:
            with path.open("rb") as file:
                self._sha256[name] = hashlib.file_digest(file, "sha256").hexdigest()
        return path

    def fetch(self, *patterns: str) -> None:
        if self.revision:
            _download(self.model, self.revision, list(patterns))

    def graph_name(self) -> str | None:
        return next((name for name in _GRAPHS if (self.folder / name).is_file()), None)

    def fetch_graph(self) -> str | None:
        """The name of its ONNX file, if it has one."""
        if not self.graph_name():
            self.fetch(*_GRAPHS)
        return self.graph_name()

    def fetch_weights(self) -> None:
        """All that Transformers needs."""
        for pattern in _WEIGHTS:
            self.fetch(pattern, *_VOCABULARIES)
            if [self.file(path.name) for path in sorted(self.folder.glob(pattern))] and self.file(
                "config.json"
            ):
                return
        raise InputError(
            f"{self.model} has no config.json with model.safetensors or pytorch_model.bin. "
            "Name the model that its makers published for Transformers."
        )

    def _json(self, name: str) -> Any:
        path = self.file(name)
        return json.loads(path.read_bytes()) if path else {}

    def conventions(self, settings: Embedding) -> Conventions:
        sentence = self._json("sentence_bert_config.json")
        return Conventions(
            max_tokens=min(
                settings.max_tokens, sentence.get("max_seq_length") or 10**9, self._longest_input()
            ),
            pooling=settings.pooling or self._pooling(),
            prompt=self._prompt() if settings.prompt is None else settings.prompt,
            lower_case=bool(sentence.get("do_lower_case")),
        )

    def _longest_input(self) -> int:
        config = self._json("config.json")
        positions = config.get("max_position_embeddings", 512) - 2 * (
            config.get("model_type") in _POSITIONS_FROM_TWO
        )
        return int(min(positions, self._json("tokenizer_config.json").get("model_max_length") or positions))

    def _pooling(self) -> Pooling:
        """A model that names none, such as a plain BERT, gets the mean."""
        folders = [
            module["path"] for module in self._json("modules.json") if module["type"].endswith("Pooling")
        ]
        config = self._json(f"{Path(folders[0]).name}/config.json") if folders else {}
        for pooling in get_args(Pooling):
            if config.get("pooling_mode") == pooling or config.get(f"pooling_mode_{_POOLING_FLAGS[pooling]}"):
                return pooling
        return "mean"

    def _prompt(self) -> str:
        config = self._json("config_sentence_transformers.json")
        prompts = {name.lower(): prompt for name, prompt in (config.get("prompts") or {}).items()}
        stated = prompts.get("classification") or prompts.get(
            (config.get("default_prompt_name") or "").lower()
        )
        names = f"{self.model} {self._json('config.json').get('_name_or_path')}"
        return stated or ("query: " if _E5.search(names) else "")


def _download(model: str, revision: str | None, patterns: list[str], may_fetch: bool = True) -> Path:
    """The folder of that revision in Hugging Face's cache, which also serves where there is no network."""
    require(model, "embeddings", "huggingface_hub")
    from huggingface_hub import snapshot_download

    try:
        return Path(
            snapshot_download(
                model, revision=revision, allow_patterns=patterns, local_files_only=not may_fetch
            )
        )
    except Exception as error:  # the hub's client raises its HTTP library's errors beside its own
        if not may_fetch:
            raise InputError(
                f"The model needs {model}, which is not on this machine. If you trust it, run: hf download {model}"
            ) from None
        raise InputError(
            f"{model}: this is no folder, and Hugging Face did not give it ({type(error).__name__}). "
            "Check the name and the network."
        ) from None
