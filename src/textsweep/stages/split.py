"""Shuffles, splits and audits."""

from pathlib import Path

from textsweep.corpus.split import write_split
from textsweep.settings.data import Split


def run(folder: Path, split: Split, seed: int, grouped: bool) -> None:
    write_split(folder / "corpus", split, seed, grouped, folder / "split")
