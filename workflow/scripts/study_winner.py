"""Finds the winner's learning curve, the labels that it doubts, and words that give a label away."""

from textsweep.files.folder import Folder
from textsweep.settings.features import FeatureSet
from textsweep.settings.learners import Sweep
from textsweep.training.study import study_winner
from textsweep.training.winner import Winner


def main(results: Folder, features: dict[str, FeatureSet], sweeps: dict[str, Sweep], seed: int) -> None:
    study_winner(Winner.open(results, features, sweeps, seed))
