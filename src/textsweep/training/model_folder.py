"""The files that describe one model: the baseline, a sweep's best point, or the winner."""

import json
from dataclasses import asdict, dataclass
from itertools import islice
from typing import cast

import numpy as np

from textsweep.compute.parallel import Replay
from textsweep.compute.sparse import Array
from textsweep.evaluation.figures import ModelMetrics
from textsweep.evaluation.outcome import Outcome
from textsweep.evaluation.top_weights import TopWeight, top_weights
from textsweep.features.encoder import pack_text, unpack_text
from textsweep.files.atomic import write_arrays, write_json
from textsweep.files.folder import Folder
from textsweep.files.tables import table_file, write_table
from textsweep.model.file import head_fields, restore_head
from textsweep.model.linear import LinearScorer
from textsweep.model.predictions import with_keys
from textsweep.model.provenance import Member
from textsweep.model.scores import Scores
from textsweep.settings.data import PARTS
from textsweep.splitting.assignment import held_out_rows
from textsweep.splitting.folder import SplitFolder
from textsweep.tasks.task import outcome_of
from textsweep.training.ranking import Entry
from textsweep.training.selection import Candidate

_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True)
class ModelFolder:
    folder: Folder
    split: SplitFolder

    def write_candidate(self, candidate: Candidate, name: str) -> None:
        about = {
            "entry": asdict(candidate.entry),
            "members": list(map(asdict, candidate.members)),
            "heads": {part: head_fields(outcome.head) for part, outcome in candidate.outcomes.items()},
        }
        scores = {
            f"{part}.{field}": array
            for part, outcome in candidate.outcomes.items()
            for field, array in outcome.scores.arrays().items()
        }
        write_arrays(self.folder / f"{name}.npz", scores | {"about": pack_text(json.dumps(about))})

    def candidate(self, name: str) -> Candidate:
        rows, outcomes = self.split.reported | {"cv": held_out_rows(self.split.folds)}, {}
        with np.load(self.folder / f"{name}.npz") as arrays:
            about = json.loads(unpack_text(arrays["about"]))
            for part, fields in about["heads"].items():
                head = restore_head(fields)
                own = {key.partition(".")[2]: arrays[key] for key in arrays if key.startswith(f"{part}.")}
                outcomes[part] = outcome_of(
                    Scores(**own), self.split.targets[rows[part]].renumbered(head.classes), head
                )
        return Candidate(Entry(**about["entry"]), [Member(**member) for member in about["members"]], outcomes)

    def metrics(self, candidate: Candidate, converged: bool, beta: float | None) -> ModelMetrics:
        outcomes, units = candidate.outcomes, self.split.unit[self.split.mask("test")]
        figures = {
            "cross_validation" if part == "cv" else part: outcome.figures(
                beta, units if part == "test" else None
            )
            for part, outcome in outcomes.items()
        }
        temperature = {
            key: value for key, value in outcomes["test"].head.fields().items() if key == "temperature"
        }
        about = {"members": list(map(asdict, candidate.members)), **temperature, "converged": converged}
        return cast(ModelMetrics, about | figures)

    def write_confusion(self, candidate: Candidate) -> None:
        for part in PARTS:
            write_table(self.folder / f"{part}.confusion.tsv", *candidate.outcomes[part].confusion_table())

    def write_predictions(self, candidate: Candidate) -> None:
        for part, rows in self.split.reported.items():
            self.write_rows(f"{part}.predictions.tsv", np.flatnonzero(rows), candidate.outcomes[part])

    def write_rows(self, name: str, rows: Array, outcome: Outcome, with_part: bool = False) -> None:
        """A table of these rows: the keys that join it to the source, the truth, the answer and the text."""
        keys, texts = self.split.keys_at(rows), self.split.texts_at(rows)
        with table_file(self.folder / name) as table:
            for start in range(0, max(len(rows), 1), _ROWS_AT_ONCE):
                some = slice(start, start + _ROWS_AT_ONCE)
                parts = {"split": [PARTS[part] for part in self.split.part[rows[some]]]} if with_part else {}
                columns = (
                    parts | outcome[some].prediction_columns() | {"text": list(islice(texts, _ROWS_AT_ONCE))}
                )
                table.write_columns(with_keys({key: values[some] for key, values in keys.items()}, columns))

    def write_weights(self, scorer: LinearScorer) -> None:
        found = top_weights(scorer, Replay(lambda: self.split.blocks("train", "valid")))
        write_json(self.folder / "weights.json", found)
        write_table(self.folder / "weights.tsv", TopWeight._fields, found)
