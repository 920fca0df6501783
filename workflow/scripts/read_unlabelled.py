"""Reads the `predict` file, so that a fault in it shows before training."""

from textsweep.files.folder import Folder
from textsweep.reading.unlabelled import write_unlabelled
from textsweep.settings.data import Reading, Source


def main(results: Folder, source: Source, reading: Reading, id_column: str | None) -> None:
    write_unlabelled(source, reading, id_column, results / "corpus/unlabelled.jsonl")
