"""Finds the workflow, the profiles and config.yaml: inside an installed package, or else in its clone."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def shipped(name: str) -> Path:
    return (_PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parents[1]) / name
