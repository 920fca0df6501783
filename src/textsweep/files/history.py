"""Keeps a finished run's model and report where no later run clears them away, so that a failed one costs nothing."""

import shutil
from pathlib import Path

from textsweep.files.atomic import writing

HISTORY = "history"
_KEPT = ("model.npz", "metrics.json", "leaderboard.tsv", "report.html", "summary.txt")


def keep_in_history(results: Path) -> None:
    for name in (name for name in _KEPT if (results / name).exists()):
        with (
            (results / name).open("rb") as source,
            writing(results / HISTORY / "latest" / name, "wb") as copy,
        ):
            shutil.copyfileobj(source, copy)
