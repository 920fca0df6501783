"""The kinds of features. A new kind is a class and a row here, and a module in `textsweep.features`."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

from annotated_types import Interval

from textsweep.errors import InputError
from textsweep.settings.types import Count, Name, Natural, Positive, settings

Bits = Annotated[int, Interval(ge=8, le=28)]
Length = Annotated[int, Interval(ge=1, le=8)]
UpToEight = Annotated[int, Interval(ge=0, le=8)]

ENGLISH_ENCODER = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ORIGINALS = {
    ENGLISH_ENCODER: "sentence-transformers/all-MiniLM-L6-v2"
}  # the PyTorch weights behind an ONNX export


@cache
def _languages() -> set[str]:
    """Found without importing spaCy, which takes a second."""
    found = find_spec("spacy")
    if not (found and found.origin and find_spec("nltk")):
        raise InputError("`bow` features need spaCy and NLTK. Install them: pip install spacy nltk")
    return {folder.name for folder in Path(found.origin).with_name("lang").glob("[a-z]*") if folder.is_dir()}


@settings
class Bow:
    kind: Literal["bow"] = "bow"
    language: Name = "en"
    min_count: Count = 3
    max_count: Count | None = None
    bigrams: bool = True
    bigram_min_count: Count = 5

    def __post_init__(self) -> None:
        if self.language not in _languages():
            raise ValueError(
                f"spaCy has no language {self.language!r}. Give a code such as en, de or zh, or xx for any."
            )
        if self.max_count is not None and self.max_count < self.min_count:
            raise ValueError("max_count is below min_count, which leaves no word. Raise it.")


@settings
class Hashed:
    kind: Literal["hashed"] = "hashed"
    bits: Bits = 25
    clean: bool = True
    bigrams: bool = True


@settings
class Ngrams:
    kind: Literal["ngrams"] = "ngrams"
    bits: Bits = 24
    max_words: Length = 2
    opening: Annotated[int, Interval(ge=0, le=100)] = 0
    min_chars: Length = 2
    max_chars: UpToEight = 4
    char_window: Annotated[int, Interval(ge=1, le=10**8)] = 300
    char_weight: Positive = 0.6
    min_count: Natural = 1

    def __post_init__(self) -> None:
        if 0 < self.max_chars < self.min_chars:
            raise ValueError(
                "max_chars is below min_chars. Raise it, or set it to 0 for no character n-grams."
            )


@settings
class Embedding:
    kind: Literal["embedding"] = "embedding"
    model: Name = ENGLISH_ENCODER
    revision: Name | None = None
    max_tokens: Annotated[int, Interval(ge=8, le=8192)] = 256
    pooling: Literal["mean", "cls", "max", "lasttoken"] | None = None
    prompt: str | None = None
    quantize: bool = True
    weight: Positive = 1.0


FeatureSet = Bow | Hashed | Ngrams | Embedding

# The settings that leave a kind's tokens as they are. Sets that differ only in these share their tokens.
AFTER_TOKENS = {
    "bow": ("min_count", "max_count", "bigrams", "bigram_min_count"),
    "hashed": (),
    "ngrams": ("min_count", "char_weight"),
    "embedding": ("weight",),
}


def tokens_of(name: str) -> str:
    """The feature set that holds this one's tokens. `settings.variants` makes the names."""
    return name.partition("+")[0]


# kind: its settings, and the module of `textsweep.features` whose `Encoder` serves it
KINDS: dict[str, tuple[type[FeatureSet], str]] = {
    "bow": (Bow, "bow"),
    "hashed": (Hashed, "ngrams"),
    "ngrams": (Ngrams, "ngrams"),
    "embedding": (Embedding, "embedding"),
}
