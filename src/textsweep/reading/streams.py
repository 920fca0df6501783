"""A file, packed or not and in any encoding, as chunks of UTF-8 that end where a line ends."""

import bz2
import codecs
import gzip
import io
import lzma
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice
from posixpath import splitext
from typing import IO, Any, NamedTuple

import numpy as np
from w3lib.encoding import read_bom

from textsweep import limits
from textsweep.errors import InputError
from textsweep.reading.cleaning import too_long

Opener = Callable[[], AbstractContextManager[IO[Any]]]  # of bytes

HEAD_LINES = 60  # how far down a header may stand, and how many lines tell a table's shape
BLOCK_BYTES = 1 << 20
_CODECS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


class Chunk(NamedTuple):
    line: int  # the number of its first
    data: bytes

    def line_at(self, position: int) -> int:
        before = np.frombuffer(self.data, np.uint8, position)
        return self.line + int(np.count_nonzero(before == ord("\n" if b"\n" in self.data else "\r")))


def last_line_end(data: bytes, before: int) -> int:
    """Where the last whole line before that position ends. A CR counts only in data that has no LF."""
    return (
        data.rfind(b"\n", 0, before) if b"\n" in data else data.rfind(b"\r", 0, min(before, len(data) - 1))
    ) + 1


def _whole_lines(chunk: Chunk, is_last: bool) -> int:
    return len(chunk.data) if is_last else last_line_end(chunk.data, len(chunk.data))


@dataclass(frozen=True)
class Stream:
    """A file that can be read more than once."""

    name: str  # for messages, and for its ending
    opener: Opener
    encoding: str | None = None

    @cached_property
    def _codec(self) -> Any:
        return _CODECS.get(splitext(self.name.lower())[1])

    @cached_property
    def suffix(self) -> str:
        """The ending that names its format: `.csv` for `A.CSV.gz`."""
        stem, ending = splitext(self.name.lower())
        return splitext(stem)[1] if self._codec else ending

    def blocks(self) -> Iterator[bytes]:
        """Its unpacked bytes. A compressed stream states no size, so it is measured as it unpacks."""
        with self.opener() as packed, self._codec(packed) if self._codec else nullcontext(packed) as unpacked:
            for block in iter(partial(unpacked.read, BLOCK_BYTES), b""):
                limits.check_unpacked(self.name, packed.tell(), unpacked.tell())
                yield block

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        with io.BytesIO(b"".join(self.blocks())) if self._codec else self.opener() as file:
            yield file

    def chunks(self, find_end: Callable[[Chunk, bool], int] = _whole_lines, skip: int = 0) -> Iterator[Chunk]:
        """From line `skip` + 1 on. `find_end` says how much of a chunk is whole rows, given whether it is the last."""
        return cut(self.name, as_utf8(self.name, self.blocks(), self.encoding), find_end, skip)

    def start(self) -> bytes:
        """Its first block, as UTF-8."""
        return next(as_utf8(self.name, self.blocks(), self.encoding), b"")

    def text(self) -> str:
        chunks = self.chunks(lambda chunk, is_last: len(chunk.data) * is_last)
        return "".join(decode(self.name, chunk) for chunk in chunks)

    def lines(self) -> Iterator[str]:
        """With their line ends."""
        for chunk in self.chunks():
            yield from io.StringIO(decode(self.name, chunk), newline="")

    @cached_property
    def head(self) -> list[str]:
        head = list(islice(self.lines(), HEAD_LINES))
        if head and head[0].count("\0") > len(head[0]) // 4:  # UTF-16 without its mark
            raise _undecodable(self.name, 1, self.encoding or "UTF-8")
        return head


def as_utf8(name: str, blocks: Iterable[bytes], encoding: str | None) -> Iterator[bytes]:
    """A byte-order mark decides the encoding, and is dropped. Bytes that claim to be UTF-8 are not checked yet."""
    blocks = iter(blocks)
    first = next(blocks, b"")
    marked, mark = (
        (None, b"") if "32" in (encoding or "") else read_bom(first)
    )  # UTF-32's begins like UTF-16's
    blocks, encoding = chain([first.removeprefix(mark or b"")], blocks), marked or encoding or "utf-8"
    if codecs.lookup(encoding).name == "utf-8":
        yield from blocks
        return
    line = 1
    try:
        for text in codecs.iterdecode(blocks, encoding):
            line += text.count("\n")
            yield text.encode()
    except UnicodeError as error:
        good = getattr(error, "object", b"")[: getattr(error, "start", 0)]
        raise _undecodable(name, line + good.count(b"\n"), encoding) from None


def cut(
    name: str, blocks: Iterable[bytes], find_end: Callable[[Chunk, bool], int] = _whole_lines, skip: int = 0
) -> Iterator[Chunk]:
    """Joins and cuts blocks into chunks of whole rows, leaving out the first `skip` lines."""
    rest = Chunk(1, b"")
    for block in chain(blocks, [None]):
        rest = Chunk(rest.line, rest.data + (block or b""))
        if rest.line <= skip:
            skipped = rest.data[: _whole_lines(rest, block is None)].splitlines(True)[: skip + 1 - rest.line]
            rest = Chunk(rest.line + len(skipped), rest.data[sum(map(len, skipped)) :])
        if rest.line > skip and (end := find_end(rest, block is None)):
            yield Chunk(rest.line, rest.data[:end])
            if block is None:
                return
            rest = Chunk(rest.line_at(end), rest.data[end:])
        if len(rest.data) > limits.RECORD_BYTES:
            raise too_long(f"{name}, line {rest.line}")


def decode(name: str, chunk: Chunk) -> str:
    try:
        return chunk.data.decode()
    except UnicodeDecodeError as error:
        raise _undecodable(name, chunk.line_at(error.start), "UTF-8") from None


def _undecodable(name: str, line: int, encoding: str) -> InputError:
    return InputError(
        f"{name}, line {line}: these bytes are not {encoding}. Set `encoding` (--encoding): "
        "Windows and Excel write cp1252 in the West."
    )
