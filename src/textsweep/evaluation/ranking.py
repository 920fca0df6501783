"""What is recorded of each candidate, and the order of merit."""

from dataclasses import dataclass
from typing import Any

from textsweep.evaluation.metrics import Outcome


@dataclass(frozen=True)
class Entry:
    """A row of the leaderboard. `figures` has keys such as `valid_accuracy`, the one that chooses first."""

    sweep: str
    point: dict[str, Any]
    figures: dict[str, float | None]
    rank: list[float]  # the lowest is the best

    @property
    def log_loss(self) -> float:
        return self.rank[-1]


def rank(held: Outcome, select_by: str) -> list[float]:
    """Ties, which accuracy on a small valid has many of, go to the better probabilities."""
    value = getattr(held, select_by) or 0.0
    return [round(value if select_by == "log_loss" else -value, 12), held.log_loss]


def entry(sweep: str, point: dict[str, Any], outcomes: dict[str, Outcome], select_by: str) -> Entry:
    """`outcomes` has train, valid and test, and `cv` where cross-validation chooses."""
    held = "cv" if "cv" in outcomes else "valid"
    figures = {
        f"{part}_{metric}": getattr(outcomes[part], metric)
        for metric in dict.fromkeys([select_by, "accuracy", "macro_f1"])
        for part in dict.fromkeys([held, "valid", "train", "test"])
    }
    return Entry(
        sweep, point, figures | {f"{held}_log_loss": outcomes[held].log_loss}, rank(outcomes[held], select_by)
    )


def spelled(value: Any) -> str:
    """A parameter's value, as config.yaml would have it."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {spelled(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(spelled, value))}]"
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def described(point: dict[str, Any]) -> str:
    return ", ".join(f"{name}={spelled(value)}" for name, value in point.items())


def is_numeric(values: list[Any]) -> bool:
    return all(isinstance(value, int | float) and not isinstance(value, bool) for value in values)
