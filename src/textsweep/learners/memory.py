"""How much memory a sweep takes, and how much there is."""

import resource
from dataclasses import dataclass
from pathlib import Path

import psutil

from textsweep.errors import InputError
from textsweep.files.atomic import read_json
from textsweep.files.folder import Folder
from textsweep.settings.features import tokens_of
from textsweep.settings.learners import LEARNERS, Sweep

IDLE_MB = 300  # Python, with its libraries


@dataclass(frozen=True)
class Shape:
    """Of a feature set's matrices."""

    rows: int
    cross_validated_rows: int
    classes: int
    shortlist: int | None
    width: int
    entries: int


def read_shapes(results: Folder, sweep: Sweep) -> list[Shape]:
    """Of the sweep's feature sets; where its grid varies them, of the widest choice."""
    choices = (
        [Shape(**read_json(results / f"features/{tokens_of(name)}/shape.json")) for name in names]
        for names in sweep.feature_choices
    )
    return max(choices, key=lambda shapes: sum(shape.width for shape in shapes))


def needed_mb(sweep: Sweep, shapes: list[Shape]) -> int:
    first, learner = shapes[0], sweep.method
    is_sparse = bool(first.shortlist and learner.sparse_function)
    if is_sparse:
        weights = 16 * min(len(sweep.points()) + 1, 17) * (1000 * first.classes + 10 * first.rows)
    else:
        weights = (
            4
            * learner.copies
            * sum(shape.width for shape in shapes)
            * (1 if first.classes == 2 else first.classes)
        )
    matrix = (
        0
        if learner.streams and not is_sparse
        else 16 * sum(shape.entries for shape in shapes) + 400 * first.rows
    )
    score_bytes = 8 * first.shortlist if first.shortlist else 4 * first.classes  # of a row
    scores = (60 + 4 * score_bytes) * first.rows + len(
        sweep.points()
    ) * first.cross_validated_rows * score_bytes
    return IDLE_MB + (weights + matrix + scores) // 10**6


def available_mb() -> int:
    """The machine's memory, unless a container or `ulimit` allows less."""
    bounds = [int(0.9 * psutil.virtual_memory().total), resource.getrlimit(resource.RLIMIT_AS)[0]]
    for name in "memory.max", "memory/memory.limit_in_bytes":
        if (file := Path("/sys/fs/cgroup", name)).exists() and (text := file.read_text().strip()).isdigit():
            bounds.append(int(text))
    return min(bound for bound in bounds if bound > 0) // 10**6


def check_memory(name: str, sweep: Sweep, shapes: list[Shape]) -> None:
    if (needed := needed_mb(sweep, shapes)) > (available := available_mb()):
        online = ", ".join(name for name, learner in LEARNERS.items() if learner.online)
        remedy = (
            "Use fewer features or classes" if sweep.method.streams else f"Use an online learner ({online})"
        )
        raise InputError(
            f"{name}: {sweep.learner} would need about {needed / 1000:.1f} GB of memory, and there are "
            f"{available / 1000:.1f} GB. {remedy}, or remove the sweep."
        )
