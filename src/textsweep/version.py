"""textsweep's version, and those of the libraries that shape its results."""

import sys
from functools import cache

__version__ = "0.1.0"

_SHAPING = {
    "jinja2", "llvmlite", "matplotlib", "nltk", "numba", "numpy", "onnxruntime", "pandas", "pyarrow", "python_calamine",
    "regex", "scikit_learn", "scipy", "spacy", "tokenizers", "onnx", "torch", "transformers",
}  # fmt: skip


@cache
def versions() -> dict[str, str]:
    from importlib.metadata import distributions

    found = {name: next(iter(distributions(name=name)), None) for name in sorted(_SHAPING)}
    python = ".".join(map(str, sys.version_info[:3]))
    return {"textsweep": __version__, "python": python} | {
        name: item.version for name, item in found.items() if item
    }
