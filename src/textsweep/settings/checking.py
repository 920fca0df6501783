"""Checks raw values against a settings class, and words the first fault for the user."""

from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from textsweep.errors import InputError, suggestion

_adapter: Any = cache(TypeAdapter)


def checked[T](cls: type[T], raw: Any, key: str) -> T:
    """`key` says where the value stands, such as `datasets.news.split`."""
    try:
        return _adapter(cls).validate_python(raw)
    except ValidationError as error:
        faults = error.errors()
    # A misspelt key also shows as a missing one; in a union, the branch that got furthest is the one meant.
    fault = max(faults, key=lambda item: (item["type"] == "unexpected_keyword_argument", len(item["loc"])))
    path, value = [key] if key else [], raw
    for step in fault["loc"]:
        if isinstance(value, dict) and (step in value or fault["type"] == "missing"):
            path.append(str(step))
            value = value.get(step)
    where = ".".join(path)
    if fault["type"] == "unexpected_keyword_argument" and is_dataclass(cls):
        known = (item.name.rstrip("_") for item in fields(cls))
        raise InputError(f"{where}: unknown key. {suggestion(fault['loc'][-1], known)}")
    if fault["type"] == "missing":
        raise InputError(f"{where}: this key is missing. Add it.")
    if fault["type"] == "value_error":
        raise InputError(f"{where}: {fault['ctx']['error']}")
    if fault["input"] is None:
        raise InputError(f"{where}: there is no value. Give one, or put quotes round a literal null.")
    wanted = fault["msg"].removeprefix("Input ").partition(", unable")[0]
    if fault["type"] in ("dataclass_type", "dict_type"):
        wanted = "should be keys and values, as in {key: value}"
    raise InputError(f"{where}: the value {wanted}, but it is {str(fault['input'])[:80]!r}.")
