"""Opens files, folders, archives and compressed streams. Nothing is unpacked to disk."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from textsweep import limits
from textsweep.corpus.checksum import files_in
from textsweep.errors import InputError

Opener = Callable[[], AbstractContextManager[IO[Any]]]  # of bytes

_TAR = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
_CODECS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


@dataclass(frozen=True)
class Stream:
    """A file that can be read more than once."""

    name: str  # for messages
    suffix: str
    open: Opener

    def lines(self, encoding: str | None) -> Iterator[str]:
        """With their line ends, and without a byte-order mark."""
        try:
            with self.open() as raw, io.TextIOWrapper(raw, encoding or "utf-8", newline="") as text:
                line = text.readline(limits.RECORD_CHARS).removeprefix("\ufeff")
                while line:
                    if len(line) >= limits.RECORD_CHARS - 1:
                        raise too_long(self.name)
                    yield line
                    line = text.readline(limits.RECORD_CHARS)
        except UnicodeError:
            raise self.undecodable(encoding) from None

    def undecodable(self, encoding: str | None) -> InputError:
        with self.open() as raw, io.TextIOWrapper(raw, encoding or "utf-8", "replace") as text:
            try:
                line = next((number for number, line in enumerate(text, 1) if "\ufffd" in line), 1)
            except UnicodeError:  # UTF-16 without its mark
                line = 1
        return InputError(
            f"{self.name}, line {line}: these bytes are not {encoding or 'UTF-8'}. Set `encoding` (--encoding): "
            "Windows and Excel write cp1252 in the West, and utf-16 for 'Unicode text'."
        )


def too_long(where: str) -> InputError:
    return InputError(
        f"{where}: a text is longer than the limit of {limits.TEXT_CHARS:,} characters. "
        "Shorten it, or look for a quote that is never closed."
    )


def check_unpacked(name: str, packed: int, unpacked: int) -> None:
    if unpacked > min(
        limits.UNPACKED_BYTES, max(limits.UNPACKED_GRACE_BYTES, limits.UNPACKED_RATIO * packed)
    ):
        raise InputError(
            f"{name}: it unpacks to more than the limit of {limits.UNPACKED_RATIO} times its size or "
            f"{limits.UNPACKED_BYTES // 10**9} GB. If you trust it, unpack it yourself and name the plain file."
        )


class _Metered(io.RawIOBase):
    """A compressed stream states no size, so it is measured as it unpacks."""

    def __init__(self, name: str, packed: IO[bytes], unpacked: IO[bytes]) -> None:
        self.title, self.packed, self.unpacked = name, packed, unpacked

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.unpacked.read(len(buffer))
        buffer[: len(data)] = data
        check_unpacked(self.title, self.packed.tell(), self.unpacked.tell())
        return len(data)


def stream(name: str, opener: Opener) -> Stream:
    path = PurePosixPath(name.lower())
    if path.suffix not in _CODECS:
        return Stream(name, path.suffix, opener)

    @contextmanager
    def unpacking() -> Iterator[IO[bytes]]:
        with opener() as packed, _CODECS[path.suffix](packed) as unpacked:
            yield io.BufferedReader(_Metered(name, packed, unpacked), 1 << 18)

    return Stream(name, PurePosixPath(path.stem).suffix, unpacking)


def is_container(path: Path) -> bool:
    return path.is_dir() or path.name.lower().endswith((".zip", *_TAR))


@contextmanager
def members(path: Path) -> Iterator[dict[str, Opener]]:
    """The regular files of a folder or an archive, in the order that is quickest to read, less hidden ones."""
    found: dict[str, Opener]
    if path.is_dir():
        yield _visible({name: partial(open, f"{path}/{name}", "rb") for name in files_in(path)})
    elif path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            check_zip(str(path), archive)
            found = {
                item.filename: partial(archive.open, item) for item in archive.infolist() if not item.is_dir()
            }
            yield _visible(found)
    else:
        with tarfile.open(path) as tar:
            found, unpacked, packed = {}, 0, path.stat().st_size
            for item in tar:
                check_unpacked(str(path), packed, unpacked := unpacked + item.size + tarfile.BLOCKSIZE)
                if item.isfile():
                    found[item.name] = partial(tar.extractfile, item)  # type: ignore[assignment]
            yield _visible(found)


def check_zip(name: str, archive: zipfile.ZipFile) -> None:
    items = archive.infolist()
    check_unpacked(name, sum(item.compress_size for item in items), sum(item.file_size for item in items))


def _visible(found: dict[str, Opener]) -> dict[str, Opener]:
    def hidden(part: str) -> bool:
        return part.startswith(".") or part.lower() in ("__macosx", "thumbs.db", "desktop.ini")

    named = ((name.replace("\\", "/").removeprefix("./"), opener) for name, opener in found.items())
    return {name: opener for name, opener in named if not any(map(hidden, name.split("/")))}
