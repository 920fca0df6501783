"""The libraries that a model needs to predict."""

from importlib.metadata import version

from textsweep.model.file import Contents

_FOR_EVERY_MODEL = ("annotated-types", "numba", "numpy", "regex", "w3lib")
_BY_KIND = {"bow": ("nltk", "pyarrow", "spacy"), "embedding": ("onnxruntime", "tokenizers")}


def needed_libraries(model: Contents) -> list[str]:
    kinds = {encoder.settings.kind for encoder in model.scorer.encoders.values()}
    return sorted({*_FOR_EVERY_MODEL, *(name for kind in kinds for name in _BY_KIND.get(kind, ()))})


def requirement_lines(model: Contents) -> list[str]:
    """For requirements.txt, with the versions that trained it."""
    return [
        "# What model.npz needs, beside textsweep itself, which is installed with --no-deps.",
        "# To read a file and not only lines, the `textsweep` command also needs pyarrow.",
        *(f"{name}=={version(name)}" for name in needed_libraries(model)),
    ]
