"""Tokenizes, fits on train and writes the matrices, for `hashed` and `ngrams`."""

from textsweep.features.folder import FeatureFolder
from textsweep.files.folder import Folder
from textsweep.settings.features import FeatureSet


def main(results: Folder, name: str, settings: FeatureSet) -> None:
    features = FeatureFolder.open(results, name, settings)
    features.write_tokens()
    features.write_encoder()
    features.write_matrices()
