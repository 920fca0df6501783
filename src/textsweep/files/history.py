"""history/: a numbered folder for each finished run, which no later run clears away."""

import shutil
from pathlib import Path

from textsweep.files.atomic import writing

HISTORY = "history"
_FIGURES = ("summary.txt", "leaderboard.tsv", "metrics.json")  # the last one marks a folder as whole
_LARGE_FILES = ("model.npz", "model.seen.npz", "report.html")
_RUNS_WITH_MODELS = 5


def past_runs(results: Path) -> list[Path]:
    """The oldest first."""
    folders = (file.parent for file in (results / HISTORY).glob(f"*/{_FIGURES[-1]}"))
    return sorted((own for own in folders if own.name.isdecimal()), key=lambda own: int(own.name))


def next_run(results: Path) -> Path:
    return results / HISTORY / f"{max((int(own.name) for own in past_runs(results)), default=0) + 1:04}"


def keep_in_history(results: Path, run: Path) -> None:
    """Copies the results into that run's folder. Of older runs, only the figures stay."""
    for name in (name for name in (*_LARGE_FILES, *_FIGURES) if (results / name).exists()):
        with (results / name).open("rb") as source, writing(run / name, "wb") as copy:
            shutil.copyfileobj(source, copy)
    for old in past_runs(results)[:-_RUNS_WITH_MODELS]:
        for name in _LARGE_FILES:
            (old / name).unlink(missing_ok=True)
