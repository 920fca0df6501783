"""YAML in which what was typed survives: `no`, `007` and `1e-3` stay strings until a setting types them."""

from pathlib import Path
from typing import Any, ClassVar

import yaml

from textsweep.errors import InputError
from textsweep.settings.spelling import spelled


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if key.tag.endswith(":null"):
                key.tag = self.DEFAULT_SCALAR_TAG
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"the key {key.value!r} stands twice", problem_mark=key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


class _Dumper(yaml.SafeDumper):
    """Quotes only what `_Loader` needs quoted."""

    yaml_implicit_resolvers = _Loader.yaml_implicit_resolvers

    def ignore_aliases(self, data: Any) -> bool:
        return True


def as_yaml(value: Any) -> str:
    """The same text for equal values, whatever their types and the order of their keys."""
    return yaml.dump(_as_typed(value), Dumper=_Dumper, allow_unicode=True, default_flow_style=None, width=110)


def _as_typed(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _as_typed(item) for key, item in value.items()}
    if isinstance(value := value.tolist() if hasattr(value, "tolist") else value, list | tuple | range):
        return list(map(_as_typed, value))
    return None if value is None else spelled(value)


def read_yaml(path: Path) -> Any:
    try:
        return parse_yaml(path.read_bytes(), path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. `textsweep init` writes one.") from None


def parse_yaml(text: bytes, path: Path) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        raise InputError(
            f"{path}, line {mark.line + 1 if mark else 1}: {error.problem}. Write each key once, indent with "
            "plain spaces, not tabs, and put single quotes round a value that holds a colon, a backslash or a #."
        ) from None
    except yaml.YAMLError:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from None
