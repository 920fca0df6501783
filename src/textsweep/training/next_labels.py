"""selected/to_label.tsv: the unlabelled rows that are most worth labelling."""

import heapq
from collections.abc import Iterator
from itertools import chain, islice, repeat
from typing import NamedTuple

import numpy as np

from textsweep.evaluation.worth_labelling import CANDIDATES, MOST_LABELLED, worth_labelling
from textsweep.files.folder import Folder
from textsweep.files.tables import table_file
from textsweep.model.model import Model, load
from textsweep.model.predictions import with_keys
from textsweep.reading.identity import Identities
from textsweep.reading.new_rows import NewRows, read_new_rows
from textsweep.splitting.folder import SplitFolder

LISTED = 500


class _Row(NamedTuple):
    margin: float
    text: str
    source: str
    number: int
    id: str


def write_next_labels(results: Folder, id_column: str | None) -> None:
    split, model = SplitFolder.open(results.subfolder("split")), load(results / "model.npz")
    files = [
        results / name
        for name in ("corpus/without_label.jsonl", "corpus/unlabelled.jsonl")
        if name in results
    ]
    batches = chain.from_iterable(map(read_new_rows, files))
    rows = heapq.nsmallest(CANDIDATES, _new_wordings(model, batches, set(split.template.tolist())))
    if rows:
        labelled = list(islice(split.texts("train", "valid"), MOST_LABELLED))
        margins = np.array([row.margin for row in rows])
        rows = [rows[at] for at in worth_labelling([row.text for row in rows], margins, labelled, LISTED)]
    keys: dict[str, list] = {"source": [row.source for row in rows], "row": [row.number for row in rows]}
    keys |= {id_column: [row.id for row in rows]} if id_column else {}
    texts = [row.text for row in rows]
    answers = model.head.always_answering().answers(model.scores(texts))
    label, probability = list(answers)[:2]
    columns = {
        label: [""] * len(rows),
        "predicted": answers[label],
        probability: answers[probability],
        "text": texts,
    }
    with table_file(results / "selected/to_label.tsv") as table:
        table.write_columns(with_keys(keys, columns))


def _new_wordings(model: Model, batches: Iterator[NewRows], known: set[int]) -> Iterator[_Row]:
    """Leaves out the near copies of labelled rows, and of each other."""
    for source, numbers, ids, texts in batches:
        margins = model.head.margins(model.scores(texts)).tolist()
        rows = map(_Row, margins, texts, repeat(source), numbers, ids or repeat(""))
        for row, template in zip(rows, Identities.of(texts).template.tolist(), strict=True):
            if row.text and template not in known:
                known.add(template)
                yield row
