"""Parquet and spreadsheets, and how a cell with a type becomes the string that people see."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from textsweep.corpus.containers import Stream, check_zip
from textsweep.corpus.header import (
    HEAD_ROWS,
    Record,
    Wanted,
    find_columns,
    find_header,
    likely_header,
    missing_column,
    place,
    records,
)
from textsweep.errors import InputError, listing, suggestion
from textsweep.settings.data import Source

_SURROGATE = re.compile("[\ud800-\udfff]")


def several_labels(where: str, column: str, labels: list[Any]) -> InputError:
    return InputError(
        f"{where}: the row has several labels in {column!r} ({listing(labels, 5)}). "
        "textsweep learns one label per row: keep one, or make a data set for each label."
    )


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime.date):
        return value.isoformat()
    return value.decode() if isinstance(value, bytes) else str(value)


def as_strings(file: str, at: str | int, values: list[Any], wanted: Wanted) -> list[str]:
    for index, value in enumerate(values):
        if isinstance(value, list | dict):
            where, column = place(file, at), wanted.names[index]
            if isinstance(value, dict) or any(isinstance(item, list | dict) for item in value):
                raise InputError(f"{where}: {column!r} holds nested data. Name a column of plain values.")
            if index >= wanted.texts and len(value) > 1:
                raise several_labels(where, column, value)
            values[index] = " ".join(map(_cell, value))
    return [_cell(value) for value in values]


def _seekable(file: IO[bytes]) -> IO[bytes]:
    return file if file.seekable() else io.BytesIO(file.read())


def read_parquet(stream: Stream, source: Source, wanted: Wanted) -> Iterator[Record]:
    from pyarrow.parquet import ParquetFile

    with stream.open() as raw, ParquetFile(_seekable(raw), buffer_size=1 << 20) as file:
        names = file.schema_arrow.names
        if (places := find_columns(stream.name, names, wanted)) is None:
            raise missing_column(stream.name, wanted, names)
        chosen = [names[at] for at in places]
        batches = file.iter_batches(2048, columns=list(dict.fromkeys(chosen)), use_threads=False)
        rows = (
            row
            for batch in batches
            for row in zip(*(batch[name].to_pylist() for name in chosen), strict=True)
        )
        for number, row in enumerate(rows, 1):
            yield f"row {number}", as_strings(stream.name, f"row {number}", list(row), wanted)


def _sheet_rows(book: Any, name: str, merges: bool) -> Iterator[tuple[int, list[str]]]:
    """A cell that is merged down over several rows, as labels often are, stands in each of them."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
    if not sheet.start:
        return
    ranges = sheet.merged_cell_ranges if merges else []
    starts, merged_until = dict[int, dict[int, int]](), dict[int, int]()
    for (top, left), (bottom, _) in ranges:
        starts.setdefault(top, {})[left - sheet.start[1]] = bottom
    above: list[str] = []
    for number, row in enumerate(sheet.iter_rows()):
        above = [
            above[at] if merged_until.get(at, -1) >= number else _cell(cell) for at, cell in enumerate(row)
        ]
        merged_until |= starts.get(number, {})
        yield number + 1, list(above)


def read_spreadsheet(stream: Stream, source: Source, wanted: Wanted) -> Iterator[Record]:
    from python_calamine import CalamineWorkbook

    with stream.open() as raw:
        file = _seekable(raw)
        if zipfile.is_zipfile(file):
            check_zip(stream.name, zipfile.ZipFile(file))
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
    if source.sheet and source.sheet not in book.sheet_names:
        raise InputError(
            f"{stream.name}: there is no sheet {source.sheet!r}. {suggestion(source.sheet, book.sheet_names)}"
        )
    tables, seen = {}, []
    for name in [source.sheet] if source.sheet else book.sheet_names:
        rows = _sheet_rows(book, name, merges=stream.suffix != ".ods")
        head = list(islice(rows, HEAD_ROWS))
        cells = [row for _, row in head]
        seen += likely_header(cells, source.columns)
        if head and (header := find_header(stream.name, cells, wanted, source.columns)):
            tables[name] = records(stream.name, chain(head[header.skip :], rows), header, None)
    if not tables:
        raise missing_column(stream.name, wanted, seen)
    if len(tables) > 1:
        raise InputError(
            f"{stream.name}: the sheets {listing(tables)} all have the columns. Set `sheet` (--sheet)."
        )
    return ((f"row {number}", cells) for number, cells in next(iter(tables.values())))
