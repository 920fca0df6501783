"""Fits the winner on train and valid, saves it, and tests it."""

from textsweep.files.folder import Folder
from textsweep.settings.data import Judging, OperatingPoint, Reading
from textsweep.settings.features import FeatureSet
from textsweep.settings.learners import Sweep
from textsweep.training.refit_job import refit_winner
from textsweep.training.winner import Winner


def main(
    results: Folder,
    features: dict[str, FeatureSet],
    sweeps: dict[str, Sweep],
    seed: int,
    judging: Judging,
    target: OperatingPoint | None,
    reading: Reading,
    max_model_mb: float | None,
) -> None:
    refit_winner(
        results, Winner.open(results, features, sweeps, seed), judging, target, reading, max_model_mb
    )
