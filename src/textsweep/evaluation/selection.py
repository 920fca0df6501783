"""What can win: the best point of a sweep, or a blend of points."""

from dataclasses import dataclass
from typing import Any

from textsweep.evaluation.blending import blends, mixed
from textsweep.evaluation.metrics import Outcome
from textsweep.evaluation.ranking import Entry, entry

BLEND = "blend"


@dataclass(frozen=True)
class Candidate:
    entry: Entry
    members: list[dict[str, Any]]  # each with its sweep, point and scale
    outcomes: dict[str, Outcome]


def single(point: Entry, outcomes: dict[str, Outcome]) -> Candidate:
    return Candidate(point, [{"sweep": point.sweep, "point": point.point, "scale": 1.0}], outcomes)


def chooser(outcomes: dict[str, Outcome]) -> Outcome:
    """The rows that choose and calibrate."""
    return outcomes.get("cv", outcomes["valid"])


def blend_candidates(singles: list[Candidate], select_by: str) -> list[Candidate]:
    if len(singles) < 2:
        return []
    named, candidates = {own.entry.sweep: own for own in singles}, []
    held = {name: chooser(own.outcomes) for name, own in named.items()}
    for scales in blends(
        {name: own.scores for name, own in held.items()}, chooser(singles[0].outcomes).labels
    ):
        outcomes = {
            part: Outcome(
                mixed(scales, {name: named[name].outcomes[part].scores for name in scales}), own.labels, 1.0
            )
            for part, own in singles[0].outcomes.items()
        }
        shares = {name: round(scale * held[name].temperature, 2) for name, scale in scales.items()}
        members = [named[name].members[0] | {"scale": scale} for name, scale in scales.items()]
        candidates.append(Candidate(entry(BLEND, shares, outcomes, select_by), members, outcomes))
    return candidates
