"""Where a data set's rows come from, how they are split, and how a model is judged."""

import codecs
import re
from dataclasses import field
from enum import IntEnum
from glob import glob
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

from annotated_types import Interval, MinLen

from textsweep.errors import InputError
from textsweep.settings.features import FeatureSet
from textsweep.settings.learners import Effort, Sweep
from textsweep.settings.types import Name, Positive, Share, as_list, settings


class Part(IntEnum):
    TRAIN = 0
    VALID = 1
    TEST = 2


PARTS = ("train", "valid", "test")  # their names
SplitBy = Literal["random", "stratified", "group", "order"]
Metric = Literal["auto", "accuracy", "micro_f1", "macro_f1", "auc", "log_loss"]
Seed = Annotated[int, Interval(ge=0, lt=2**32)]
BASELINE = "baseline"
SELECTED = "selected"  # the winner's folder


def sweep_folder(name: str) -> str:
    return name if name == BASELINE else f"sweeps/{name}"


@settings
class Form:
    """What a file does not say about itself."""

    columns: list[str] | None = None
    encoding: Name | None = None
    delimiter: Name | None = None
    quote: Name | None = None
    sheet: Name | None = None

    def __post_init__(self) -> None:
        try:
            "".encode(codecs.lookup(self.encoding or "utf-8").name)
        except LookupError:
            raise InputError(f"encoding {self.encoding!r} is unknown. Try utf-8, cp1252 or utf-16.") from None
        if self.delimiter in ("tab", "\\t"):
            object.__setattr__(self, "delimiter", "\t")
        if self.delimiter and not re.fullmatch(r'[^"\r\n]', self.delimiter):
            raise InputError(f"delimiter {self.delimiter!r} must be one character, or tab.")
        if (
            self.quote
            and self.quote != "none"
            and (len(self.quote.encode()) > 1 or self.quote == self.delimiter)
        ):
            raise InputError(f"quote {self.quote!r} must be one ASCII character, or none.")


@settings
class Source(Form):
    path: Name | Annotated[list[Name], MinLen(1)]  # each a file, a folder or a glob
    member: Name | None = None

    @property
    def patterns(self) -> list[str]:
        return as_list(self.path)

    @property
    def name(self) -> str:
        """For messages."""
        return self.patterns[0] + f" and {len(self.patterns) - 1:,} more" * (len(self.patterns) > 1)

    def locations(self) -> list[Path]:
        return list(dict.fromkeys(path for pattern in self.patterns for path in _locate(pattern)))


def _locate(pattern: str) -> list[Path]:
    """`package:NAME/FILE` is a file inside an installed package, which is not imported."""
    if not pattern.startswith("package:"):
        path = Path(pattern).expanduser()
        matches = [] if path.exists() else sorted(glob(str(path), recursive=True))  # noqa: PTH207
        return list(map(Path, matches)) or [path]
    package, _, inside = pattern.removeprefix("package:").partition("/")
    found = find_spec(package) if package.isidentifier() else None
    if not (found and found.submodule_search_locations):
        raise InputError(f"{pattern}: the package {package!r} is not installed. Install it with pip.")
    return [Path(next(iter(found.submodule_search_locations))) / inside]


@settings
class Split:
    train: Share = 0.8
    valid: Share = 0.1
    test: Share = 0.1
    by: SplitBy | None = None
    column: Name | None = None
    date_format: Name | None = None

    def __post_init__(self) -> None:
        if abs((total := self.train + self.valid + self.test) - 1) > 0.011:
            raise ValueError(f"train, valid and test add up to {total:g}. Make them add up to 1.")
        if (self.by == "order") != (self.column is not None):
            raise ValueError("`by: order` and `column` go together, as in {by: order, column: date}.")


@settings
class Columns:
    """Which columns of a labelled file count, and which rows."""

    text: list[str]
    label: str | list[str]  # a list names columns of 0 and 1
    label_separator: str | None = None
    group: str | None = None
    order: str | None = None
    weight: str | None = None
    id: str | None = None  # a source may lack it
    date_format: str | None = None
    keep: dict[str, list[str]] = field(default_factory=dict)

    @property
    def labels(self) -> list[str]:
        return as_list(self.label)


@settings
class Reading:
    """How a model's training file was read. New files are read the same way unless the user says otherwise."""

    text: list[str] = field(default_factory=lambda: ["text"])
    label: str | list[str] = "label"
    label_separator: str | None = None
    columns: list[str] | None = None

    @property
    def labels(self) -> list[str]:
        return as_list(self.label)


@settings
class OperatingPoint:
    accuracy: Share | None = None
    precision: Share | None = None
    label: Name | None = None

    def __post_init__(self) -> None:
        if (self.accuracy is None) == (self.precision is None) or (self.accuracy and self.label):
            raise ValueError(
                "Write {accuracy: 0.95}, {precision: 0.99, label: spam}, or {precision: 0.9} for tags."
            )

    @property
    def level(self) -> float:
        return self.accuracy or self.precision or 0.0

    def __str__(self) -> str:
        label = f" on {self.label!r}" if self.label else ""
        return f"{self.level:.1%} {'accuracy' if self.accuracy else 'precision'}{label}"


@settings
class Judging:
    select_by: Metric = "auto"
    beta: Positive | None = None


@settings
class Dataset:
    """One data set, with the top-level sections merged in."""

    sources: dict[str, Source]  # by part, or under "all"
    url: str | None
    sha256: str | None
    columns: Columns
    split: Split
    seed: int
    features: dict[str, FeatureSet]  # those in use
    sweeps: dict[str, Sweep]  # the baseline first
    judging: Judging
    blend: bool
    max_model_mb: float | None
    effort: Effort
    language: str
    none_label: str | None
    operating_point: OperatingPoint | None
    names: dict[str, str]
    predict: Source | None
    config: str = field(compare=False)  # a config.yaml that gives this data set alone

    @property
    def reading(self) -> Reading:
        own, file_columns = self.columns, next(iter(self.sources.values())).columns
        return Reading(
            text=own.text, label=own.label, label_separator=own.label_separator, columns=file_columns
        )
