"""Shuffles, splits and audits."""

from pathlib import Path

from textsweep.reading.identity import Seen
from textsweep.settings.data import Split
from textsweep.splitting.folder import write_split


def run(folder: Path, split: Split, seed: int, starts: list[str]) -> None:
    seen = Seen()
    for start in starts:
        from textsweep.model.file import load  # brings Numba, which most splits do without

        seen |= load(start).seen
    write_split(folder / "corpus", split, seed, seen, folder / "split")
