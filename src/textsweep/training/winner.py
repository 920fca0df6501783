"""A data set's winner, as the jobs after its selection open it."""

from dataclasses import dataclass
from typing import Self

from textsweep.files.folder import Folder
from textsweep.settings.data import SELECTED
from textsweep.settings.features import FeatureSet
from textsweep.settings.learners import Sweep
from textsweep.splitting.folder import SplitFolder
from textsweep.training.model_folder import ModelFolder
from textsweep.training.ranking import chooser
from textsweep.training.recipe import Recipe
from textsweep.training.selection import Candidate
from textsweep.training.sweep_job import open_corpus


@dataclass(frozen=True)
class Winner:
    files: ModelFolder
    candidate: Candidate  # as fitted on train alone
    recipe: Recipe

    @classmethod
    def open(
        cls, results: Folder, features: dict[str, FeatureSet], sweeps: dict[str, Sweep], seed: int
    ) -> Self:
        files = ModelFolder(results.subfolder(SELECTED), SplitFolder.open(results.subfolder("split")))
        candidate = files.candidate("winner")
        return cls(files, candidate, recipe_of(candidate, results, files.split, features, sweeps, seed))


def recipe_of(
    candidate: Candidate,
    results: Folder,
    split: SplitFolder,
    features: dict[str, FeatureSet],
    sweeps: dict[str, Sweep],
    seed: int,
) -> Recipe:
    used = {name: features[name] for member in candidate.members for name in member.features}
    corpus, start = open_corpus(results, split, used, seed, sweeps[candidate.members[0].sweep].start_from)
    return Recipe(corpus, candidate.members, chooser(candidate.outcomes).head, start)
