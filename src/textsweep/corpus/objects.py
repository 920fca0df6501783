"""JSON Lines, and arrays of objects."""

import io
import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from textsweep import limits
from textsweep.corpus.containers import Stream, too_long
from textsweep.corpus.header import Record, Wanted, column_key, find_columns, missing_column, place
from textsweep.corpus.typed import as_strings
from textsweep.errors import InputError
from textsweep.settings.data import Source

_BETWEEN_OBJECTS = re.compile(r"(?:[\s,\]\ufeff]|\[(?!\[))*+")


def read_json(stream: Stream, source: Source, wanted: Wanted) -> Iterator[Record]:
    objects = _objects(stream, source.encoding)
    head = list(islice(objects, 1000))
    keys = list(dict.fromkeys(key for _, item in head for key in item))
    if not set(map(column_key, wanted.names)) <= set(map(column_key, keys)):
        raise missing_column(stream.name, wanted, keys)
    find_columns(stream.name, list({column_key(key): key for key in keys}.values()), wanted)
    spellings: dict[tuple[str, ...], list[str | None]] = {}
    for line, item in chain(head, objects):
        if (own := tuple(item)) not in spellings:
            found = (find_columns(stream.name, own, Wanted([name], 0)) for name in wanted.names)
            spellings = {own: [own[at[0]] if at else None for at in found]} | dict(
                islice(spellings.items(), 100)
            )
        yield line, as_strings(stream.name, line, [item.get(key) for key in spellings[own]], wanted)


def _objects(stream: Stream, encoding: str | None) -> Iterator[tuple[int, dict[Any, Any]]]:
    """Decodes object after object from a sliding window, so that an array streams too."""
    decode = json.JSONDecoder(strict=False, parse_int=str).raw_decode
    window, at, line, ended = "", 0, 1, False
    with stream.open() as raw, io.TextIOWrapper(raw, encoding or "utf-8") as text:
        while True:
            start = _BETWEEN_OBJECTS.match(window, at).end()  # type: ignore[union-attr]
            line += window.count("\n", at, start)
            try:
                item, at = decode(window, start)
            except RecursionError:
                raise _too_deep(place(stream.name, line)) from None
            except json.JSONDecodeError as error:
                if ended and start == len(window):
                    return
                cut_off = error.pos > len(window) - 20 or error.msg.startswith("Unterminated")
                if ended or not cut_off:
                    where = place(stream.name, line + window.count("\n", start, error.pos))
                    raise InputError(
                        f"{where}: this is not JSON ({error.msg}). Mend it, or the line before."
                    ) from None
                if len(window) - start > limits.RECORD_CHARS:
                    raise too_long(place(stream.name, line)) from None
                try:
                    more = text.read(max(1 << 20, len(window) - start))
                except UnicodeError:
                    raise stream.undecodable(encoding) from None
                window, at, ended = window[start:] + more, 0, not more
                continue
            if not isinstance(item, dict):
                raise InputError(
                    f'{place(stream.name, line)}: a row must be an object, as in {{"text": "Hello"}}.'
                )
            if at - start > 2 * limits.JSON_DEPTH and _deeper_than(item, limits.JSON_DEPTH):
                raise _too_deep(place(stream.name, line))
            yield line, item
            line += window.count("\n", start, at)


def _deeper_than(value: Any, depth: int) -> bool:
    inner = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(
        isinstance(item, list | dict) and _deeper_than(item, depth - 1) for item in inner
    )


def _too_deep(where: str) -> InputError:
    return InputError(
        f"{where}: the JSON is nested deeper than the limit of {limits.JSON_DEPTH}. Flatten it."
    )
