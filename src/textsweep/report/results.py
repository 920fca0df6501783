"""A data set's finished results, as the page and the summary read them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, cast

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.evaluation.aims import Aims
from textsweep.evaluation.figures import Interval, Metrics, Summary
from textsweep.evaluation.outcome import Outcome
from textsweep.files.atomic import read_json
from textsweep.files.folder import Folder
from textsweep.reading.accounting import Accounting
from textsweep.reading.classes import Classes
from textsweep.report.names import METRICS, display, distinctly_shortened, shortened, with_interval
from textsweep.settings.data import SELECTED, Dataset
from textsweep.splitting.audit import Audit
from textsweep.splitting.folder import SplitFolder
from textsweep.training.model_folder import ModelFolder
from textsweep.training.selection import Candidate
from textsweep.training.study import Study


@dataclass(frozen=True)
class Results:
    folder: Folder
    dataset: Dataset
    split: SplitFolder
    winner: Candidate  # its test outcome is the saved model's
    metrics: Metrics
    audit: Audit
    study: Study
    aims: Aims
    shown: Callable[[str], str]  # a label's name for display

    @classmethod
    def open(cls, folder: Folder, dataset: Dataset) -> Self:
        split = SplitFolder.open(folder.subfolder("split"))
        return cls(
            folder=folder,
            dataset=dataset,
            split=split,
            winner=ModelFolder(folder.subfolder(SELECTED), split).candidate("refitted"),
            metrics=read_json(folder / "metrics.json"),
            audit=Audit(**read_json(folder / "split/audit.json")),
            study=Study.from_json(read_json(folder / f"{SELECTED}/study.json")),
            aims=Aims(**read_json(folder / f"{SELECTED}/aims.json")),
            shown=display(dataset.names),
        )

    @property
    def test(self) -> Outcome:
        return self.winner.outcomes["test"]

    @property
    def classes(self) -> Classes:
        return self.test.classes

    @property
    def accounting(self) -> Accounting:
        return Accounting(**cast(Any, self.metrics["accounting"]))

    @property
    def headline_name(self) -> str:
        return METRICS[self.test.headline]

    def headline(self, figures: Summary) -> float:
        return cast(Any, figures)[self.test.headline]

    def interval(self, figures: Summary) -> Interval:
        return cast(Any, figures)[f"{self.test.headline}_interval"]

    def with_interval(self, figures: Summary) -> str:
        return with_interval(self.headline(figures), self.interval(figures))

    @property
    def beats_majority(self) -> bool:
        return self.interval(self.metrics["test"])[0] > self.headline(self.metrics["majority"])

    @property
    def has_few_rows(self) -> bool:
        low, high = self.interval(self.metrics["test"])
        return high - low > 0.1

    def test_texts(self, rows: Array) -> Iterator[str]:
        return self.split.texts_at(np.flatnonzero(self.split.mask("test"))[rows])

    @cached_property
    def _names(self) -> dict[str, str]:
        return dict(zip(self.classes, distinctly_shortened(map(self.shown, self.classes), 80), strict=True))

    def named(self, label: str) -> str:
        """For display, and short enough for a sentence."""
        return self._names.get(label) or shortened(self.shown(label), 80)

    def quoted(self, label: str) -> str:
        return f"“{self.named(label)}”"
