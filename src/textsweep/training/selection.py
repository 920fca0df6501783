"""What can win: the best point of a sweep, or a blend of points from several."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from textsweep.evaluation.calibration import six_digits
from textsweep.model.provenance import Member
from textsweep.model.scores import Scores, weighted_sum
from textsweep.reading.targets import Targets
from textsweep.tasks.task import Task, calibrated, outcome_of
from textsweep.training.ranking import Entry, Outcomes, chooser, choosing_part, make_entry

BLEND = "blend"
_MOST_MEMBERS = 4
_LEAST_GAIN = 0.005  # each member costs time in prediction, and a small gain on valid is luck


@dataclass(frozen=True)
class Candidate:
    entry: Entry
    members: list[Member]
    outcomes: Outcomes


def best_of(candidates: list[Candidate]) -> Candidate:
    return min(candidates, key=lambda candidate: candidate.entry.rank)


def blend_candidates(task: Task, singles: list[Candidate], select_by: str) -> Iterator[Candidate]:
    """Ever larger blends of these points, each from another sweep."""
    if len(singles) < 2:
        return
    named, part = {own.entry.sweep: own for own in singles}, choosing_part(singles[0].outcomes)
    held_out = {name: own.outcomes[part].scores for name, own in named.items()}
    for scales in choose_blends(task, held_out, chooser(singles[0].outcomes).targets):
        members, parts = [named[name] for name in scales], singles[0].outcomes
        scores = {
            own: _summed(scales, {name: named[name].outcomes[own].scores for name in scales}) for own in parts
        }
        head = task.calibrate(scores[part], parts[part].targets)
        outcomes = {own: outcome_of(scores[own], parts[own].targets, head) for own in parts}
        shares = {
            name: round(scale / task.fit_scales([held_out[name]], parts[part].targets)[0], 2)
            for name, scale in scales.items()
        }
        entry = make_entry(BLEND, shares, outcomes, select_by, all(own.entry.converged for own in members))
        yield Candidate(
            entry, [replace(named[name].members[0], scale=scale) for name, scale in scales.items()], outcomes
        )


def choose_blends(task: Task, held_out: dict[str, Scores], targets: Targets) -> Iterator[dict[str, float]]:
    """Adds one sweep at a time while the held-out log loss falls. Each blend is a scale for each of its sweeps."""

    def tried(names: list[str]) -> tuple[float, dict[str, float]]:
        fitted = task.fit_scales([held_out[name].listed_like(held_out[names[0]]) for name in names], targets)
        scales = dict(zip(names, map(six_digits, fitted), strict=True))
        outcome = calibrated(task, _summed(scales, held_out), targets)
        # A class that was never learned costs every blend the same, and would hide the gains.
        is_learnable = outcome.is_learnable
        return outcome[is_learnable].log_loss if is_learnable.any() else 0, scales

    chosen, loss = dict[str, float](), np.inf
    while len(chosen) < min(len(held_out), _MOST_MEMBERS):
        lower, scales = min(
            (tried([*chosen, name]) for name in held_out if name not in chosen), key=lambda own: own[0]
        )
        if lower >= (1 - _LEAST_GAIN) * loss:
            return
        chosen, loss = scales, lower
        if len(chosen) > 1:
            yield chosen


def _summed(scales: dict[str, float], scores: dict[str, Scores]) -> Scores:
    """With many classes, over the first member's shortlist."""
    first = scores[next(iter(scales))]
    return weighted_sum(list(scales.values()), [scores[name].listed_like(first) for name in scales])
