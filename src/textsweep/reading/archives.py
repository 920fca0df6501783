"""Lists the files of a folder, a zip or a tar archive. Nothing is unpacked to disk."""

import tarfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from textsweep import limits
from textsweep.reading.checksum import files_in
from textsweep.reading.streams import Opener

_TAR = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
_UTF8_FLAG = 0x800


def is_container(path: Path) -> bool:
    return path.is_dir() or path.name.lower().endswith((".zip", *_TAR))


@contextmanager
def members(path: Path, skipped: Counter[str]) -> Iterator[dict[str, Opener]]:
    """By name, in the order that is quickest to read, and without the files that systems hide."""
    if path.is_dir():
        yield _visible({name: partial(open, f"{path}/{name}", "rb") for name in files_in(path)})
    elif path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            limits.check_zip(str(path), archive)
            files = (item for item in archive.infolist() if not item.is_dir())
            yield _visible({_zip_name(item): partial(archive.open, item) for item in files})
    else:
        with tarfile.open(path, encoding="utf-8", errors="replace") as tar:
            yield _visible(_tar_files(path, tar, skipped))


def _zip_name(item: zipfile.ZipInfo) -> str:
    """Many zip tools write UTF-8 without setting its flag, and `zipfile` then assumes cp437."""
    with suppress(UnicodeError):
        return item.filename if item.flag_bits & _UTF8_FLAG else item.filename.encode("cp437").decode()
    return item.filename


def _tar_files(path: Path, tar: tarfile.TarFile, skipped: Counter[str]) -> dict[str, Any]:
    """A link counts as the file that it leads to, as it would once unpacked."""
    unpacked, packed, files = 0, path.stat().st_size, {}
    for item in tar:
        limits.check_unpacked(str(path), packed, unpacked := unpacked + item.size + tarfile.BLOCKSIZE)
    for item in tar:
        with suppress(KeyError, RecursionError):
            if item.isfile() or tar.extractfile(item):
                files[item.name] = partial(tar.extractfile, item)
        skipped["links to no file"] += not item.isdir() and item.name not in files
    return files


def _visible(files: dict[str, Any]) -> dict[str, Opener]:
    def is_hidden(part: str) -> bool:
        return part.startswith(".") or part.lower() in ("__macosx", "thumbs.db", "desktop.ini")

    named = ((name.replace("\\", "/").removeprefix("./"), opener) for name, opener in files.items())
    return {name: opener for name, opener in named if not any(map(is_hidden, name.split("/")))}
