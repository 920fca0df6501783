"""Fetches the source file."""

from pathlib import Path

from textsweep.reading.download import download


def run(folder: Path, url: str, sha256: str | None, target: str) -> None:
    download(url, sha256, Path(target))
