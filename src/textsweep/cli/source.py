"""The arguments that describe FILE."""

from argparse import Namespace
from typing import Any

from textsweep.settings.data import Source


def one_or_list(values: list[str]) -> str | list[str]:
    return values[0] if len(values) == 1 else values


def form(arguments: Namespace) -> dict[str, Any]:
    """As keys of a data set in config.yaml."""
    columns = arguments.columns and [name.strip() for name in ",".join(arguments.columns).split(",")]
    given = {name: getattr(arguments, name) for name in ("member", "encoding", "delimiter", "quote", "sheet")}
    return {name: value for name, value in (given | {"columns": columns}).items() if value}


def source(arguments: Namespace) -> Source:
    return Source(path=one_or_list(arguments.files), **form(arguments))
