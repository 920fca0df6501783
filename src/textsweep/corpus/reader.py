"""The one reader: any source to the cells of its wanted columns, a row at a time."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import PurePosixPath

from textsweep.corpus import folders
from textsweep.corpus.containers import Opener, Stream, is_container, members, stream
from textsweep.corpus.delimited import SUFFIXES, read_delimited
from textsweep.corpus.header import Record, Wanted, find_columns, missing_column, place
from textsweep.corpus.objects import read_json
from textsweep.corpus.typed import read_parquet, read_spreadsheet, several_labels
from textsweep.errors import InputError, listing
from textsweep.settings.data import Source

Format = Callable[[Stream, Source, Wanted], Iterator[Record]]

_FORMATS: dict[str, Format] = {
    **dict.fromkeys(SUFFIXES, read_delimited),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), read_json),
    **dict.fromkeys((".parquet", ".pq"), read_parquet),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), read_spreadsheet),
}
_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S*)")
_NOTES = re.compile(r"(?i)(readme|licen[cs]e|copying|notice)")


@dataclass(frozen=True)
class Opened:
    """A source is one file, or the many files of a folder per class."""

    name: str
    source: Source
    file: Stream | None
    files: dict[str, Opener]

    def read(self, wanted: Wanted) -> Iterator[Record]:
        with _blaming(self.name):
            if self.file is None:
                yield from folders.read_folders(self.name, self.files, self.source, wanted)
            else:
                yield from _read_file(self.file, self.source, wanted)


@contextmanager
def opened(source: Source) -> Iterator[Opened]:
    path = source.location()
    if not (path.is_file() or path.is_dir()):
        problem = "is no regular file. Save it first" if path.exists() else "does not exist. Check the path"
        raise InputError(f"{source.path} {problem}.")
    if not is_container(path):
        if source.member:
            raise InputError(
                f"{source.path} is no archive, so it has no member {source.member!r}. Remove `member`."
            )
        yield Opened(source.path, source, stream(source.path, partial(path.open, "rb")), {})
        return
    with ExitStack() as stack:
        with _blaming(source.path):
            files = stack.enter_context(members(path))
        yield _choose(source, files)


def _choose(source: Source, files: dict[str, Opener]) -> Opened:
    member = (source.member or "").strip("/")
    if member:
        named = [name for name in files if name == member] or [
            name for name in files if name.endswith(f"/{member}")
        ]
        inside = {name: opener for name, opener in files.items() if f"/{member}/" in f"/{name}"}
    else:
        named = [name for name in files if not _NOTES.match(PurePosixPath(name).name)]
        inside = files
    if len(named) == 1:
        file = stream(f"{source.path}/{named[0]}", files[named[0]])
        return Opened(file.name, source, file, {})
    texts = folders.layout(list(inside))
    if not texts or any(
        not label and PurePosixPath(name).suffix.lower() in _FORMATS for name, (label, _) in texts.items()
    ):
        problem = f"it has no one member {member!r}" if member else "it is not clear which file to read"
        raise InputError(f"{source.path}: {problem}. Set `member` (--member) to one of {listing(files)}.")
    return Opened(source.path, source, None, inside)


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    """Each archive, compression and table library has errors of its own for a damaged file."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0] or type(error).__name__
        raise InputError(
            f"{name}: it cannot be read ({cause}). Check that it is whole, and that its ending names its format."
        ) from error


def is_plain_text(file: Stream) -> bool:
    return file.suffix not in _FORMATS


def _read_file(file: Stream, source: Source, wanted: Wanted) -> Iterator[Record]:
    if not is_plain_text(file):
        return _FORMATS[file.suffix](file, source, wanted)
    first = next((line for line in islice(file.lines(source.encoding), 100) if line.strip()), "")
    if _FASTTEXT_LABEL.search(first) and not source.columns:
        return _read_fasttext(file, source, wanted)
    is_json = re.match(r'\s*(\[\s*)?\{\s*"', first) and not source.columns
    return (read_json if is_json else read_delimited)(file, source, wanted)


def _read_fasttext(file: Stream, source: Source, wanted: Wanted) -> Iterator[Record]:
    if (places := find_columns(file.name, ["text", "label"], wanted)) is None:
        raise missing_column(file.name, wanted, ["text", "label"])
    for number, line in enumerate(file.lines(source.encoding), 1):
        pieces = _FASTTEXT_LABEL.split(line)
        labels = list(dict.fromkeys(pieces[1::2]))
        if len(labels) > 1 and 1 in places:
            raise several_labels(place(file.name, number), "__label__", labels)
        if line.strip():
            cells = "".join(pieces[::2]), "".join(labels)
            yield number, [cells[at] for at in places]
