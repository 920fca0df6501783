"""Finds the workflow, the profiles and config.yaml: inside an installed package, or else in its clone."""

import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from textsweep.settings.yaml_file import parse_yaml

_PACKAGE = Path(__file__).parents[1]
_IS_INSTALLED = (_PACKAGE / "shipped").is_dir()


def shipped(name: str) -> Path:
    return (_PACKAGE / "shipped" if _IS_INSTALLED else _PACKAGE.parents[1]) / name


@cache
def shipped_config() -> str:
    """config.yaml as it was shipped. In a clone that is git's copy, because the file itself is the user's to edit."""
    if not _IS_INSTALLED:
        with suppress(OSError, subprocess.CalledProcessError):
            command = ["git", "-C", str(shipped("")), "show", ":./config.yaml"]
            return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
    return shipped("config.yaml").read_text("utf-8")


@cache
def defaults() -> dict[str, Any]:
    """What each section of a config is where it is left out."""
    sections = parse_yaml(shipped_config().encode(), shipped("config.yaml"))
    return {key: value for key, value in sections.items() if key != "datasets"}
