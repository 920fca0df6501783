"""What a command says beside its answer."""

import sys

from textsweep.model.model import Model
from textsweep.model.seen_file import missing_seen
from textsweep.reading.identity import Seen


def say(message: str) -> None:
    print(f"textsweep: {message}", file=sys.stderr)


def known_texts(path: str, model: Model) -> Seen:
    """Those that the model is known to have learned. Where its record is missing, that is said."""
    if not model.seen:
        say(
            f"{missing_seen(path)}. Until then every row counts as new, which flatters the model if some are not."
        )
    return model.seen or Seen()
