"""Texts as arrays of code points for a kernel, with a table of what each character is to it."""

from collections.abc import Callable, Sequence

import numpy as np

from textsweep.compute.compiler import kernel
from textsweep.compute.sparse import Array

_CODE, _LENGTH = np.dtype(np.uint32), np.dtype(np.int64)


def joined_code_points(texts: Sequence[str]) -> tuple[Array, Array]:
    """Those of all texts in a row, and the length of each."""
    codes = np.frombuffer(
        "".join(texts).encode("utf-32", "surrogatepass"), _CODE, -1, 4
    )  # after its byte-order mark
    return codes, np.fromiter(map(len, texts), _LENGTH, len(texts))


@kernel
def has_new(codes: Array, entries: Array) -> bool:
    least = np.uint32(1)
    for code in codes:
        least = min(least, entries[code])
    return bool(least == 0)


class CharacterTable:
    """A number above 0 for each character, worked out when it first turns up."""

    def __init__(self, describe: Callable[[str], int]) -> None:
        self.entries, self._describe = np.zeros(0x110000, np.uint32), describe

    def covering(self, codes: Array) -> Array:
        """The entries by code point, with those of `codes` filled in."""
        if has_new(codes, self.entries):
            for code in np.unique(codes[self.entries[codes] == 0]).tolist():
                self.entries[code] = self._describe(chr(code))
        return self.entries
