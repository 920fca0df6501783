"""Where other tools put rows and fields in JSON: under a key, by column as pandas does, or in Label Studio's tasks."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from textsweep.errors import InputError, listing
from textsweep.reading.cleaning import column_key
from textsweep.reading.columns import Wanted
from textsweep.reading.part_names import parts_named
from textsweep.settings.data import Part

Row = dict[str, Any]


def rows_inside(file: str, document: Row, wanted: Wanted) -> list[tuple[Part | None, list[Row]]]:
    """The rows of a file that is one object, by part. Empty where that object is itself the one row."""
    values = list(document.values())
    if isinstance(field_value(document, wanted.names[0]), str):
        return []
    if isinstance(document.get("columns"), list) and isinstance(
        document.get("data"), list
    ):  # pandas' "split"
        return [
            (None, [dict(zip(map(str, document["columns"]), row, strict=False)) for row in document["data"]])
        ]
    if lists := dict(_lists_of_rows(document)):
        return _by_part(file, lists, wanted)
    if values and all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return [(None, [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)])]
    if not values or not all(isinstance(value, dict) for value in values):
        return []
    is_by_index = field_value(values[0], wanted.names[0]) is not None or all(
        key.isdigit() for key in document
    )
    if is_by_index:
        return [(None, values)]
    index = dict.fromkeys(key for column in values for key in column)
    return [(None, [{name: column.get(key) for name, column in document.items()} for key in index])]


def _lists_of_rows(document: Row) -> Iterator[tuple[str, list[Row]]]:
    for key, value in document.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{inner}", rows) for inner, rows in _lists_of_rows(value))
        elif isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            yield key, value


def _by_part(file: str, lists: dict[str, list[Row]], wanted: Wanted) -> list[tuple[Part | None, list[Row]]]:
    text = column_key(wanted.names[0])
    fitting = [
        key for key, rows in lists.items() if text in map(column_key, field_names(rows[:1], wanted.names))
    ]
    keys = fitting or [max(lists, key=lambda key: len(lists[key]))]
    parts = parts_named(file, keys)
    if len(keys) > 1 and not parts:
        raise InputError(
            f"{file}: rows stand under each of {listing(keys)}. Save the ones to use in a file of their own."
        )
    return [(parts.get(key), lists[key]) for key in keys]


def flattened(row: Row) -> Row:
    """A task of Label Studio gets its data and its answers as fields. Any other row stays as it is."""
    if not (isinstance(row.get("data"), dict) and isinstance(row.get("annotations"), list)):
        return row
    annotations = [own for own in row["annotations"] if not own.get("was_cancelled")]
    last_word = sorted(annotations, key=lambda own: bool(own.get("ground_truth")))[-1:]
    results = (result for own in last_word for result in own.get("result", []) if "from_name" in result)
    answers = {
        own["from_name"]: own["value"].get(own.get("type"), own["value"].get("text")) for own in results
    }
    return row | row["data"] | answers


def field_names(rows: Iterable[Row], wanted: list[str]) -> dict[str, str]:
    """Each name that a field goes by, with its dotted path. A nested one also goes by its key, if that is unique."""
    paths: dict[str, str] = {}
    for row in rows:
        for path in _paths(row):
            if path not in paths and (
                path in wanted or column_key(path) not in map(column_key, list(paths)[:200])
            ):
                paths[path] = path
    keys = Counter(column_key(path.rpartition(".")[2]) for path in paths)
    unique = {column_key(name) for name in wanted if keys[column_key(name)] == 1}
    return paths | {key: path for path in paths if column_key(key := path.rpartition(".")[2]) in unique}


def _paths(row: Row) -> Iterator[str]:
    for key, value in row.items():
        yield key
        items = value[:1] if isinstance(value, list) else [value]
        yield from (f"{key}.{inner}" for item in items if isinstance(item, dict) for inner in _paths(item))


def field_value(value: Any, path: str) -> Any:
    """The value at a dotted path, whose keys may be spelt another way. A path through a list gives a list."""
    if isinstance(value, list):
        found = (field_value(item, path) for item in value)
        return [
            own for item in found if item is not None for own in (item if isinstance(item, list) else [item])
        ]
    if not isinstance(value, dict):
        return None
    if path in value:
        return value[path]
    for key in value:
        if path.startswith(f"{key}."):
            return field_value(value[key], path.removeprefix(f"{key}."))
    return next((value[key] for key in value if column_key(key) == column_key(path)), None)
