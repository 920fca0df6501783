"""The arguments that describe FILE."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from textsweep.settings.data import Reading, Source


def one_or_list(values: list[str]) -> str | list[str]:
    return values[0] if len(values) == 1 else values


def form(arguments: Namespace) -> dict[str, Any]:
    """As keys of a data set in config.yaml."""
    columns = arguments.columns and [name.strip() for name in ",".join(arguments.columns).split(",")]
    given = {name: getattr(arguments, name) for name in ("member", "encoding", "delimiter", "quote", "sheet")}
    return {name: value for name, value in (given | {"columns": columns}).items() if value}


def source(arguments: Namespace) -> Source:
    return Source(path=one_or_list(arguments.files), **form(arguments))


def reading_for(trained: Reading, arguments: Namespace) -> Reading:
    """How a model's training file was read, unless the arguments say otherwise."""
    label = getattr(arguments, "label", None)
    given = {
        "text": arguments.text,
        "label": label and one_or_list(label),
        "label_separator": getattr(arguments, "label_separator", None),
    }
    return replace(trained, **{name: value for name, value in given.items() if value})
