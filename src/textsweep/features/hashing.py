"""Text to counts of hashed n-grams, in one compiled pass over its code points.

docs/model-format.md defines the hash. Saved models depend on every detail of it: a change needs a new name.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from textsweep.compute.code_points import CharacterTable, joined_code_points
from textsweep.compute.compiler import kernel
from textsweep.compute.sparse import Array, SparseRows
from textsweep.features.characters import MARK, PUNCTUATION, SILENT, SPACE, WORD, classify

HASH_NAME = "fnv1a-fibonacci-1"
ON_SPACES, WORDS_ONLY, WITH_PUNCTUATION = range(3)
PLAIN, OPENING = range(2)

_BASIS = np.uint64(0xCBF29CE484222325)
_PRIME = np.uint64(0x100000001B3)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def _entry(character: str) -> int:
    kind, folded = classify(character)
    return ord(folded) << 3 | kind


CHARACTERS = CharacterTable(_entry)


class Recipe(NamedTuple):
    bits: int  # word n-grams take slots below 2**bits, and character n-grams as many above
    tokens: int  # ON_SPACES, WORDS_ONLY or WITH_PUNCTUATION
    max_words: int
    edges: int = 0  # 1 where the start and the end of a text count as words in its n-grams
    opening: int = 0  # n-grams within this many leading words count again, as features of their own
    min_chars: int = 0
    max_chars: int = 0
    char_window: int = 0  # character n-grams come from this many leading characters
    min_words: int = 1

    @property
    def space(self) -> int:
        return (2 if self.max_chars else 1) << self.bits

    def is_sound(self) -> bool:
        lengths = self.max_words, self.min_chars, self.max_chars
        whole = all(isinstance(value, int) and 0 <= value <= 10**8 for value in self)
        return whole and 8 <= self.bits <= 28 and max(lengths) <= 8 and self.opening <= 100


@kernel
def _split(codes: Array, table: Array, mode: int, hashes: Array, spans: Array) -> int:
    """FNV-1a of each token into hashes[1:], with its place in spans [tokens, 2]. Returns their number."""
    count, previous, value = 0, SPACE, _BASIS
    for at in range(len(codes)):
        kind, code = table[codes[at]] & 7, np.uint64(table[codes[at]] >> 3)
        if mode == ON_SPACES and kind != SPACE:
            kind, code = WORD, np.uint64(codes[at])
        if kind != WORD or previous != WORD:
            if kind == SILENT:
                continue
            if kind == SPACE or (kind == PUNCTUATION and mode == WORDS_ONLY):
                previous = SPACE
                continue
            if kind != MARK or previous == SPACE:
                count += 1
                previous, value, spans[count, 0] = kind, _BASIS, at
        value = (value ^ code) * _PRIME
        hashes[np.uint64(count)], spans[np.uint64(count), 1] = value, at + 1
    return count


@kernel
def _extend(value: Any, token: Any) -> Any:
    return ((value ^ (value >> np.uint64(32))) + token) * _GOLDEN


@kernel
def _word_ngrams(codes: Array, table: Array, recipe: Array, buffers: tuple) -> int:
    """Writes slots, and where `places` has rows, each n-gram's first token, last token and form."""
    bits, mode, max_words, edges, opening = recipe[:5]
    min_words = recipe[8]
    hashes, spans, slots, places = buffers
    shift, locate, count = np.uint64(64 - bits), len(places) > 0, 0
    last = _split(codes, table, mode, hashes, spans)
    if last == 0:
        return 0
    hashes[0], hashes[last + 1] = _BASIS, _BASIS
    spans[0, 0], spans[last + 1, 1] = -1, len(codes) + 1
    for form, begin, end in (PLAIN, 1 - edges, last + edges), (OPENING, 1, min(opening, last)):
        for first in range(begin, min(end, last) + 1):
            value = np.uint64(form)
            for final in range(first, min(first + max_words, end + 1)):
                value = _extend(value, hashes[np.uint64(final)])
                if final > 0 and final - first >= min_words - 1:
                    slots[np.uint64(count)] = value >> shift
                    if locate:
                        places[count] = first, final, form
                    count += 1
    return count


