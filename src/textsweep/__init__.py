"""From labelled text to a tuned, honestly evaluated classifier."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from textsweep.errors import InputError
from textsweep.version import __version__

if TYPE_CHECKING:
    from textsweep.model.model import load
    from textsweep.notebook.run import run
    from textsweep.training.estimator import TextClassifier

__all__ = ["InputError", "TextClassifier", "__version__", "load", "run"]

# Imported on first use, so that the Snakefile and each job pay only for what they need.
_HOMES = {
    "load": "textsweep.model.model",
    "run": "textsweep.notebook.run",
    "TextClassifier": "textsweep.training.estimator",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'textsweep' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
