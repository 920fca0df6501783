"""Importing this loads Numba's runtime and the kernels of features, which each job would otherwise wait for."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from textsweep.compute.count_file import CountFile
from textsweep.compute.simd import product
from textsweep.features.ngrams import Encoder
from textsweep.settings.features import Ngrams

with TemporaryDirectory() as _folder:
    _SETTINGS, _TOKENS = Ngrams(bits=8), CountFile(Path(_folder, "tokens"))
    _TOKENS.write([Encoder.tokenize(_SETTINGS, ["a"])])
    _ENCODER = Encoder.fit(_SETTINGS, _TOKENS)
    product(_ENCODER.transform(*_TOKENS), np.ones((_ENCODER.width, 1)))
    _ENCODER.names(np.arange(1), [["a"]])
