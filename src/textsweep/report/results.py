"""A data set's finished results, as the page and the summary read them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from textsweep.reading.classes import Classes
from textsweep.report.names import display
from textsweep.settings.data import BASELINE, Dataset
from textsweep.splitting.folder import Parts
from textsweep.storage import read_json


@dataclass(frozen=True)
class Results:
    folder: Path
    dataset: Dataset
    parts: Parts
    metrics: dict[str, Any]
    baseline: dict[str, Any]
    audit: dict[str, Any]
    choice: dict[str, Any]
    study: dict[str, Any]
    shown: Callable[[str], str]  # a label's name for display

    @classmethod
    def open(cls, folder: Path, dataset: Dataset) -> Self:
        files = "metrics", f"{BASELINE}/metrics", "split/audit", "selected/choice", "selected/study"
        metrics, baseline, audit, choice, study = (read_json(folder / f"{name}.json") for name in files)
        return cls(
            folder,
            dataset,
            Parts.open(folder / "split"),
            metrics,
            baseline,
            audit,
            choice,
            study,
            display(dataset.names),
        )

    @property
    def classes(self) -> Classes:
        return Classes(self.metrics["test"]["classes"])
