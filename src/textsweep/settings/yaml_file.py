"""Reads YAML so that what was typed survives: `no`, `007` and `1e-3` stay strings until a setting types them."""

from pathlib import Path
from typing import Any, ClassVar

import yaml

from textsweep.errors import InputError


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
