"""Rows to be labelled, from a file that may or may not look like the training file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from textsweep.errors import InputError
from textsweep.files.atomic import writing
from textsweep.reading.cleaning import column_key
from textsweep.reading.columns import MissingColumnError, Table, Wanted, tables_of
from textsweep.reading.formats import READERS
from textsweep.reading.new_rows import NewRows
from textsweep.reading.rows import clean_column, joined_texts
from textsweep.reading.sources import open_source, read_source
from textsweep.reading.streams import Stream
from textsweep.settings.data import Reading, Source


def unlabelled_batches(
    source: Source, reading: Reading, id_column: str | None
) -> Iterator[tuple[list[str], list[str]]]:
    """The ids, if a column is named, and the texts of all rows. `reading` says how the training file was read."""
    wanted = Wanted(reading.text, others=[id_column] if id_column else [])
    for table in _tables(source, reading, wanted):
        ids = clean_column(table.columns[-1]).to_pylist() if id_column else []
        yield ids, joined_texts(table, len(reading.text)).to_pylist()


def write_unlabelled(source: Source, reading: Reading, id_column: str | None, path: Path) -> None:
    rows = 0
    with writing(path) as file:
        for ids, texts in unlabelled_batches(source, reading, id_column):
            file.write(NewRows(source.name, list(range(rows + 1, rows + 1 + len(texts))), ids, texts).line())
            rows += len(texts)
        if not rows:
            raise InputError(f"{source.name}: the file has no rows to label. Name another under `predict`.")


def _tables(source: Source, reading: Reading, wanted: Wanted) -> Iterator[Table]:
    """A file without the header is tried with the training file's columns, with and without its label, and a plain
    text file then as a text per line."""
    with open_source(source, wanted) as (name, files):
        stream = (
            Stream("/".join([name, *filter(None, files)]), next(iter(files.values())), source.encoding)
            if files
            else None
        )
        plain = stream if stream and len(files) == 1 and stream.suffix not in READERS else None
        faults = []
        for columns in _likely_columns(source, reading, plain):
            try:
                tables = read_source(replace(source, columns=columns), wanted)
                first = list(islice(tables, 1))
            except MissingColumnError as fault:
                faults.append(fault)
            else:
                yield from chain(first, tables)
                return
        if plain is None or wanted.others:
            raise faults[0]
        if _has_columns(plain.head):
            raise MissingColumnError(
                f"{faults[0]} If each line is one text, pipe the file to `textsweep predict`."
            )
        blanks = [""] * (len(reading.text) - 1)
        yield from tables_of(
            (f"{plain.name}, line {at}", [line, *blanks]) for at, line in enumerate(plain.lines(), 1)
        )


def _likely_columns(source: Source, reading: Reading, plain: Stream | None) -> Iterator[list[str] | None]:
    yield source.columns
    # Commas in a plain text file are no sign of columns. A tab on most lines is.
    is_prose = plain and 2 * sum((source.delimiter or "\t") in line for line in plain.head) <= len(plain.head)
    if reading.columns and not source.columns and not is_prose:
        yield reading.columns
        yield [name for name in reading.columns if column_key(name) not in map(column_key, reading.labels)]


def _has_columns(head: list[str]) -> bool:
    """In prose, a space follows a comma."""
    lines = [line for line in head if line.strip()]
    marks = r"\t", r",\S", r";\S", r"\|"
    return len(lines) > 1 and any(all(re.search(mark, line) for line in lines) for mark in marks)
