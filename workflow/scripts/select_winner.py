"""Ranks all points and blends, and names the winner."""

from textsweep.files.folder import Folder
from textsweep.settings.features import FeatureSet
from textsweep.settings.learners import Sweep
from textsweep.training.leaderboard import select_winner


def main(
    results: Folder,
    sweeps: dict[str, Sweep],
    features: dict[str, FeatureSet],
    select_by: str,
    blend: bool,
    max_model_mb: float | None,
    seed: int,
) -> None:
    select_winner(results, sweeps, features, select_by, blend, max_model_mb, seed)
