"""Ranks all points and blends, and names the winner."""

from textsweep.files.folder import Folder
from textsweep.settings.learners import Sweep
from textsweep.training.leaderboard import select_winner


def main(results: Folder, sweeps: dict[str, Sweep], select_by: str, blend: bool) -> None:
    select_winner(results, sweeps, select_by, blend)
