"""Finds the header of a delimited file or a sheet, and drops the lines under it that are no rows."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textsweep.compute.sparse import Array
from textsweep.errors import InputError
from textsweep.reading.cleaning import column_key
from textsweep.reading.columns import Table, Wanted, find_columns, pick

_MOST_TITLE_ROWS = 10  # of those that are as full as the table's own
_TOTAL = re.compile(
    r"(?i)\W*(grand |sub-?)?(totals?|totale|totaal|sum|summe|gesamt|合计|合計)\b[\W\d]*(rows)?"
)
_FIGURE = re.compile(r"[\W\d]*")


@dataclass(frozen=True)
class Header:
    cells: list[str]
    places: list[list[int]]  # of the wanted columns
    skip: int  # lines up to and including the header
    width: int  # up to the last column in use
    ends_in_text: bool
    label: int | None  # the place of the label


def find_header(file: str, head: list[list[str]], wanted: Wanted, columns: list[str] | None) -> Header | None:
    for skip, cells in [(0, columns)] if columns else enumerate(head, 1):
        if (places := find_columns(file, cells, wanted)) is None:
            continue
        width, body = max(at + 1 for at, cell in enumerate(cells) if cell.strip()), head[skip:]
        # An unnamed column that most rows fill is a column of its own, not text that spilled over.
        while width < len(cells) and 2 * sum(any(row[width:]) for row in body) > len(body):
            width += 1
        label = places[len(wanted.texts)][0] if wanted.labels else None
        return Header(cells, places, skip, width, [width - 1] in places[: len(wanted.texts)], label)
    return None


def likely_header(head: list[list[str]], columns: list[str] | None) -> list[str]:
    """For a message: the first of the fullest rows."""
    return columns or max(head[:10], key=lambda row: sum(map(bool, row)), default=[])


def count_title(file: str, head: list[list[str]], header: Header, wanted: Wanted) -> None:
    """Counts the lines above the header as skipped, unless they look like rows."""
    title = [row for row in head[: max(header.skip - 1, 0)] if "".join(row).strip()]
    full = [
        row for row in title if len(row) >= header.width and all(row[own[0]] for own in header.places if own)
    ]
    at = header.label
    labels = Counter(row[at] for row in head if at is not None and len(row) > at)
    if len(full) > _MOST_TITLE_ROWS or (at is not None and any(labels[row[at]] > 1 for row in full)):
        raise InputError(
            f"{file}, line {header.skip}: the header stands below lines that look like rows. "
            "Move it to the top, or list the columns in `columns` (--columns)."
        )
    wanted.skipped["lines above the header"] += len(title)


def wanted_rows(table: Table, header: Header) -> Table:
    """From all columns to the wanted ones, without empty rows and repeated headers, and with no label on totals."""
    table = Table(table.columns[: header.width], table.place)
    if header.width > 1:
        table = table.filter(~_is_blank_or_header(table, header))
    if header.label is not None and len(table) > 1 and _ends_in_totals(table, header.label):
        for at in {at for own in header.places for at in own}:
            table.columns[at] = pa.concat_arrays([table.columns[at][:-1], pa.array([""])])
    return pick(table, header.places)


def _is_blank_or_header(table: Table, header: Header) -> Array:
    """Files that were joined repeat their header, as does a file with both a header and `columns`."""
    names = [column_key(cell) for cell in header.cells[: header.width]]
    letters = ["", *(re.sub(r"[^a-z0-9]", "", cell.lower()) for cell in header.cells)]
    text = table.columns[header.places[0][0]]
    found = pc.binary_length(text).to_numpy() <= max(len(cell.encode()) for cell in header.cells) + 10
    for column in table.columns:  # a rough sieve on whole columns leaves few rows to look at one by one
        cells = pc.replace_substring_regex(pc.ascii_lower(column.filter(found)), "[^a-z0-9]", "")
        found[found] = pc.is_in(cells, pa.array(letters)).to_numpy(zero_copy_only=False)
    for row in np.flatnonzero(found).tolist():
        own = [column_key(column[row].as_py().strip('\ufeff"')) for column in table.columns]
        if own != names and sorted(own) == sorted(names):
            raise InputError(
                f"{table.place(row)}: a second header has the columns in another order. Split the file."
            )
        found[row] = own == names or not "".join(column[row].as_py() for column in table.columns).strip()
    return found


def _ends_in_totals(table: Table, label: int) -> bool:
    """Whether the last row has a word such as "Total", otherwise only figures, and no label of another row."""
    cells = [column[-1].as_py().strip() for column in table.columns]
    words = [cell for cell in cells if not _FIGURE.fullmatch(cell)]
    is_lone = pc.sum(pc.equal(table.columns[label], table.columns[label][-1])).as_py() == 1
    return bool(words) and all(map(_TOTAL.fullmatch, words)) and is_lone
