"""What the parts of a text add to a score, for one feature set and one class's weights."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from textsweep.compute.simd import product
from textsweep.compute.sparse import Array
from textsweep.features.characters import WORDS
from textsweep.features.encoder import Encoder
from textsweep.settings.features import Embedding

WHOLE_TEXT = "‹embedding›"
_MOST_PIECES = 32


class Share(NamedTuple):
    """What one feature adds to a class's score."""

    feature: str
    share: float
    spans: list[tuple[int, int]]  # where in the text it stands


def shares_of(encoder: Encoder, weights: Array, text: str) -> Iterator[Share]:
    """They sum to the text's features times the weights."""
    if isinstance(encoder.settings, Embedding):
        return _by_leaving_out(encoder, weights, text, encoder.settings.max_tokens)
    return _by_feature(encoder, weights, text)


def _by_feature(encoder: Encoder, weights: Array, text: str) -> Iterator[Share]:
    names, spans = dict[int, str](), defaultdict[int, list[tuple[int, int]]](list)
    for column, name, start, end in encoder.locate(text):
        names.setdefault(column, name)
        if end > start:
            spans[column].append((start, end))
    row = encoder.encode([text])
    for column, share in zip(row.indices.tolist(), (row.data * weights[row.indices]).tolist(), strict=True):
        yield Share(names[column], share, spans[column])


def _by_leaving_out(encoder: Encoder, weights: Array, text: str, most_words: int) -> Iterator[Share]:
    """A word's share is what the score loses without it. A long text is cut into runs of words instead."""
    words = [word.span() for word in WORDS.finditer(text)][:most_words]
    step = max(1, -(-len(words) // _MOST_PIECES))
    pieces = [(words[at][0], words[at : at + step][-1][1]) for at in range(0, len(words), step)]
    variants = [text, *(text[:start] + text[end:] for start, end in pieces)]
    rows = encoder.encode(variants)
    whole, *without = product(rows, np.ascontiguousarray(weights[:, None]))[:, 0].tolist()
    for (start, end), score in zip(pieces, without, strict=True):
        yield Share(" ".join(text[start:end].lower().split()), whole - score, [(start, end)])
    yield Share(WHOLE_TEXT, whole - sum(whole - score for score in without), [])
