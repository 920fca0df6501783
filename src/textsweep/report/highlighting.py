"""Marks the words of a text that led a model astray."""

from itertools import groupby

import numpy as np

from textsweep.features.characters import WORDS
from textsweep.model.model import Model

_CHARS_EXPLAINED = 700
_MOST_CHARS = 20_000


def highlighted(model: Model, text: str, signs: dict[str, int]) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it did much for the classes of sign 1 and against those of sign -1."""
    text = text[:_MOST_CHARS]
    pull = np.zeros(len(text))
    for label, sign in signs.items():
        for _, share, spans in model.explain(text, label).parts if label in model.head.classes else ():
            for start, end in spans:
                pull[start:end] += sign * share / len(spans) / (end - start)
    words = list(WORDS.finditer(text))
    strength = np.array([pull[word.start() : word.end()].sum() for word in words])
    marked = np.zeros(len(text), bool)
    for at in np.argsort(-strength)[:8]:
        marked[words[at].start() : words[at].end()] = strength[at] > max(0, 0.35 * strength.max())
    # Of a long text, the stretch that pulls most.
    totals = np.cumsum(np.append(0, pull * marked))
    start = (
        int((totals[_CHARS_EXPLAINED:] - totals[:-_CHARS_EXPLAINED]).argmax())
        if len(text) > _CHARS_EXPLAINED
        else 0
    )
    stop = min(len(text), start + _CHARS_EXPLAINED + 40)
    pieces = [
        ("".join(text[at] for at in run), bool(on))
        for on, run in groupby(range(start, stop), marked.__getitem__)
    ]
    return [("…", False)] * (start > 0) + pieces + [("…", False)] * (stop < len(text))
