"""Fetches the source file."""

from textsweep.files.folder import Folder
from textsweep.reading.download import download


def main(results: Folder, url: str, sha256: str | None) -> None:
    [target] = list(results.declared or ())
    download(url, sha256, target)
