"""NAME.seen.npz beside a model: the identities of the texts that it has learned.

Whoever holds this file can check whether a given text was trained on, so it is not part of the model.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

import numpy as np

from textsweep.files.atomic import write_arrays
from textsweep.reading.identity import Seen


def seen_path(model: str | Path) -> Path:
    return Path(model).expanduser().with_suffix(".seen.npz")


def seen_digest(seen: Seen) -> str:
    """The model holds this, so that the file of another model is not taken for its own."""
    return hashlib.sha256(np.concatenate([seen.texts, seen.templates]).astype("<u8").data).hexdigest()[:32]


def write_seen(seen: Seen, model: Path) -> None:
    write_arrays(seen_path(model), {"seen": seen.texts, "seen_templates": seen.templates})


def read_seen(model: str | Path, digest: str) -> Seen | None:
    """None where the file is absent, damaged or another model's. Predicting does without it."""
    with suppress(Exception), np.load(seen_path(model), allow_pickle=False) as arrays:
        if seen_digest(seen := Seen(arrays["seen"], arrays["seen_templates"])) == digest:
            return seen
    return None


def missing_seen(model: str | Path) -> str:
    return (
        f"{seen_path(model)} is missing or belongs to another model, so it is not known which texts {model} has "
        "learned. Copy the .seen.npz file that was saved with the model to that name"
    )
