"""Shuffles, splits and audits."""

from pathlib import Path

from textsweep.corpus.pool import distinct
from textsweep.corpus.split import write_split
from textsweep.settings.data import Split


def run(folder: Path, split: Split, seed: int, grouped: bool, starts: list[str]) -> None:
    seen = distinct()
    for start in starts:
        from textsweep.model.file import load  # brings Numba, which most splits do without

        seen = distinct(seen, load(start).seen)
    write_split(folder / "corpus", split, seed, grouped, seen, folder / "split")
