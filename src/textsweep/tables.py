"""Tables that people open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

from textsweep.parallel import batched
from textsweep.storage import writing

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def inert(cell: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running a text as a formula. Numbers stay as they are."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def write_rows(file: IO[str], rows: Iterable[Sequence[Any]], delimiter: str) -> None:
    """`csv` ends rows in CRLF, which makes it quote a cell that holds either. The file gets LF."""
    for some in batched(rows, 4096):
        lines: list[str] = []
        csv.writer(SimpleNamespace(write=lines.append), delimiter=delimiter).writerows(some)
        file.write("\n".join([line[:-2] for line in lines]) + "\n")


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with writing(path) as file:
        cells = (list(map(inert, row)) for row in chain([header], rows))
        write_rows(file, cells, "," if path.suffix == ".csv" else "\t")


def write_records(path: Path, records: Sequence[dict[str, Any]]) -> None:
    write_table(path, list(records[0]), (list(record.values()) for record in records))
