"""What all settings share: their decorator, their value types, and their way to a job and back."""

import json
from dataclasses import dataclass, fields
from typing import Annotated, Any, dataclass_transform

from annotated_types import Ge, Gt, Le, MinLen

Positive = Annotated[float, Gt(0)]
Share = Annotated[float, Gt(0), Le(1)]
Count = Annotated[int, Ge(1)]
Natural = Annotated[int, Ge(0)]
Name = Annotated[str, MinLen(1)]

_CLASSES: dict[str, type] = {}


@dataclass_transform(frozen_default=True, kw_only_default=True)
def settings[T](cls: type[T]) -> type[T]:
    rules = {"extra": "forbid", "allow_inf_nan": False, "coerce_numbers_to_str": True}
    cls.__pydantic_config__ = rules  # type: ignore[attr-defined]
    _CLASSES[cls.__name__] = cls
    return dataclass(frozen=True, kw_only=True)(cls)


def to_json(value: Any) -> str:
    """The same text for equal settings, whatever the order of their keys."""

    def tagged(item: Any) -> dict[str, Any]:
        return {"@": [type(item).__name__, {field.name: getattr(item, field.name) for field in fields(item)}]}

    return json.dumps(value, default=tagged, sort_keys=True)


def from_json(text: str) -> Any:
    def untagged(item: dict[str, Any]) -> Any:
        match item:
            case {"@": [str(name), dict(values)]}:
                return _CLASSES[name](**values)
        return item

    return json.loads(text, object_hook=untagged)


def as_list[T](value: T | list[T]) -> list[T]:
    return value if isinstance(value, list) else [value]
