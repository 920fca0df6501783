"""Rows to be labelled, from a file that may or may not look like the training file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from textsweep.corpus.header import HEAD_ROWS, MissingColumnError, Record, Wanted, column_key
from textsweep.corpus.reader import Opened, is_plain_text, opened
from textsweep.corpus.rows import joined_text
from textsweep.settings.data import Source


def unlabelled_rows(
    source: Source, text: list[str], id_column: str | None, reading: dict[str, Any]
) -> Iterator[tuple[str, str]]:
    """An id and a text for every row. `reading` says how the training file was read.

    A file without the header is tried with that file's columns, with and without its label,
    and a plain text file then as a text per line.
    """
    wanted = Wanted([*text, *filter(None, [id_column])], len(text))
    with opened(source) as table:
        tries = [table]
        if (usual := reading["columns"]) and not source.columns and not _is_prose(table):
            unlabelled = [name for name in usual if column_key(name) != column_key(reading["label"])]
            tries += [
                replace(table, source=replace(source, columns=columns)) for columns in (usual, unlabelled)
            ]
        for record in _first_that_fits(tries, wanted):
            yield record[1][-1].strip() if id_column else "", joined_text(table.name, record, len(text))


def _is_prose(table: Opened) -> bool:
    """Commas in a plain text file are no sign of columns. A tab on most lines is."""
    if table.file is None or not is_plain_text(table.file):
        return False
    head = list(islice(table.file.lines(table.source.encoding), HEAD_ROWS))
    return 2 * sum((table.source.delimiter or "\t") in line for line in head) <= len(head)


def _first_that_fits(tries: list[Opened], wanted: Wanted) -> Iterator[Record]:
    faults = []
    for table in tries:
        try:
            rows = table.read(wanted)
            return chain(list(islice(rows, 1)), rows)
        except MissingColumnError as fault:
            faults.append(fault)
    table = tries[0]
    if table.file is None or not is_plain_text(table.file) or len(wanted.names) > wanted.texts:
        raise faults[0]
    if _has_columns(list(islice(table.file.lines(table.source.encoding), HEAD_ROWS))):
        raise MissingColumnError(
            f"{faults[0]} If each line is one text, pipe the file to `textsweep predict`."
        )
    return ((number, [line]) for number, line in enumerate(table.file.lines(table.source.encoding), 1))


def _has_columns(head: list[str]) -> bool:
    """In prose, a space follows a comma."""
    lines = [line for line in head if line.strip()]
    return len(lines) > 1 and any(
        all(re.search(mark, line) for line in lines) for mark in (r"\t", r",\S", r";\S", r"\|")
    )
