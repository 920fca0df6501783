"""Finds the wanted columns of a table, and reads the rows under its header."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from textsweep.errors import InputError, listing

HEAD_ROWS = 60  # how far down a header may stand, and how many rows tell a table's shape

Record = tuple[str | int, list[str]]  # where it stands, and its cells


@dataclass(frozen=True)
class Wanted:
    """The columns to read. The first `texts` of them hold text."""

    names: list[str]
    texts: int
    labelled: bool = False  # whether the label follows the texts


class MissingColumnError(InputError):
    """The file can be read, but not as a table of the wanted columns."""


def missing_column(file: str, wanted: Wanted, found: Sequence[str]) -> MissingColumnError:
    if not any(found):
        return MissingColumnError(f"{file}: the file is empty. Name one that has rows.")
    missing = [name for name in wanted.names if column_key(name) not in map(column_key, found)]
    return MissingColumnError(
        f"{file}: there is no column {listing(missing or wanted.names)}. Found: {listing(filter(None, found))}. "
        "Name one of these, in config.yaml or with --text and the like. "
        "If the file has no header, list its columns in `columns` (--columns)."
    )


def place(file: str, at: str | int) -> str:
    return f"{file}, line {at}" if isinstance(at, int) else f"{file}, {at}"


def column_key(name: str) -> str:
    return re.sub(r"[\s_\ufeff-]+", " ", unicodedata.normalize("NFKC", name).casefold()).strip()


def find_columns(file: str, header: Sequence[str], wanted: Wanted) -> list[int] | None:
    keys, places = [column_key(cell[:200]) for cell in header], []
    for name in wanted.names:
        alike = [at for at, key in enumerate(keys) if key == column_key(name)]
        places.append([at for at in alike if header[at].strip() == name] or alike)
    if not all(places):
        return None
    for name, found in zip(wanted.names, places, strict=True):
        if len(found) > 1:
            raise InputError(f"{file}: {len(found)} columns are called {name!r}. Rename all but one.")
    if wanted.labelled and places[wanted.texts] in places[: wanted.texts]:
        name = wanted.names[wanted.texts]
        raise InputError(f"{file}: {name!r} is both text and label, which gives the answer away. Remove one.")
    return [found[0] for found in places]


@dataclass(frozen=True)
class Header:
    cells: list[str]
    places: list[int]  # of the wanted columns
    skip: int  # rows up to and including the header
    width: int  # up to the last column in use
    ends_in_text: bool


def find_header(file: str, head: list[list[str]], wanted: Wanted, columns: list[str] | None) -> Header | None:
    candidates = [(0, columns)] if columns else enumerate(head, 1)
    for skip, cells in candidates:
        if (places := find_columns(file, cells, wanted)) is not None:
            width = max(at + 1 for at, cell in enumerate(cells) if cell.strip())
            body = head[skip:]
            # An unnamed column that most rows fill is a column of its own, not text that spilled over.
            while width < len(cells) and 2 * sum(any(row[width:]) for row in body) > len(body):
                width += 1
            return Header(cells, places, skip, width, width - 1 in places[: wanted.texts])
    return None


def likely_header(head: list[list[str]], columns: list[str] | None) -> list[str]:
    """For a message: the first of the fullest rows."""
    return columns or max(head[:10], key=lambda row: sum(map(bool, row)), default=[])


def records(
    file: str, rows: Iterable[tuple[int, list[str]]], header: Header, glue: str | None
) -> Iterator[Record]:
    """`glue` is the delimiter, where an unquoted one can have pushed a row's cells to the right."""
    width, places, names = header.width, header.places, [column_key(cell) for cell in header.cells]
    first, last_seen = header.cells[places[0]], set[str]()
    for line, cells in rows:
        if len(cells) < width:
            if width > 1 and not "".join(cells).strip():
                continue
            cells += [""] * (width - len(cells))
        elif glue and len(cells) > width and any(map(str.strip, cells[width:])):
            while not cells[-1]:
                cells.pop()
            if header.ends_in_text:
                cells[width - 1] = glue.join(cells[width - 1 :])
            elif len(cells) > len(names) or (cells[-1] in last_seen and cells[width - 1] not in last_seen):
                raise InputError(
                    f"{file}, line {line}: the row has {len(cells)} cells for {width} columns. "
                    f"Put double quotes round a text that holds {glue!r}, or name every column."
                )
        if len(names) > width and len(last_seen) < 10_000:
            last_seen.add(cells[width - 1])
        # Files that were joined repeat their header, as does a file with both a header and `columns`.
        if width > 1 and first.lower() == cells[places[0]].lower() and list(map(column_key, cells)) == names:
            continue
        yield line, [cells[at] for at in places]
