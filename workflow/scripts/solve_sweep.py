"""Solves a sweep's whole grid, or the baseline's one point."""

from textsweep.files.folder import Folder
from textsweep.settings.data import Judging, Reading
from textsweep.settings.features import FeatureSet
from textsweep.settings.learners import Sweep
from textsweep.training.sweep_job import solve_sweep


def main(
    results: Folder,
    name: str,
    sweep: Sweep,
    features: dict[str, FeatureSet],
    judging: Judging,
    seed: int,
    reading: Reading,
) -> None:
    solve_sweep(results, name, sweep, features, judging, seed, reading)
