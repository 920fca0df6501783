"""spaCy's tokenizer, lower case and NLTK's Snowball stemmer, each run once per distinct word."""

import threading
from functools import cache, partial
from typing import Any

import regex
import spacy
from nltk.stem.snowball import SnowballStemmer

from textsweep.features.characters import STANDS_ALONE

_SNOWBALL = {
    "ar": "arabic", "da": "danish", "de": "german", "en": "english", "es": "spanish", "fi": "finnish",
    "fr": "french", "hu": "hungarian", "it": "italian", "nb": "norwegian", "nl": "dutch", "nn": "norwegian",
    "pt": "portuguese", "ro": "romanian", "ru": "russian", "sv": "swedish",
}  # fmt: skip
# spaCy splits these only with a further package. A model must not depend on whether one is installed.
_NEED_A_PACKAGE = ("ja", "ko", "th", "vi")
_SILENT = regex.compile(r"[[\p{Cf}\p{Variation_Selector}\p{Cs}]--\u200b]", regex.V1)
# spaCy's patterns take quadratic time on a long run without a space.
_PIECE = regex.compile(
    rf"[{STANDS_ALONE}][\p{{M}}\p{{Emoji_Modifier}}]*|[^{STANDS_ALONE}\p{{Cc}}\u200b]{{1,200}}"
)
_MOST_REMEMBERED = 1_000_000


def _stem(language: str, word: str) -> str:
    """With a new stemmer each time, because NLTK's Arabic one carries state from one word to the next."""
    return SnowballStemmer(language).stem(word)


class Stems(dict[str, str]):
    """Maps a run of characters without white space to its stems, with spaces between them."""

    def __init__(self, language: str) -> None:
        pipeline: Any = spacy.blank("xx" if language in _NEED_A_PACKAGE else language)
        self._split = pipeline.tokenizer
        pipeline.vocab.lex_attr_getters = {}  # shapes and the like: most of spaCy's time on a new word
        self._stem = cache(partial(_stem, _SNOWBALL[language]) if language in _SNOWBALL else str)
        self._lock = threading.Lock()

    def __missing__(self, run: str) -> str:
        pieces = _PIECE.findall(_SILENT.sub("", run))
        with self._lock:
            words = [token.text.lower() for piece in pieces for token in self._split(piece)]
            stems = " ".join(filter(None, map(self._stem, words)))
            if len(self) > _MOST_REMEMBERED:
                self.clear()
                self._stem.cache_clear()
            self[run] = stems
        return stems

    def line(self, text: str) -> str:
        return " ".join(filter(None, map(self.__getitem__, text.split())))


stems_for = cache(Stems)
