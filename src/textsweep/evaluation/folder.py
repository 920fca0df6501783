"""The files that describe one model: the baseline, a sweep's best point, or the winner."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from textsweep.evaluation.intervals import with_intervals
from textsweep.evaluation.metrics import Outcome
from textsweep.evaluation.strongest import strongest
from textsweep.model.weights import Weights
from textsweep.parallel import Replay
from textsweep.reading.classes import Classes
from textsweep.settings.data import PARTS
from textsweep.splitting.folder import Parts
from textsweep.storage import write_arrays, write_json
from textsweep.tables import write_table


def figures(
    parts: Parts, outcomes: dict[str, Outcome], classes: Classes, beta: float | None
) -> dict[str, Any]:
    found = {part: outcomes[part].figures(classes, beta) for part in ("train", "valid")}
    found["test"] = with_intervals(outcomes["test"], parts.unit[parts.mask("test")], classes, beta)
    return found | ({"cross_validation": outcomes["cv"].figures(classes, beta)} if "cv" in outcomes else {})


def rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 6)


def write_predictions(
    path: Path, rows: Iterable[Sequence[Any]], outcome: Outcome, classes: Classes, *lead: str
) -> None:
    """`rows` give the cells under `lead`, and then the text."""
    answers = zip(
        outcome.labels.tolist(), outcome.predicted.tolist(), outcome.confidence.round(6).tolist(), strict=True
    )
    cells = (
        (*row[:-1], classes[label], classes[guess], chance, row[-1])
        for row, (label, guess, chance) in zip(rows, answers, strict=True)
    )
    write_table(path, [*lead, "label", "predicted", "probability", "text"], cells)


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    parts: Parts

    def write_outcomes(self, outcomes: dict[str, Outcome], name: str = "scores") -> None:
        scores = {part: outcome.scores for part, outcome in outcomes.items()}
        write_arrays(self.path / f"{name}.npz", scores | {"temperature": outcomes["test"].temperature})

    def outcomes(self, name: str = "scores") -> dict[str, Outcome]:
        rows = {part: self.parts.mask(part) for part in PARTS} | {
            "cv": np.any([held for _, held in self.parts.folds], 0)
        }
        with np.load(self.path / f"{name}.npz") as arrays:
            temperature = float(arrays["temperature"])
            return {
                part: Outcome(arrays[part], self.parts.labels[rows[part]], temperature)
                for part in rows
                if part in arrays
            }

    def write_confusion(self, outcomes: dict[str, Outcome], classes: Classes) -> None:
        for part in PARTS:
            rows = (
                [label, *counts]
                for label, counts in zip(classes, outcomes[part].confusion.tolist(), strict=True)
            )
            write_table(self.path / f"{part}.confusion.tsv", ["true \\ predicted", *classes], rows)

    def write_predictions(self, outcomes: dict[str, Outcome], classes: Classes) -> None:
        for part in PARTS:
            keys = self.parts.keys_at(np.flatnonzero(self.parts.mask(part)))
            rows = zip(*keys.values(), self.parts.texts(part), strict=True)
            write_predictions(self.path / f"{part}.predictions.tsv", rows, outcomes[part], classes, *keys)

    def write_weights(self, model: Weights) -> None:
        found = strongest(model, Replay(lambda: self.parts.blocks("train", "valid")))
        write_json(self.path / "weights.json", found)
        write_table(
            self.path / "weights.tsv",
            ["label", "end", "rank", "feature", "weight"],
            (list(row.values()) for row in found),
        )
