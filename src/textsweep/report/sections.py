"""What each task adds to the report: a module of this package, and a template of the same name."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from textsweep.model.model import Model
from textsweep.report.results import Results


class Failure(NamedTuple):
    """One way in which the model goes wrong."""

    words: str
    anchor: str  # where the page has its texts


class Sections(Protocol):
    def plain_result(self, results: Results) -> tuple[str, str]:
        """How good the model is, and within which range, in words that need no statistics."""

    def failures(self, results: Results) -> list[Failure]:
        """The commonest first."""

    def plot_mistakes(self, path: Path, title: str, outcome: Any, shown: Callable[[str], str]) -> None: ...

    def mistakes(self, results: Results, model: Model) -> dict[str, object]:
        """The variables of the task's template."""

    def weakest_class(self, results: Results, number: int) -> str:
        """A sentence on how that class fails, or nothing."""


def sections_of(task: str) -> Sections:
    return import_module(f"textsweep.report.{task}")
