"""Writes every table: for people, whose spreadsheet must not run a text as a formula, or verbatim for programs."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import IO, TYPE_CHECKING, Any

from textsweep.compute.parallel import batched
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

    def write_columns(self, columns: Mapping[str, Sequence[Any]]) -> None:
        """In CSV and TSV, a column of lists is written as JSON."""
        values = list(columns.values())
        if self._form != "jsonl":
            values = [
                list(map(_as_json, own)) if len(own) and isinstance(own[0], list) else own for own in values
            ]
        self.write_rows(list(columns), zip(*values, strict=True))

    def write_rows(self, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        if self._form == "jsonl":
            self._file.writelines(_as_json(dict(zip(header, row, strict=True))) + "\n" for row in rows)
            return
        rows, self._header_is_due = chain([header] * self._header_is_due, rows), False
        for some in batched((list(map(inert, row)) for row in rows) if self._for_people else rows, 4096):
            # `csv` ends rows in CRLF, which makes it quote a cell that holds either. The file gets LF.
            lines: list[str] = []
            csv.writer(
                SimpleNamespace(write=lines.append), delimiter="," if self._form == "csv" else "\t"
            ).writerows(some)
            self._file.write("\n".join([line[:-2] for line in lines]) + "\n")


@contextmanager
def table_file(path: Path, for_people: bool = True) -> Iterator[TableWriter]:
    with writing(path) as file:
        yield TableWriter(file, path.suffix[1:], for_people)


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with table_file(path) as table:
        table.write_rows(header, rows)


def write_frame(path: Path, frame: "pd.DataFrame") -> None:
    """With numbers rounded to six digits, and an empty cell where one is missing."""
    cells = frame.round(6).astype(object).where(frame.notna(), None)
    write_table(path, list(frame.columns), cells.itertuples(index=False))
