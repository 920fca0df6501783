"""Ranks every point of every sweep, and their blends."""

from dataclasses import dataclass

from textsweep.evaluation.blending import blends, mixed
from textsweep.evaluation.metrics import Outcome
from textsweep.evaluation.ranking import Entry, entry

BLEND = "blend"


@dataclass(frozen=True)
class Candidate:
    """The best point of a sweep, or a blend of such."""

    entry: Entry
    scales: dict[str, float]  # by sweep
    outcomes: dict[str, Outcome]


def chooser(outcomes: dict[str, Outcome]) -> Outcome:
    """The rows that choose and calibrate."""
    return outcomes.get("cv", outcomes["valid"])


def blend_candidates(bests: dict[str, dict[str, Outcome]], select_by: str) -> list[Candidate]:
    if len(bests) < 2:
        return []
    first, candidates = next(iter(bests.values())), []
    for scales in blends({name: chooser(own).scores for name, own in bests.items()}, chooser(first).labels):
        outcomes = {
            part: Outcome(
                mixed(scales, {name: bests[name][part].scores for name in scales}), outcome.labels, 1.0
            )
            for part, outcome in first.items()
        }
        shares = {name: round(scale * chooser(bests[name]).temperature, 2) for name, scale in scales.items()}
        candidates.append(Candidate(entry(BLEND, shares, outcomes, select_by), scales, outcomes))
    return candidates
