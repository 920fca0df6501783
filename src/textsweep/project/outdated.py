"""Clears away results that the current config and data would not give, before any job can fail and leave them.

Snakemake deletes only the outputs of the job that it starts. So each job leaves a receipt of the files that it read
and wrote, and the next job follows those receipts downstream.
"""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock

from textsweep.files.atomic import clear, scratch_path, write_json
from textsweep.files.history import keep_in_history, next_run, past_runs
from textsweep.project.orders import STATE

_RECEIPTS = STATE / "receipts"
_RESULTS = (
    *("corpus", "split", "features", "baseline", "sweeps", "selected"),
    *(
        "model.npz",
        "model.seen.npz",
        "requirements.txt",
        "metrics.json",
        "leaderboard.tsv",
        "report.html",
        "summary.txt",
    ),
    *("predictions.csv", "predictions.json", "predictions.txt", "submission.csv"),
)


@dataclass(frozen=True)
class Receipt:
    order: str
    folder: str  # of the data set's results
    inputs: list[str]
    outputs: list[str]
    log: str

    @property
    def path(self) -> Path:
        return _RECEIPTS / Path(self.order).name


def begin_job(job: Receipt, current_orders: list[str]) -> None:
    """Removes what other orders made in the job's folder, and all that was made from that or from its own outputs."""
    _RECEIPTS.mkdir(parents=True, exist_ok=True)
    with FileLock(STATE / "receipts.lock"):
        receipts = [Receipt(**json.loads(path.read_bytes())) for path in _RECEIPTS.glob("*.json")]
        if not any(own.folder == job.folder for own in receipts):  # nothing says where its files came from
            if not past_runs(Path(job.folder)):
                keep_in_history(Path(job.folder), next_run(Path(job.folder)))
            _remove({Path(job.folder, name) for name in _RESULTS})
            _remove(set(Path(job.folder).glob("logs/*.log")) - {Path(job.log)})
        superseded = [own for own in receipts if own.folder == job.folder and own.order not in current_orders]
        outdated = [own for own in _downstream([job, *superseded], receipts) if own.order != job.order]
        _remove({Path(file) for own in outdated for file in [*own.outputs, own.log]} - {Path(job.log)})
        for own in outdated:
            own.path.unlink()
        write_json(job.path, asdict(job))


def _downstream(first: list[Receipt], receipts: list[Receipt]) -> list[Receipt]:
    """These jobs, and each that read what one of those wrote."""
    found, written = list(first), {file for own in first for file in own.outputs}
    while readers := [own for own in receipts if own not in found and written.intersection(own.inputs)]:
        found += readers
        written.update(file for own in readers for file in own.outputs)
    return found


def _remove(files: set[Path]) -> None:
    for file in files:
        clear(file)
        clear(scratch_path(file))
    for folder in sorted({folder for file in files for folder in file.parents[:2]}, reverse=True):
        if folder.name != "logs":
            with suppress(OSError):
                folder.rmdir()
