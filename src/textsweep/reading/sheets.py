"""Excel's and LibreOffice's workbooks."""

import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from python_calamine import CalamineWorkbook

from textsweep import limits
from textsweep.errors import InputError, listing, suggestion
from textsweep.reading.cells import plain_cell
from textsweep.reading.columns import Table, Wanted, missing_column, tables_of
from textsweep.reading.header import count_title, find_header, likely_header, wanted_rows
from textsweep.reading.streams import HEAD_LINES, Stream
from textsweep.settings.data import Form


def read_workbook(stream: Stream, form: Form, wanted: Wanted) -> Iterator[Table]:
    with stream.seekable() as file:
        if zipfile.is_zipfile(file):
            limits.check_zip(stream.name, zipfile.ZipFile(file))
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
    if form.sheet and form.sheet not in book.sheet_names:
        raise InputError(
            f"{stream.name}: there is no sheet {form.sheet!r}. {suggestion(form.sheet, book.sheet_names)}"
        )
    sheets, found = {}, []
    for name in [form.sheet] if form.sheet else book.sheet_names:
        rows = _rows(book, name, merges=stream.suffix != ".ods")
        head = list(islice(rows, HEAD_LINES))
        found += likely_header(head, form.columns)
        if head and (header := find_header(stream.name, head, wanted, form.columns)):
            sheets[name] = header, head, rows
    if not sheets:
        raise missing_column(stream.name, wanted, found, headed=True)
    if len(sheets) > 1:
        raise InputError(
            f"{stream.name}: the sheets {listing(sheets)} all have the columns. Set `sheet` (--sheet)."
        )
    [(header, head, rows)] = sheets.values()
    count_title(stream.name, head, header, wanted)
    body = enumerate(chain(head[header.skip :], rows), header.skip + 1)
    padded = (
        (f"{stream.name}, row {number}", row + [""] * (header.width - len(row))) for number, row in body
    )
    return (wanted_rows(table, header) for table in tables_of(padded))


def _rows(book: Any, name: str, merges: bool) -> Iterator[list[str]]:
    """A cell that is merged down over several rows, as labels often are, stands in each of them."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
    if not sheet.start:
        return
    starts, merged_until = dict[int, dict[int, int]](), dict[int, int]()
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else []:
        starts.setdefault(top, {})[left - sheet.start[1]] = bottom
    cells: list[str] = []
    for number, row in enumerate(sheet.iter_rows()):
        cells = [
            cells[at] if merged_until.get(at, -1) >= number else plain_cell(own) for at, own in enumerate(row)
        ]
        merged_until |= starts.get(number, {})
        yield cells
