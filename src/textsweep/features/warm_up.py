"""Importing this loads Numba's runtime, which the first kernel of a process otherwise waits for."""

from textsweep.features.ngrams import Encoder
from textsweep.settings.features import Ngrams

_SETTINGS = Ngrams(bits=8)
_TOKENS = Encoder.tokenize(_SETTINGS, ["a"])
Encoder.fit(_SETTINGS, [_TOKENS]).transform(_TOKENS)
