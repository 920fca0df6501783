"""Writes every table: for people, whose spreadsheet must not run a text as a formula, or verbatim for programs."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import batched
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from textsweep.files.atomic import writing

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def inert(cell: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running a text as a formula. Numbers stay as they are."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


class TableWriter:
    """Writes the header with the first rows, so that input that cannot be read leaves no output."""

    def __init__(self, file: IO[str], form: str, for_people: bool, headed: bool = True) -> None:
        """`form` is csv, tsv or jsonl."""
        self._file, self._form, self._for_people, self._header_is_due = file, form, for_people, headed
        self._delimiter = "," if form == "csv" else "\t"

    def write_columns(self, columns: Mapping[str, Sequence[Any]]) -> None:
        """In CSV and TSV, a column of lists is written as JSON."""
        self._write(list(columns), list(columns.values()))

    def write_rows(self, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        self._write(header, [[] for _ in header])
        for some in batched(rows, 4096):
            self._write(header, list(zip(*some, strict=True)))

    def _write(self, header: Sequence[str], columns: Sequence[Sequence[Any]]) -> None:
        if self._form == "jsonl":
            rows = zip(*columns, strict=True)
            self._file.writelines(_as_json(dict(zip(header, row, strict=True))) + "\n" for row in rows)
            return
        if self._header_is_due:
            self._header_is_due = False
            self._write(header, [[name] for name in header])
        if len(columns[0]):
            lines = map(self._delimiter.join, zip(*map(self._cells, columns), strict=True))
            self._file.write("\n".join(lines) + "\n")

    def _cells(self, values: Sequence[Any]) -> Sequence[str]:
        """Quoted as `csv` would, which takes several times as long as predicting the rows does."""
        if isinstance(values[0], list):
            values = list(map(_as_json, values))
        kinds, marks = set(map(type, values)), (self._delimiter, '"', "\n", "\r")
        if kinds <= {int, float}:
            return list(map(repr, values))
        cells = values
        if self._for_people:
            cells = [cell if type(cell) is str and cell[:1].isalnum() else inert(cell) for cell in values]
        if kinds != {str}:
            cells = ["" if cell is None else str(cell) for cell in cells]
        whole = "".join(cells)
        found = [mark for mark in marks if mark in whole]
        return (
            [_quoted(cell) if any(map(cell.__contains__, found)) else cell for cell in cells]
            if found
            else cells
        )


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


@contextmanager
def table_file(path: Path, for_people: bool = True) -> Iterator[TableWriter]:
    with writing(path) as file:
        yield TableWriter(file, path.suffix[1:], for_people)


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with table_file(path) as table:
        table.write_rows(header, rows)


def write_frame(path: Path, frame: pd.DataFrame) -> None:
    """With numbers rounded to six digits, and an empty cell where one is missing."""
    cells = frame.round(6).astype(object).where(frame.notna(), None)
    write_table(path, list(frame.columns), cells.itertuples(index=False))
