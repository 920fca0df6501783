"""Unpacks, reads and filters the sources."""

from textsweep.files.folder import Folder
from textsweep.reading.gathering import write_pool
from textsweep.settings.data import Columns, Source


def main(results: Folder, sources: dict[str, Source], columns: Columns) -> None:
    write_pool(sources, columns, results.subfolder("corpus"))
