"""Saved models hold these hashes, so they must stay what their plain definition says."""

import re
import unicodedata
from hashlib import blake2b

from hypothesis import example, given
from hypothesis import strategies as st

from textsweep.reading.identity import Identities

PIECES = [*"aZß İ\t\n\xa0\u3000\ud800é退👍1.@/:", "www.", "http://", "ftp://x", "word " * 26]


def digest(text):
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest())


def template(folded):
    rest = re.sub(r"(?:https?://|ftp://|www\.)\S*|(?<!\S)[^\s@]+@\S+", "", folded)
    return "".join(own for own in rest if re.match("L|M|So", unicodedata.category(own))) or folded


@given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join) | st.text(), max_size=30))
@example(["", " ", "a" * 128, "a" * 129, "👍" * 32, "👍" * 64, "www.a.b", "see www.a.b", "me@a.b 1"])
def test_identities_are_the_hashes_of_the_folded_text_and_of_its_wording(texts):
    found, folded = Identities.of(texts), [" ".join(text.casefold().split()) for text in texts]
    assert found.text.tolist() == list(map(digest, folded))
    assert found.template.tolist() == [digest(template(own)) for own in folded]
