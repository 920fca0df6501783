"""Splits the texts into stems, for a `bow` set."""

from textsweep.features.folder import FeatureFolder
from textsweep.files.folder import Folder
from textsweep.settings.features import FeatureSet


def main(results: Folder, name: str, settings: FeatureSet) -> None:
    FeatureFolder.open(results, name, settings).write_stems()
