"""Labels the data set's unlabelled file, and writes a Kaggle submission."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from textsweep.corpus.unlabelled import unlabelled_rows
from textsweep.errors import InputError
from textsweep.model.answers import answer_rows
from textsweep.model.file import load
from textsweep.settings.data import Source
from textsweep.storage import write_json
from textsweep.tables import write_table


def run(folder: Path, source: Source, id_column: str | None) -> None:
    model = load(folder / "model.npz")
    reading, names, binary = (
        model.about["reading"],
        [*model.weights.classes, ""],
        len(model.weights.classes) == 2,
    )
    ids: list[Any] = []
    labels, notes, chances, raws = list[str](), list[str](), list[float](), []
    for own, answers in answer_rows(
        model, unlabelled_rows(source, reading["text"], id_column, reading), model.threshold
    ):
        ids += own
        labels += [names[number] for number in answers.numbers.tolist()]
        notes += answers.notes
        chances += answers.ranked(1)[1][:, 0].round(6).tolist()
        raws.append(answers.scores[:, 1] if binary else answers.scores.max(1))
    if not ids:
        raise InputError(f"{source.path}: the file has no rows to label. Name another under `predict`.")
    ids, raw = ids if id_column else list(range(1, len(ids) + 1)), np.concatenate(raws).astype(float)
    scaled = ((raw - raw.min()) / np.ptp(raw) if np.ptp(raw) else np.full_like(raw, 0.5)).round(9).tolist()
    header = [id_column or "id", "label", "probability", "score", "scaled_score", "note"]
    write_table(
        folder / "predictions.csv",
        header,
        zip(ids, labels, chances, raw.round(6).tolist(), scaled, notes, strict=True),
    )

    numbered = all(str(name).isascii() and str(name).isdigit() for name in ids)
    entries = sorted(
        zip(ids, scaled if binary else labels, strict=True),
        key=lambda row: int(row[0]) if numbered else row[0],
    )
    write_table(folder / "submission.csv", [header[0], reading["label"]], entries)
    write_json(folder / "predictions.json", dict(Counter(labels).most_common()))
