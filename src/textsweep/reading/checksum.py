"""Tells one state of a file or a folder from another."""

import hashlib
import os
from pathlib import Path

_MOST_HASHED_BYTES = 256 * 10**6


def files_in(folder: Path) -> list[str]:
    """Relative to it, in one order."""
    found = []
    for root, _, names in os.walk(folder, followlinks=True):
        inside = Path(root).relative_to(folder).as_posix()
        found += [name if inside == "." else f"{inside}/{name}" for name in names]
    return sorted(found)


def checksum(paths: list[Path]) -> str:
    """SHA-256 of one file, or else of the names and checksums of all files."""
    if len(paths) == 1 and not paths[0].is_dir():
        with paths[0].open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    files = (
        (name or path.name, path / name)
        for path in paths
        for name in (files_in(path) if path.is_dir() else [""])
    )
    lines = (f"{checksum([file])}  {name}\n" for name, file in files if file.is_file())
    return hashlib.sha256(os.fsencode("".join(lines))).hexdigest()


def fingerprint(path: Path) -> str:
    """Quick enough for every run. Where it goes by times, the time of change gives away even an older copy."""
    try:
        if path.is_file() and path.stat().st_size <= _MOST_HASHED_BYTES:
            return checksum([path])
        names = files_in(path) if path.is_dir() else [""]
        states = [(name, os.stat(f"{path}/{name}".rstrip("/"))) for name in names]  # noqa: PTH116
    except OSError as error:
        return f"unreadable: {error.errno}"  # the job that reads it says why
    marks = [(name, state.st_size, state.st_mtime_ns, state.st_ctime_ns) for name, state in states]
    return hashlib.sha256(ascii(marks).encode()).hexdigest()
