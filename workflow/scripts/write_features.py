"""Tokenizes and fits on train, for `hashed` and `ngrams`."""

from textsweep.features.folder import FeatureFolder
from textsweep.files.folder import Folder
from textsweep.settings.features import FeatureSet


def main(results: Folder, name: str, settings: FeatureSet) -> None:
    FeatureFolder.open(results, name, settings).write_hashed()
