"""What each character of Unicode is to a tokenizer."""

import unicodedata

import regex

SPACE, WORD, MARK, SINGLE, PUNCTUATION, SILENT = range(1, 7)

# A token each: emoji, and letters of scripts that put no space between words. Their n-grams stand in for words.
STANDS_ALONE = (
    r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
    r"\p{Extended_Pictographic}\p{Regional_Indicator}"
)
WORDS = regex.compile(rf"[{STANDS_ALONE}]\p{{M}}*|[^\s{STANDS_ALONE}]+")  # as a reader sees them
_KINDS = regex.compile(
    r"([\s\p{Cc}\u200b])"
    r"|([\p{Cf}\p{Variation_Selector}])"
    r"|([\p{M}\p{Emoji_Modifier}])"
    rf"|([{STANDS_ALONE}])"
    r"|([\p{L}\p{N}_])"
    r"|(.)"
)


def classify(character: str) -> tuple[int, str]:
    """Its kind, and the one character that it folds to: lower case, of normal width."""
    kind = (SPACE, SILENT, MARK, SINGLE, WORD, PUNCTUATION)[_KINDS.match(character).lastindex - 1]
    if kind == SPACE:
        return kind, " "
    plain = unicodedata.normalize("NFKC", character).casefold()
    return kind, (plain if len(plain) == 1 else character.lower()[0]).replace("’", "'")
