"""How a value with a type becomes the string that people see."""

import datetime
import json
import re
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from textsweep.errors import InputError

_SURROGATE = re.compile("[\ud800-\udfff]")


def plain_cell(value: Any) -> str:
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


def cell(value: Any, is_text: bool, column: str, place: str) -> str:
    """A list of texts is joined. Any other list, or a mapping of labels to 0 and 1, is written as JSON."""
    if isinstance(value, str):
        return plain_cell(value)
    if isinstance(value, dict) and list(value) == ["choices"]:  # Label Studio's JSON-MIN
        value = value["choices"]
    if not isinstance(value, list | dict):
        return plain_cell(value)
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return " ".join(map(plain_cell, value)) if is_text else json.dumps(list(map(plain_cell, value)))
    if (
        isinstance(value, dict)
        and not is_text
        and all(isinstance(item, int | float | None) for item in value.values())
    ):
        return json.dumps(value)
    raise InputError(
        f"{place}: {column!r} holds nested data. Name a field inside it with a dot, as in {column}.text."
    )


def cells(values: pa.Array, is_text: bool, column: str, place: str) -> pa.StringArray:
    """The same for a whole column."""
    if pa.types.is_nested(values.type):
        return pa.array([cell(value, is_text, column, place) for value in values.to_pylist()], pa.string())
    if pa.types.is_floating(values.type):
        values = pc.if_else(pc.is_nan(values), None, values)
    return values.cast(pa.string()).fill_null("")
