"""The libraries that a model needs to predict."""

from importlib.metadata import version

from textsweep.model.file import Contents

_FOR_EVERY_MODEL = ("annotated-types", "numba", "numpy", "regex", "w3lib")
_BY_KIND = {"bow": ("nltk", "pyarrow", "spacy"), "embedding": ("onnxruntime", "tokenizers")}


def requirement_lines(model: Contents) -> list[str]:
    """For requirements.txt, with the versions that trained it."""
    kinds = {encoder.settings.kind for encoder in model.scorer.encoders.values()}
    names = sorted({*_FOR_EVERY_MODEL, *(name for kind in kinds for name in _BY_KIND.get(kind, ()))})
    return [
        "# What model.npz needs, beside textsweep itself, which is installed with --no-deps.",
        "# To read files and not only lines, `textsweep predict` also needs pyarrow.",
        *(f"{name}=={version(name)}" for name in names),
    ]
