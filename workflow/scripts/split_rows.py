"""Shuffles, splits and audits."""

from textsweep.files.folder import Folder
from textsweep.model.model import learned_texts, load
from textsweep.reading.identity import Seen
from textsweep.settings.data import Split
from textsweep.splitting.split_job import write_split


def main(results: Folder, split: Split, seed: int, starts: list[str], none_label: str | None) -> None:
    seen = Seen()
    for start in starts:
        seen |= learned_texts(start, load(start))
    write_split(results.subfolder("corpus"), split, seed, seen, none_label, results.subfolder("split"))
