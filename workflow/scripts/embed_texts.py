"""Fetches and quantizes an encoder, and writes each text's vector."""

from textsweep.features.folder import FeatureFolder
from textsweep.files.folder import Folder
from textsweep.settings.features import Embedding


def main(results: Folder, name: str, settings: Embedding) -> None:
    features = FeatureFolder.open(results, name, settings)
    features.write_encoder()
    features.write_matrices()
