"""What every kind of features offers."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from importlib import import_module
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from textsweep.compute.sparse import Array, SparseRows
from textsweep.settings.features import KINDS, FeatureSet

# A block of tokenized texts: it has a length, and a boolean mask selects from it. Nothing in it is fitted.
Tokens = Any


class Occurrence(NamedTuple):
    column: int
    name: str
    start: int
    end: int


class Encoder(Protocol):
    """A feature set, fitted on training rows. Texts arrive in NFC."""

    @property
    def settings(self) -> FeatureSet: ...

    @property
    def width(self) -> int: ...

    @property
    def words(self) -> int:
        """A text has a known word if it has a column below this."""

    @staticmethod
    def tokenize(settings: Any, texts: Sequence[str]) -> Tokens: ...

    @classmethod
    def fit(cls, settings: Any, blocks: Iterable[Tokens]) -> Self:
        """May go through `blocks` more than once."""

    def extended(self, blocks: Iterable[Tokens]) -> tuple[Self, Array]:
        """With room for new rows' features, where old columns keep their meaning; and the old columns' places."""

    def restricted(self, is_kept: Array) -> Self:
        """With only these columns. A kind that cannot drop any keeps all."""

    def transform(self, tokens: Tokens) -> SparseRows: ...

    def encode(self, texts: Sequence[str]) -> SparseRows:
        """Tokenizes and transforms."""

    def locate(self, text: str) -> Iterator[Occurrence]: ...

    def names(self, columns: Array, examples: Iterable[Sequence[str]]) -> dict[int, str]:
        """`examples` are blocks of training texts, for kinds that store no names."""

    def arrays(self) -> dict[str, Array]: ...

    @classmethod
    def restore(cls, settings: Any, arrays: Mapping[str, Array]) -> Self:
        """The inverse of `arrays`. Raises ValueError or KeyError where they make no sense."""


def encoder_class(settings: FeatureSet) -> type[Encoder]:
    return import_module(f"textsweep.features.{KINDS[settings.kind][1]}").Encoder


def pack_text(text: str) -> Array:
    return np.frombuffer(text.encode(), np.uint8)


def unpack_text(array: Array) -> str:
    return array.tobytes().decode()


def pack_encoder(encoder: Encoder, prefix: str = "") -> dict[str, Array]:
    arrays = {"settings": pack_text(json.dumps(asdict(encoder.settings)))} | encoder.arrays()
    return {prefix + name: array for name, array in arrays.items()}


def unpack_encoder(arrays: Mapping[str, Array], prefix: str = "") -> Encoder:
    own = {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}
    fields = json.loads(unpack_text(own["settings"]))
    settings = KINDS[fields["kind"]][0](**fields)
    return encoder_class(settings).restore(settings, own)
