"""Which sweeps are left out where there are many classes. The rule goes by the data alone, and never by the machine."""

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
    def read(cls, path: Path) -> "Size":
        return cls(**read_json(path))


def work(sweep: Sweep, size: Size) -> float:
    """Of a learner that holds a weight for every feature and class."""
    fits = size.folds + 1 if size.folds > 1 else 1
    per_fit = sweep.method.work + sweep.method.work_per_point * len(sweep.points())
    return size.text_bytes * size.classes * fits * per_fit


def left_out(sweeps: dict[str, Sweep], size: Size) -> list[str]:
    """Where that would be all of them, none is."""
    dense = [name for name, sweep in sweeps.items() if not sweep.method.sparse_function]
    names = [
        name for name in dense if size.classes > limits.FEW_CLASSES and work(sweeps[name], size) > _MOST_WORK
    ]
    return names if len(names) < len(sweeps) else []


def left_out_sentence(names: list[str], size: Size) -> str:
    return (
        f"Left out, as too much work for {size.classes:,} classes and this much text: {', '.join(names)}. "
        "svm, nb_svm and naive_bayes take any number of classes."
    )
