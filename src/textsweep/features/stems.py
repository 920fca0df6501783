"""spaCy's tokenizer, lower case and NLTK's Snowball stemmer, each run once per distinct word."""

import threading
from collections.abc import Sequence
from functools import cache, partial
from itertools import batched, filterfalse
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import regex

from textsweep.compute.startup import doing_without
from textsweep.features.characters import STANDS_ALONE

with doing_without(
    "torch", "sklearn", "scipy"
):  # these two would spend seconds on them, for nothing that is used here
    import spacy
    from nltk.stem.snowball import SnowballStemmer

_SNOWBALL = {
    "ar": "arabic", "da": "danish", "de": "german", "en": "english", "es": "spanish", "fi": "finnish",
    "fr": "french", "hu": "hungarian", "it": "italian", "nb": "norwegian", "nl": "dutch", "nn": "norwegian",
    "pt": "portuguese", "ro": "romanian", "ru": "russian", "sv": "swedish",
}  # fmt: skip
# spaCy splits these only with a further package. A model must not depend on whether one is installed.
_NEED_A_PACKAGE = ("ja", "ko", "th", "vi")
_SILENT = regex.compile(r"[[\p{Cf}\p{Variation_Selector}]--\u200b]", regex.V1)
# spaCy's patterns take quadratic time on a long run without a space.
_PIECE = regex.compile(
    rf"[{STANDS_ALONE}][\p{{M}}\p{{Emoji_Modifier}}]*|[^{STANDS_ALONE}\p{{Cc}}\u200b]{{1,200}}|\n"
)
_MOST_REMEMBERED = 1_000_000
_RUNS_AT_ONCE = 50  # its Chinese tokenizer takes quadratic time on a long text


def _stem(language: str, word: str) -> str:
    """With a new stemmer each time, because NLTK's Arabic one carries state from one word to the next."""
    return SnowballStemmer(language).stem(word)


class Stems:
    """Remembers the stems of each run of characters without white space, with a space before each."""

    def __init__(self, language: str) -> None:
        pipeline: Any = spacy.blank("xx" if language in _NEED_A_PACKAGE else language)
        self._split, self._strings = pipeline.tokenizer, pipeline.vocab.strings
        pipeline.vocab.lex_attr_getters = {}  # shapes and the like: most of spaCy's time on a new word
        self._stem = cache(partial(_stem, _SNOWBALL[language]) if language in _SNOWBALL else str)
        self._known: dict[str, str] = {}
        self._lock = threading.Lock()

    def lines(self, texts: Sequence[str]) -> list[str]:
        """Each text's stems, with spaces between them."""
        runs = pc.utf8_split_whitespace(
            pa.array([text.encode(errors="ignore") for text in texts], pa.string())
        )
        codes = runs.flatten().dictionary_encode()
        distinct = codes.dictionary.to_pylist()
        with self._lock:
            if len(self._known) > _MOST_REMEMBERED:
                self._known.clear()
                self._stem.cache_clear()
            for new in batched(filterfalse(self._known.__contains__, distinct), _RUNS_AT_ONCE):
                self._learn(list(new))
            stems = pa.array(list(map(self._known.__getitem__, distinct)), pa.string())
        lines = pc.binary_join(pa.ListArray.from_arrays(runs.offsets, stems.take(codes.indices)), "")
        return [line[1:] for line in lines.to_pylist()]

    def _learn(self, runs: list[str]) -> None:
        """In one call of spaCy. Tabs and line ends become tokens, which keep pieces and runs apart."""
        pieces = "\t".join(_PIECE.findall(_SILENT.sub("", "".join(f"{run}\n" for run in runs))))
        numbers = self._split(pieces).to_array("ORTH").tolist()
        stems = {number: self._stem_of(self._strings[number]) for number in set(numbers)}
        self._known.update(zip(runs, "".join(map(stems.__getitem__, numbers)).split("\n")[:-1], strict=True))

    def _stem_of(self, token: str) -> str:
        if token.isspace():
            return "\n" * token.count("\n")
        return f" {stem}" if (stem := self._stem(token.lower())) else ""


stems_for = cache(Stems)
