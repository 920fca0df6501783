"""Unpacks, reads and filters the sources."""

from pathlib import Path

from textsweep.reading.checksum import checksum
from textsweep.reading.gathering import write_pool
from textsweep.settings.data import PARTS, Columns, Source
from textsweep.storage import write_json


def run(folder: Path, sources: dict[str, Source], columns: Columns) -> None:
    write_pool(
        {part: sources[part] for part in ("all", *PARTS) if part in sources}, columns, folder / "corpus"
    )
    write_json(
        folder / "corpus" / "checksums.json",
        {source.name: checksum(source.locations()[0]) for source in sources.values()},
    )
