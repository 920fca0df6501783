"""Tells train, valid and test by the words in the name of a file, a folder or a key."""

import re
from collections.abc import Iterable

from textsweep.errors import InputError, listing
from textsweep.settings.data import Part

_WORDS = {
    **dict.fromkeys(["train", "training", "trainset"], Part.TRAIN),
    **dict.fromkeys(["valid", "validation", "val", "dev", "development", "validset", "devset"], Part.VALID),
    **dict.fromkeys(["test", "testing", "testset", "eval", "evaluation"], Part.TEST),
}


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\WA-Z\d_]+", name)]


def part_named(name: str) -> Part | None:
    """By the last such word, since `train_test_split/test.csv` and `test_data/train.csv` mean what they end in."""
    return next((_WORDS[word] for word in reversed(_words(name)) if word in _WORDS), None)


def without_part(name: str) -> str:
    """The words of a name that do not say which part or shard it is."""
    return " ".join(word for word in _words(name) if word not in _WORDS)


def parts_named(source: str, names: Iterable[str]) -> dict[str, Part]:
    """Each name's part, or nothing unless they hold a train and another part."""
    parts = {name: part_named(name) for name in names}
    if Part.TRAIN not in parts.values() or not {Part.VALID, Part.TEST} & set(parts.values()):
        return {}
    if unnamed := [name for name, part in parts.items() if part is None]:
        raise InputError(
            f"{source}: beside its train and its other parts stands {listing(unnamed, 3)}, which may repeat them. "
            "Name each part's files, as in path: {train: ..., test: ...}, or with `member` inside an archive."
        )
    return {name: part for name, part in parts.items() if part is not None}
