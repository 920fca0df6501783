"""The one form of a text that training and prediction start from, and that of a column's name."""

import re
import unicodedata

from textsweep import limits
from textsweep.errors import InputError

_BREAK = re.compile("\r\n|[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")


def clean_text(text: str) -> str:
    """The text on one line, in one spelling of its accents, with no space round it."""
    if not text.isprintable():
        text = _BREAK.sub(" ", text)
    return unicodedata.normalize("NFC", text).strip()


def too_long(where: str) -> InputError:
    return InputError(
        f"{where}: a text is longer than the limit of {limits.TEXT_CHARS:,} characters. "
        "Shorten it, or look for a quote that is never closed."
    )


def column_key(name: str) -> str:
    """Equal for the spellings of one column's name."""
    return re.sub(r"[\s_\ufeff-]+", " ", unicodedata.normalize("NFKC", name[:200]).casefold()).strip()
