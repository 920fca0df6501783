"""Tokens, an encoder fitted on train, and matrices. Where they are slow, each step is a job."""

from pathlib import Path

from textsweep.features.folder import FeatureFolder
from textsweep.settings.features import FeatureSet
from textsweep.splitting.folder import Parts
from textsweep.storage import clear


def run(folder: Path, name: str, settings: FeatureSet, steps: list[str]) -> None:
    own = FeatureFolder(folder / "features" / name, Parts.open(folder / "split"))
    if "tokenize" in steps:
        clear(own.path)
        own.write_tokens(settings)
    if "fit" in steps:
        own.write_encoder(settings)
    if "transform" in steps:
        own.write_matrices()
