"""JSON Lines, and arrays of objects. pyarrow parses the chunks whose fields keep their type, and `json` the rest."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import pyarrow as pa
import pyarrow.json

from textsweep import limits
from textsweep.compute.parallel import map_ordered
from textsweep.errors import InputError
from textsweep.reading.cells import cell, cells
from textsweep.reading.cleaning import too_long
from textsweep.reading.columns import Table, Wanted, pick, require_columns, tables_of
from textsweep.reading.json_shapes import Row, field_names, field_value, flattened, rows_inside
from textsweep.reading.streams import Chunk, Stream, decode
from textsweep.settings.data import Form

_HEAD_ROWS = 1000
_BETWEEN_OBJECTS = re.compile(r"(?:[\s,\]\ufeff]|\[(?!\[))*+")
_DECODER = json.JSONDecoder(
    strict=False, parse_int=lambda digits: int(digits) if len(digits) < 19 else digits
)
_ARROW_TYPES = {
    str: pa.string(),
    int: pa.int64(),
    float: pa.float64(),
    bool: pa.bool_(),
    type(None): pa.string(),
}


def read_json(stream: Stream, form: Form, wanted: Wanted) -> Iterator[Table]:
    objects = _objects(stream, stream.chunks(_whole_characters))
    head = list(islice(objects, _HEAD_ROWS))
    if len(head) == 1 and (inside := rows_inside(stream.name, head[0][1], wanted)):
        for part, rows in inside:
            numbered = [(f"{stream.name}, row {number}", row) for number, row in enumerate(rows, 1)]
            yield from tables_of(
                _wanted_cells(numbered, _find_fields(stream.name, rows, wanted), wanted), part
            )
        return
    fields = _find_fields(stream.name, [row for _, row in head], wanted)
    schema = _flat_schema([row for _, row in head], fields)
    if schema and len(head) == _HEAD_ROWS and _is_a_row_per_line(stream):
        for tables in map_ordered(
            lambda chunk: _parse_lines(stream, chunk, schema, fields, wanted), stream.chunks()
        ):
            yield from tables
    else:
        yield from tables_of(_wanted_cells(chain(head, objects), fields, wanted))


def _find_fields(file: str, rows: list[Row], wanted: Wanted) -> list[str | None]:
    """The dotted path of each wanted field."""
    names = field_names(map(flattened, rows[:_HEAD_ROWS]), wanted.names)
    return [
        list(names.values())[own[0]] if own else None for own in require_columns(file, list(names), wanted)
    ]


def _wanted_cells(
    rows: Iterable[tuple[str, Row]], fields: list[str | None], wanted: Wanted
) -> Iterator[tuple[str, list[str]]]:
    texts = len(wanted.texts)
    for place, row in rows:
        row = flattened(row)
        yield (
            place,
            [
                cell(field_value(row, own), at < texts, own, place) if own else ""
                for at, own in enumerate(fields)
            ],
        )


def _is_a_row_per_line(stream: Stream) -> bool:
    return bool(re.match(rb"\s*\{[^\n]*\}\s*\n\{", stream.start()))


def _flat_schema(head: list[Row], fields: list[str | None]) -> pa.Schema | None:
    """The types of the fields, if all stand at the top of a row and hold plain values."""
    values = {
        own: next((row[own] for row in head if row.get(own) is not None), None) for own in fields if own
    }
    if all(type(value) in _ARROW_TYPES and own in head[0] for own, value in values.items()):
        return pa.schema({own: _ARROW_TYPES[type(value)] for own, value in values.items()})
    return None


def _parse_lines(
    stream: Stream, chunk: Chunk, schema: pa.Schema, fields: list[str | None], wanted: Wanted
) -> list[Table]:
    reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(chunk.data) + 1)
    parsing = pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore")
    try:
        parsed = pyarrow.json.read_json(pa.BufferReader(chunk.data), reading, parsing)
        parsed.validate(full=True)
        # A row that lacks a key may spell it in another way.
        if any(
            parsed[own].null_count and chunk.data.count(f'"{own}"'.encode()) < len(parsed)
            for own in schema.names
        ):
            raise pa.ArrowInvalid
    except pa.ArrowInvalid:
        return list(tables_of(_wanted_cells(_objects(stream, [chunk]), fields, wanted)))
    columns = [cells(column.combine_chunks(), False, "", "") for column in parsed.columns]
    table = Table(columns, lambda row: next(islice(_objects(stream, [chunk]), row, None))[0])
    return [pick(table, [[schema.names.index(own)] if own else [] for own in fields])]


def _whole_characters(chunk: Chunk, is_last: bool) -> int:
    return len(chunk.data if is_last else chunk.data.rstrip(bytes(range(128, 256))))


def _objects(stream: Stream, pieces: Iterable[Chunk]) -> Iterator[tuple[str, Row]]:
    """Decodes object after object from a sliding window, so that an array streams too. Each comes with its place."""
    window, waiting, line = "", list[str](), 0
    for piece in chain(pieces, [None]):
        if piece:
            line = line or piece.line
            waiting.append(decode(stream.name, piece))
            if sum(map(len, waiting)) < len(window):  # a long object is tried again only at twice the length
                continue
        window, waiting, at = "".join([window, *waiting]), [], 0
        while (start := _BETWEEN_OBJECTS.match(window, at).end()) < len(window):  # type: ignore[union-attr]
            line, at = line + window.count("\n", at, start), start
            if not (decoded := _decode(stream.name, window, start, line, is_last=piece is None)):
                break
            yield f"{stream.name}, line {line}", decoded[0]
            line, at = line + window.count("\n", start, decoded[1]), decoded[1]
        window = window[at:]
        if len(window) > (limits.JSON_DOCUMENT_BYTES if stream.suffix == ".json" else limits.RECORD_BYTES):
            raise too_long(f"{stream.name}, line {line}")


def _decode(file: str, window: str, start: int, line: int, is_last: bool) -> tuple[Row, int] | None:
    """The object at `start` and its end, or None if it goes on beyond the window."""
    too_deep = (
        f"{file}, line {line}: the JSON is nested deeper than the limit of {limits.JSON_DEPTH}. Flatten it."
    )
    try:
        value, end = _DECODER.raw_decode(window, start)
    except RecursionError:
        raise InputError(too_deep) from None
    except json.JSONDecodeError as error:
        if not is_last and (error.pos > len(window) - 20 or error.msg.startswith("Unterminated")):
            return None
        line += window.count("\n", start, error.pos)
        raise InputError(
            f"{file}, line {line}: this is not JSON ({error.msg}). Mend it, or the line before."
        ) from None
    if not isinstance(value, dict):
        raise InputError(f'{file}, line {line}: a row must be an object, as in {{"text": "Hello"}}.')
    if end - start > 2 * limits.JSON_DEPTH and _is_deeper_than(value, limits.JSON_DEPTH):
        raise InputError(too_deep)
    return value, end


def _is_deeper_than(value: Any, depth: int) -> bool:
    inner = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(
        isinstance(item, list | dict) and _is_deeper_than(item, depth - 1) for item in inner
    )
