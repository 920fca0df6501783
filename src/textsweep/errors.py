"""The one error that users see without a traceback, and the wording that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something is wrong with a file, a setting or an argument. The message names it and the remedy."""


def listing(items: Iterable[object], most: int = 20) -> str:
    names = [repr(str(item)[:60]) for item in items]
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return (", ".join(names[:most]) + more) or "none"


def suggestion(typed: object, known: Iterable[str]) -> str:
    names = sorted(known)
    close = get_close_matches(str(typed).lower(), names, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from {listing(names, 30)}."
