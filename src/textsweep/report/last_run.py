"""What changed since the last run, and by how much the score moved."""

import hashlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from textsweep.errors import InputError
from textsweep.evaluation.comparison import Comparison
from textsweep.files.atomic import read_json, write_json, writing
from textsweep.files.history import keep_in_history, next_run, past_runs
from textsweep.model.model import learned_texts, load
from textsweep.reading.identity import Seen
from textsweep.report.changes import verdict
from textsweep.report.names import clipped
from textsweep.report.results import Results
from textsweep.settings.spelling import spelled
from textsweep.settings.yaml_file import parse_yaml
from textsweep.tasks.new_rows import among, outcome_among
from textsweep.version import versions

_CHANGES_NAMED = 4


@dataclass(frozen=True)
class Record:
    """run.json in a folder of history/. A run with the same record as the last takes that one's folder."""

    config: str
    inputs: dict[str, str]  # the checksum of each source
    model: str  # its checksum
    versions: dict[str, str]

    @classmethod
    def of(cls, results: Results) -> Self:
        with (results.folder / "model.npz").open("rb") as file:
            model = hashlib.file_digest(file, "sha256").hexdigest()
        return cls(
            results.dataset.config, read_json(results.folder / "corpus/checksums.json"), model, versions()
        )

    @classmethod
    def read(cls, run: Path) -> Self | None:
        return cls(**read_json(run / "run.json")) if (run / "run.json").exists() else None


@dataclass(frozen=True)
class SinceLastRun:
    run: Path
    changes: str
    score: str
    comparison: Comparison | None


class History:
    def __init__(self, results: Results) -> None:
        self._results, self._record = results, Record.of(results)
        self._earlier = past_runs(results.folder.path)
        is_repeat = self._earlier and Record.read(self._earlier[-1]) == self._record
        self._run = self._earlier.pop() if is_repeat else next_run(results.folder.path)

    def keep(self) -> None:
        write_json(self._run / "run.json", asdict(self._record))
        with writing(self._run / "config.yaml") as file:
            file.write(self._record.config)
        keep_in_history(self._results.folder.path, self._run)

    def since_last_run(self) -> SinceLastRun | None:
        if not self._earlier:
            return None
        last = self._earlier[-1]
        record = Record.read(last)
        changes = list(self._changes(last, record)) if record else []
        more = [f"and {len(changes) - _CHANGES_NAMED} more"] * (len(changes) > _CHANGES_NAMED)
        named = "; ".join(changes[:_CHANGES_NAMED] + more) or (
            "textsweep's code" if record else "not recorded"
        )
        said = f"Changed since run {int(last.name)}: {named}."
        if record and record.model == self._record.model:
            return SinceLastRun(last, said, "The model is the same.", None)
        try:
            found = _compared(last / "model.npz", self._results)
        except InputError as error:
            return SinceLastRun(last, said, f"The two models cannot be compared: {error}", None)
        return SinceLastRun(last, said, verdict(found), found)

    def _changes(self, last: Path, record: Record) -> Iterator[str]:
        if sorted(record.inputs.values()) != sorted(self._record.inputs.values()):
            before, now = (
                read_json(last / "metrics.json")["accounting"]["kept"],
                self._results.accounting.kept,
            )
            yield f"the data, from {before:,} to {now:,} rows" if before != now else "the data's content"
        old, new = (dict(_settings(parse_yaml(own.config.encode(), last))) for own in (record, self._record))
        for key in sorted(key for key in old | new if old.get(key) != new.get(key)):
            yield f"{key} from {clipped(old.get(key, 'unset'), 60)} to {clipped(new.get(key, 'unset'), 60)}"
        if upgraded := [
            name for name, own in self._record.versions.items() if record.versions.get(name, own) != own
        ]:
            yield f"the version of {', '.join(upgraded)}"


def _settings(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """Each value under its dotted key. The data set's own keys go without its name."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _settings(item, (*path, key))
    else:
        yield ".".join(path[2:] if path[0] == "datasets" else path), spelled(value)


def _compared(old_path: Path, results: Results) -> Comparison:
    """On the test rows that neither model has learned, nor anything of their unit."""
    old, split, test = load(old_path), results.split, results.test
    if old.head.task != test.head.task or all(test.classes.find(name) is None for name in old.head.classes):
        raise InputError("the old one has other labels.")
    if old.provenance.reading.text != results.dataset.columns.text:
        raise InputError(
            "the old one reads other columns. `textsweep compare` can, on a file that has them all."
        )
    tested = split.mask("test")
    seen = learned_texts(old_path, old)
    learned = seen | Seen().adding(split.identities[~tested])
    is_spent = np.isin(split.unit, split.unit[seen.has_near_copy(split.identities)])
    is_new = ~(is_spent | learned.has_near_copy(split.identities))[tested]
    if not is_new.any():
        raise InputError("one of them has learned every test row, or a near copy of it.")
    new = among(test[is_new], test.classes.extended(old.head.classes))
    scores = old.scores(results.test_texts(np.flatnonzero(is_new)))
    return Comparison.of(outcome_among(scores, old.head, new.targets), new, split.unit[tested][is_new])
