"""What can win: the best point of a sweep, or a blend of points from several."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from textsweep.compute.sparse import Array
from textsweep.evaluation.calibration import six_digits
from textsweep.model.provenance import Member
from textsweep.model.scores import Scores, weighted_sum
from textsweep.tasks.task import Task, calibrated, outcome_of
from textsweep.training.burdens import Burden, heaviest, is_beyond_noise
from textsweep.training.ranking import Entry, Outcomes, chooser, choosing_part, make_entry

BLEND = "blend"
_MOST_MEMBERS = 4
_LEAST_GAIN = 0.005  # each member costs time in prediction, and a small gain on valid is luck


@dataclass(frozen=True)
class Candidate:
    entry: Entry
    members: list[Member]
    outcomes: Outcomes


class _Trial(NamedTuple):
    scales: dict[str, float]  # by sweep
    losses: Array  # of each held-out row


@dataclass
class Selector:
    task: Task
    select_by: str
    burdens: dict[str, frozenset[Burden]]  # by sweep
    units: Array  # of the held-out rows
    _trials: dict[tuple[str, ...], _Trial] = field(default_factory=dict)

    def burdens_of(self, candidate: Candidate) -> frozenset[Burden]:
        return frozenset().union(*(self.burdens[member.sweep] for member in candidate.members))

    def winner(self, candidates: list[Candidate]) -> Candidate:
        """The best of the lightest. A heavier candidate takes its place only with a gain beyond noise."""
        by_weight = sorted(candidates, key=lambda own: (heaviest(self.burdens_of(own)), own.entry.rank))
        leader = by_weight[0]
        for rival in by_weight[1:]:
            if rival.entry.rank < leader.entry.rank and self._clearly_beats(rival, leader):
                leader = rival
        no_heavier = (own for own in candidates if self.burdens_of(own) <= self.burdens_of(leader))
        return min(no_heavier, key=lambda own: own.entry.rank)

    def _clearly_beats(self, rival: Candidate, leader: Candidate) -> bool:
        new, old = chooser(rival.outcomes), chooser(leader.outcomes)
        gains = old.row_losses - new.row_losses, new.right.astype(float) - old.right
        return any(is_beyond_noise(own, self.units) for own in gains)

    def blends(self, singles: dict[str, Candidate]) -> list[Candidate]:
        """Blends of these points, each from another sweep: of the lightest sweeps alone, and then with heavier ones."""
        found = {}
        for weight in sorted({heaviest(self.burdens[name]) for name in singles}):
            allowed = {name: own for name, own in singles.items() if heaviest(self.burdens[name]) <= weight}
            for scales in self._grow(allowed) if len(allowed) > 1 else ():
                found[frozenset(scales)] = scales
        return [self._blend(scales, singles) for scales in found.values()]

    def _grow(self, singles: dict[str, Candidate]) -> Iterator[dict[str, float]]:
        """Adds one sweep at a time while the held-out log loss falls. Each blend is a scale for each of its sweeps."""
        chosen = min((self._try((name,), singles) for name in singles), key=lambda own: own.losses.mean())
        while len(chosen.scales) < _MOST_MEMBERS:
            larger = (
                self._try((*chosen.scales, name), singles) for name in singles if name not in chosen.scales
            )
            if not (better := [trial for trial in larger if self._earns_its_place(trial, chosen)]):
                return
            chosen = min(better, key=lambda own: own.losses.mean())
            yield chosen.scales

    def _earns_its_place(self, larger: _Trial, chosen: _Trial) -> bool:
        *members, newcomer = larger.scales
        if larger.losses.mean() >= (1 - _LEAST_GAIN) * chosen.losses.mean():
            return False
        is_free = not self.burdens[newcomer].difference(*(self.burdens[name] for name in members))
        return is_free or is_beyond_noise(chosen.losses - larger.losses, self.units)

    def _try(self, names: tuple[str, ...], singles: dict[str, Candidate]) -> _Trial:
        if names not in self._trials:
            held_out = {name: chooser(singles[name].outcomes).scores for name in names}
            first = chooser(singles[names[0]].outcomes)
            fitted = self.task.fit_scales(
                [own.listed_like(first.scores) for own in held_out.values()], first.targets
            )
            scales = dict(zip(names, map(six_digits, fitted), strict=True))
            outcome = calibrated(self.task, _summed(scales, held_out), first.targets)
            # A class that was never learned costs every blend the same, and would hide the gains.
            self._trials[names] = _Trial(scales, outcome.row_losses * outcome.is_learnable)
        return self._trials[names]

    def _blend(self, scales: dict[str, float], singles: dict[str, Candidate]) -> Candidate:
        members = {name: singles[name] for name in scales}
        parts = next(iter(members.values())).outcomes
        held = choosing_part(parts)
        scores = {
            part: _summed(scales, {name: own.outcomes[part].scores for name, own in members.items()})
            for part in parts
        }
        head = self.task.calibrate(scores[held], parts[held].targets)
        outcomes = {part: outcome_of(scores[part], parts[part].targets, head) for part in parts}
        shares = {
            name: round(scale / self._try((name,), singles).scales[name], 2) for name, scale in scales.items()
        }
        converged = all(own.entry.converged for own in members.values())
        return Candidate(
            make_entry(BLEND, shares, outcomes, self.select_by, converged),
            [replace(own.members[0], scale=scales[name]) for name, own in members.items()],
            outcomes,
        )


def _summed(scales: dict[str, float], scores: dict[str, Scores]) -> Scores:
    """With many classes, over the first member's shortlist."""
    first = scores[next(iter(scales))]
    return weighted_sum(list(scales.values()), [scores[name].listed_like(first) for name in scales])
