"""Formats that have no table: fastText's lines, a file per text, and a file per column."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from textsweep.errors import InputError
from textsweep.reading.columns import Table, Wanted, pick, require_columns, tables_of
from textsweep.reading.streams import Stream
from textsweep.settings.data import PARTS, Form, Part

FASTTEXT_LABEL = re.compile(r"(?<![^\s,])__label__((?:(?!,__label__)\S)*),?")


def read_fasttext(stream: Stream, form: Form, wanted: Wanted) -> Iterator[Table]:
    def cells(line: str) -> list[str]:
        pieces = FASTTEXT_LABEL.split(line)
        return ["".join(pieces[::2]), json.dumps(pieces[1::2]) if len(pieces) > 3 else "".join(pieces[1::2])]

    places = require_columns(stream.name, ["text", "label"], wanted)
    lines = ((number, line) for number, line in enumerate(stream.lines(), 1) if line.strip())
    return (
        pick(table, places)
        for table in tables_of((f"{stream.name}, line {at}", cells(line)) for at, line in lines)
    )


def read_texts(
    source: str, files: Iterable[tuple[Stream, str, str]], part: Part | None, wanted: Wanted
) -> Iterator[Table]:
    """Each file, given with its label and its name inside the source, is one text."""
    places = require_columns(source, ["text", "label", "id", "split"], wanted)
    split = "" if part is None else PARTS[part]
    rows = ((stream.name, [stream.text(), label, name, split]) for stream, label, name in files)
    return (pick(table, places) for table in tables_of(rows, part))


def read_in_parallel(streams: list[Stream], places: list[list[int]], part: Part | None) -> Iterator[Table]:
    """Each file is a column, with a line per row."""

    def rows() -> Iterator[tuple[str, list[str]]]:
        for number, lines in enumerate(zip_longest(*(stream.lines() for stream in streams)), 1):
            if None in lines and "".join(filter(None, lines)).strip():
                short, long = (
                    streams[[line is None for line in lines].index(ended)] for ended in (True, False)
                )
                raise InputError(
                    f"{short.name} ends before line {number} of {long.name}. Give each a line per row."
                )
            if None not in lines:
                yield f"{streams[0].name}, line {number}", list(lines)

    return (pick(table, places) for table in tables_of(rows(), part))
