"""The two hashes of a text: of its folded form, and of its template. docs/model-format.md defines them."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from textsweep.compute.blake2b import BLOCK_BYTES, blake2b
from textsweep.compute.code_points import CharacterTable, joined_code_points
from textsweep.compute.compiler import kernel
from textsweep.compute.sparse import Array

_LINK = re.compile(r"(?:https?://|ftp://|www\.)\S*|(?<!\S)[^\s@]+@\S+")
_SPACE, _WORDING, _OTHER, _OF_LINKS = 1, 2, 4, 8


def _kind(character: str) -> int:
    """Letters, their marks and emoji are wording."""
    category = unicodedata.category(character)
    if category[0] in "LM" or category == "So":
        return _WORDING
    return _SPACE if character.isspace() else _OF_LINKS if character in "@/." else _OTHER


_KINDS = CharacterTable(_kind)


@kernel
def _put_utf8(code: int, message: Array, at: int) -> int:
    """For a code point beyond ASCII. Returns how many bytes it takes."""
    if 0xD800 <= code < 0xE000:
        message[at] = ord("?")
        return 1
    size = 2 if code < 0x800 else 3 if code < 0x10000 else 4
    for place in range(size - 1, 0, -1):
        message[at + place], code = 0x80 | code & 63, code >> 6
    message[at] = 0xF00 >> size & 0xFF | code
    return size


@kernel
def _hash_texts(codes: Array, lengths: Array, kinds: Array, hashes: Array, may_link: Array) -> None:
    """hashes [2, texts]: of each text with single spaces, and of its wording alone, or 0 where it has none."""
    spaced, wording = np.empty((2, (4 * lengths.max() // BLOCK_BYTES + 1) * BLOCK_BYTES), np.uint8)
    start = 0
    for row, length in enumerate(lengths):
        text, start = codes[start : start + length], start + length
        size, worded, previous, has_mark = 0, 0, _SPACE, False
        for at, code in enumerate(text):
            kind, width = int(kinds[code]), 1
            if code < 128 or kind == _SPACE:
                spaced[np.uint64(size)] = wording[np.uint64(worded)] = 32 if kind == _SPACE else code
            else:
                _put_utf8(np.int64(code), wording, worded)
                width = _put_utf8(np.int64(code), spaced, size)
            if kind == _OF_LINKS:  # an @, or the end of :/ or of ww.
                has_mark |= (
                    code == ord("@")
                    or text[at - 1] == ord(":")
                    or text[at - 1] == text[max(at - 2, 0)] == ord("w")
                )
            size, worded, previous = (
                size + width * (kind & previous != _SPACE),
                worded + width * (kind == _WORDING),
                kind,
            )
        hashes[0, row] = blake2b(spaced, size - (size > 0 and previous == _SPACE))
        hashes[1, row], may_link[row] = blake2b(wording, worded) if worded else np.uint64(0), has_mark


def _hashes(folded: Sequence[str]) -> tuple[Array, Array]:
    codes, lengths = joined_code_points(folded)
    hashes, may_link = np.empty((2, len(folded)), np.uint64), np.empty(len(folded), bool)
    _hash_texts(codes, lengths, _KINDS.covering(codes), hashes, may_link)
    return hashes.byteswap(), np.flatnonzero(may_link)


def text_hashes(texts: Sequence[str]) -> Array:
    """[2, texts]. A template is a text's wording without its links. A text that has none is its own template."""
    folded = list(map(str.casefold, texts))
    hashes, linking = _hashes(folded)
    if len(linking):
        hashes[1, linking] = _hashes([_LINK.sub("", folded[at]) for at in linking])[0][1]
    return np.where(hashes, hashes, hashes[0])
