"""What became of each row that was read."""

from collections import Counter
from dataclasses import dataclass, field

_ROW_COUNTS = ("read", "filtered_out", "without_label", "without_text", "kept")


@dataclass
class Accounting:
    read: int = 0
    filtered_out: int = 0
    without_label: int = 0
    without_text: int = 0
    kept: int = 0
    skipped: dict[str, int] = field(
        default_factory=dict
    )  # what was not read as rows, such as a title's lines

    def add(self, other: Accounting) -> None:
        for name in _ROW_COUNTS:
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.skipped = dict(Counter(self.skipped) + Counter(other.skipped))

    def counts(self) -> dict[str, int]:
        """By names for people."""
        rows = {name.replace("_", " "): getattr(self, name) for name in _ROW_COUNTS}
        return rows | {f"skipped ({name})": count for name, count in self.skipped.items()}

    def __str__(self) -> str:
        return ", ".join(f"{count:,} {name}" for name, count in self.counts().items())
