"""What is recorded of each candidate, and the order of merit."""

from dataclasses import dataclass

from textsweep.evaluation.outcome import Outcome
from textsweep.settings.learners import Parameters

# By "train", "valid" and "test", and "cv" where cross-validation chooses. An estimator has only the one that chooses.
Outcomes = dict[str, Outcome]


def choosing_part(outcomes: Outcomes) -> str:
    return "cv" if "cv" in outcomes else "valid"


def chooser(outcomes: Outcomes) -> Outcome:
    """The held-out rows that choose and calibrate."""
    return outcomes[choosing_part(outcomes)]


@dataclass(frozen=True)
class Entry:
    """A row of the leaderboard."""

    sweep: str
    point: Parameters
    figures: dict[str, float | None]  # with keys such as `valid_accuracy`, the one that chooses first
    rank: list[float]  # the lowest is the best
    converged: bool = True

    @property
    def log_loss(self) -> float:
        return self.rank[-1]


def rank(held: Outcome, select_by: str) -> list[float]:
    """Ties, which accuracy on a small valid has many of, go to the better probabilities."""
    value = held.metric(select_by) or 0.0
    return [round(value if select_by == "log_loss" else -value, 12), held.log_loss]


def make_entry(sweep: str, point: Parameters, outcomes: Outcomes, select_by: str, converged: bool) -> Entry:
    part, held = choosing_part(outcomes), chooser(outcomes)
    figures = {
        f"{own}_{metric}": outcomes[own].metric(metric)
        for metric in dict.fromkeys([held.metric_name(select_by), held.headline, "macro_f1"])
        for own in dict.fromkeys([part, "valid", "train", "test"])
        if own in outcomes
    }
    order = rank(held, select_by)
    return Entry(sweep, point, figures | {f"{part}_log_loss": order[-1]}, order, converged)