@kernel
def _char_ngrams(codes: Array, table: Array, recipe: Array, buffers: tuple, count: int) -> int:
    """Likewise from slot `count` on, within words that are padded by a space. Tokens here are characters."""
    bits, min_chars, max_chars, window = recipe[0], recipe[5], recipe[6], recipe[7]
    chars, spans, slots, places = buffers
    shift, locate = np.uint64(64 - bits), len(places) > 0
    length, chars[0], spans[0, 0] = 1, 32, 0
    for at in range(len(codes) if max_chars else 0):
        kind, code = table[codes[at]] & 7, table[codes[at]] >> 3
        if length > window:
            break
        if kind != SILENT and (kind != SPACE or chars[length - 1] != 32):
            chars[length], spans[length, 0] = code, at
            length += 1
    if chars[length - 1] != 32:
        chars[length], spans[length, 0] = 32, spans[length - 1, 0] + 1
        length += 1
    for first in range(length - 1):
        value = _BASIS
        for final in range(first, min(first + max_chars, length)):
            code = chars[np.uint64(final)]
            value = (value ^ code) * _PRIME
            if final - first + 1 >= min_chars:
                slots[np.uint64(count)] = np.int64((value * _GOLDEN) >> shift) | (1 << bits)
                if locate:
                    places[count] = first, final, PLAIN
                count += 1
            if final > first and code == 32:
                break
    return count


@kernel
def _room(length: int, recipe: Array) -> int:
    """The most n-grams that a text of this length can have."""
    max_words, opening, max_chars, window = recipe[2], recipe[4], recipe[6], recipe[7]
    return (length + 1 + opening) * max_words + (min(length, window) + 2) * max_chars


@kernel
def _buffers(length: int, room: int, located: int) -> tuple[Array, Array, Array, Array]:
    """Each token's hash and span; each n-gram's slot and place."""
    return (
        np.empty(length + 2, np.uint64),
        np.empty((length + 2, 2), np.int32),
        np.empty(room, np.int32),
        np.empty((located, 3), np.int32),
    )


@kernel
def count_slots(codes: Array, lengths: Array, table: Array, recipe: Array) -> tuple[Array, Array, Array]:
    """A row of counts for each text. Repeated slots merge through an open-addressing table of places in the output."""
    longest, total = 0, 0
    for length in lengths:
        longest, total = max(longest, length), total + _room(length, recipe)
    most, size = _room(longest, recipe), 4096
    while size <= 2 * most:
        size *= 2
    buffers, seen = _buffers(longest, most, np.int64(0)), np.full(size, -1, np.int32)
    indptr, indices, data = (
        np.zeros(len(lengths) + 1, np.int64),
        np.empty(total, np.int32),
        np.empty(total, np.float32),
    )
    slots, filled, end = buffers[2], 0, 0
    for row, length in enumerate(lengths):
        text, end = codes[end : end + length], end + length
        count = _char_ngrams(text, table, recipe, buffers, _word_ngrams(text, table, recipe, buffers))
        start, mask = filled, size - 1
        while mask > 4095 and mask > 32 * count:
            mask >>= 1
        for slot in slots[:count]:
            probe = np.uint64(slot & mask)
            while seen[probe] >= start and indices[np.uint32(seen[probe])] != slot:
                probe = np.uint64(np.int64(probe) + 1 & mask)
            if seen[probe] >= start:
                data[np.uint32(seen[probe])] += 1
            else:
                seen[probe], indices[np.uint64(filled)], data[np.uint64(filled)] = filled, slot, 1
                filled += 1
        indptr[row + 1] = filled
    return indptr, indices[:filled], data[:filled]


def count_ngrams(texts: Sequence[str], recipe: Recipe) -> SparseRows:
    codes, lengths = joined_code_points(texts)
    indptr, slots, counts = count_slots(codes, lengths, CHARACTERS.covering(codes), np.array(recipe))
    return SparseRows(indptr, slots, counts, recipe.space)


class Located:
    """The n-grams of one text, one for each time that they occur, with the means to read them."""

    def __init__(self, text: str, recipe: Recipe) -> None:
        room, (codes, _) = _room(len(text), np.array(recipe)), joined_code_points([text])
        buffers = self._chars, self._char_spans, slots, self._places = _buffers(len(text), room, room)
        arguments = codes, CHARACTERS.covering(codes), np.array(recipe), buffers
        self._words = _word_ngrams(*arguments)
        self._word_spans = self._char_spans.copy()
        self.slots = slots[: _char_ngrams(*arguments, self._words)]
        self._text, self._keeps_case = text, recipe.tokens == ON_SPACES

    def describe(self, at: int) -> tuple[str, int, int]:
        """A readable name, and the start and the end in the text."""
        text, (first, final, form) = self._text, self._places[at].tolist()
        if at >= self._words:
            name = "".join(map(chr, self._chars[first : final + 1].tolist())).replace(" ", "_")
            return (
                f"[{name}]",
                int(self._char_spans[first, 0]),
                min(int(self._char_spans[final, 0]) + 1, len(text)),
            )
        start, end = int(self._word_spans[first, 0]), int(self._word_spans[final, 1])
        before = "‹early› " if form == OPENING else "‹start› " if start < 0 else ""
        name = before + " ".join(text[max(start, 0) : end].split()) + (" ‹end›" if end > len(text) else "")
        return name if self._keeps_case else name.lower(), max(start, 0), min(end, len(text))
