"""Labels a data set's `predict` file. Both tables are for programs, and so are verbatim."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from textsweep.files.folder import Folder
from textsweep.files.tables import table_file
from textsweep.model.head import Columns
from textsweep.model.model import load
from textsweep.model.predictions import answer_blocks, with_keys
from textsweep.reading.new_rows import read_new_rows


def write_predictions(results: Folder, id_column: str | None) -> dict[str, int]:
    """Returns the rows of each answer."""
    model = load(results / "model.npz")
    chunks = ((own.ids, own.texts) for own in read_new_rows(results / "corpus/unlabelled.jsonl"))
    ids: list[str] = []
    columns: Columns = {}
    raw_scores, entries = [], list[str]()
    for own_ids, scores, answers in answer_blocks(model, model.head, chunks):
        ids += own_ids
        for name, values in answers.items():
            columns.setdefault(name, []).extend(values)
        raw, labels = model.head.submission(scores)
        raw_scores.append(raw)
        entries += labels or []

    raw, notes = np.concatenate(raw_scores).astype(float), columns.pop("note")
    scaled = ((raw - raw.min()) / np.ptp(raw) if np.ptp(raw) else np.full_like(raw, 0.5)).round(9).tolist()
    keys = {id_column or "id": ids or list(map(str, range(1, len(raw) + 1)))}
    with table_file(results / "predictions.csv", for_people=False) as table:
        table.write_columns(
            with_keys(keys, columns | {"score": raw.round(6).tolist(), "scaled_score": scaled, "note": notes})
        )
    header = [*keys, model.provenance.reading.labels[0]]
    _write_submission(results / "submission.csv", header, keys[header[0]], entries or scaled)
    return _count(next(iter(columns.values())))


def _write_submission(path: Path, header: list[str], ids: list[str], entries: Iterable[object]) -> None:
    are_numbers = all(name.isascii() and name.isdigit() for name in ids)
    with table_file(path, for_people=False) as table:
        table.write_rows(
            header,
            sorted(zip(ids, entries, strict=True), key=lambda row: int(row[0]) if are_numbers else row[0]),
        )


def _count(answers: list[str | list[str] | None]) -> dict[str, int]:
    """The rows of each label, the commonest first. Rows without an answer count under ""."""
    labels = (label for own in answers for label in (own if own and isinstance(own, list) else [own or ""]))
    return dict(Counter(map(str, labels)).most_common())
