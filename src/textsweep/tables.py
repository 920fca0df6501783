"""Tables that people open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, Any

from textsweep.storage import writing

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def inert(cell: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running a text as a formula. Numbers stay as they are."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


class _UnixLines:
    """Lets `csv` end rows in CRLF, which makes it quote a cell that holds either, yet writes LF."""

    def __init__(self, file: IO[str]) -> None:
        self.file = file

    def write(self, line: str) -> None:
        self.file.write(line[:-2] + "\n")


def write_rows(file: IO[str], rows: Iterable[Sequence[Any]], delimiter: str) -> None:
    csv.writer(_UnixLines(file), delimiter=delimiter).writerows(rows)


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with writing(path) as file:
        cells = (list(map(inert, row)) for row in chain([header], rows))
        write_rows(file, cells, "," if path.suffix == ".csv" else "\t")


def write_records(path: Path, records: Sequence[dict[str, Any]]) -> None:
    write_table(path, list(records[0]), (list(record.values()) for record in records))
