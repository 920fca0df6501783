"""Unpacks, reads and filters the sources."""

from pathlib import Path

from textsweep.corpus.checksum import checksum
from textsweep.corpus.pool import gather
from textsweep.settings.data import PARTS, Columns, Source
from textsweep.storage import write_json


def run(folder: Path, sources: dict[str, Source], columns: Columns) -> None:
    gather({part: sources[part] for part in ("all", *PARTS) if part in sources}, columns, folder / "corpus")
    write_json(
        folder / "corpus" / "checksums.json",
        {source.path: checksum(source.location()) for source in sources.values()},
    )
