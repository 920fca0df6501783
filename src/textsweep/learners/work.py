"""Which sweeps are narrowed or left out with many classes. The rule goes by the data, and never by the machine."""

import math
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from textsweep import limits
from textsweep.files.atomic import read_json
from textsweep.settings.learners import Sweep

_MOST_WORK = 5 * 10**10  # about 50 seconds of a core


class Size(NamedTuple):
    """split/size.json: of train and valid."""

    text_bytes: int
    classes: int
    folds: int

    @classmethod
    def read(cls, path: Path) -> Size:
        return cls(**read_json(path))


def _affordable_points(sweep: Sweep, size: Size) -> float:
    if size.classes <= limits.FEW_CLASSES:
        return math.inf
    method, fits = sweep.method, size.folds + 1 if size.folds > 1 else 1
    per_byte = _MOST_WORK / size.text_bytes / fits
    if method.sparse_function:
        return max(1, per_byte / method.sparse_work_per_point)
    return (per_byte / size.classes - method.work) / method.work_per_point


def narrowed(sweep: Sweep, size: Size) -> Sweep:
    """A learner with sparse weights always runs, on as much of the middle of its grid as is affordable."""
    grid, ends = dict(sweep.grid), cycle([slice(-1), slice(1, None)])
    while sweep.method.sparse_function and math.prod(map(len, grid.values())) > _affordable_points(
        sweep, size
    ):
        longest = max(sorted(grid), key=lambda name: len(grid[name]))
        grid[longest] = grid[longest][next(ends)]
    return replace(sweep, grid=grid)


def left_out(sweeps: dict[str, Sweep], size: Size) -> list[str]:
    """Of those that hold a weight for every feature and class. Where that would be all sweeps, none is."""
    dense = {name: sweep for name, sweep in sweeps.items() if not sweep.method.sparse_function}
    names = [name for name, sweep in dense.items() if len(sweep.points()) > _affordable_points(sweep, size)]
    return names if len(names) < len(sweeps) else []


def cuts_sentence(sweeps: dict[str, Sweep], size: Size) -> str | None:
    cuts = {
        "Left out": left_out(sweeps, size),
        "Narrowed to the middle of the grid": [
            name for name, own in sweeps.items() if narrowed(own, size) != own
        ],
    }
    said = [f"{cut}: {', '.join(names)}." for cut, names in cuts.items() if names]
    cause = f"Some sweeps are too much work for {size.classes:,} classes and this much text."
    return " ".join([cause, *said]) if said else None
