"""A job's order: a file with its script and its settings, named by a digest of all that could change its result.

A rule's one parameter is that name, so Snakemake reruns the job exactly when the name or an input changes.
"""

import hashlib
import os
from pathlib import Path
from typing import Any

from textsweep.settings.types import to_json

STATE = Path(".snakemake/textsweep")  # goes when Snakemake's own records go


def digest(value: Any) -> str:
    return hashlib.sha256(to_json(value).encode()).hexdigest()[:16]


def write_order(content: Any) -> str:
    """Returns the file's path. Several processes may write the same order at once."""
    path = STATE / "orders" / f"{digest(content)}.json"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        (scratch := path.with_suffix(f".{os.getpid()}")).write_text(to_json(content))
        scratch.replace(path)
    return str(path)


def plan_variable(dataset: str) -> str:
    """The environment variable that names the file with all current orders of a data set."""
    return f"TEXTSWEEP_PLAN_{digest(dataset)}"
