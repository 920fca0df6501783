"""How coarsely a model is rounded: as far as costs nothing on held-out rows, or as far as `max_model_mb` demands."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.errors import InputError
from textsweep.evaluation.outcome import Outcome
from textsweep.files.archive import archive_bytes
from textsweep.splitting.assignment import Fold
from textsweep.tasks.task import calibrated
from textsweep.training.ranking import rank
from textsweep.training.recipe import Fit, Recipe
from textsweep.training.selection import Candidate, Selector

_FREE_COARSENESSES = [2.0**-exponent for exponent in range(11, 21)]
_FINEST, _COARSEST = 2.0**-17, 2.0**-5  # under a cap
_MOST_FALL = 0.001  # of the figure that selects, unless that is the log loss
_MOST_LOSS_RISE = 0.005  # as a share of it
_MOST_MOVE = 0.005  # of the answer's probability, on average; unlike the others, luck cannot meet it
_FIT_ROWS, _JUDGED_ROWS = 60_000, 5_000
_OTHER_BYTES = 300_000  # about the most that a model holds beside its scorer


def _first(rows: Array, count: int) -> Array:
    """Rows are shuffled, so these are a sample."""
    return rows & (np.cumsum(rows) <= count)


class Trial:
    """A recipe as fitted without some rows, on which its roundings are judged."""

    def __init__(self, recipe: Recipe, fold: Fold, select_by: str) -> None:
        self.fit = recipe.untuned().fit(_first(fold.fit, _FIT_ROWS))
        self._rows, self._select_by = _first(fold.held_out, _JUDGED_ROWS), select_by
        self._exact = self._recalibrated(self.fit)

    def _recalibrated(self, fit: Fit) -> Outcome:
        outcome = fit.outcome(self._rows)
        return calibrated(fit.features.corpus.task, outcome.scores, outcome.targets)

    def _worsening(self, outcome: Outcome) -> Array:
        return np.subtract(rank(outcome, self._select_by), rank(self._exact, self._select_by))

    def cost(self, coarseness: float) -> Array:
        """What that rounding adds to each number of a rank."""
        return self._worsening(self._recalibrated(self.fit.rounded(coarseness)))

    def free_coarseness(self) -> float:
        for coarseness in _FREE_COARSENESSES:
            outcome = replace(self.fit.rounded(coarseness).outcome(self._rows), head=self._exact.head)
            fall, rise = self._worsening(outcome)
            move = np.abs(outcome.chances.max(1) - self._exact.chances.max(1)).mean()
            if fall <= _MOST_FALL and rise <= _MOST_LOSS_RISE * self._exact.log_loss and move <= _MOST_MOVE:
                return coarseness
        return 0


def scorer_bytes(fit: Fit) -> int:
    return archive_bytes(fit.scorer.arrays())


def coarseness_within(fit: Fit, room: float) -> float | None:
    """About the least at which the scorer takes no more than so many bytes. None where none does."""
    fine, coarse = _FINEST, _COARSEST
    if scorer_bytes(fit.rounded(coarse)) > room:
        return None
    while coarse > 1.04 * fine:
        middle = (fine * coarse) ** 0.5
        fine, coarse = (fine, middle) if scorer_bytes(fit.rounded(middle)) <= room else (middle, coarse)
    return coarse


def too_small(megabytes: float) -> InputError:
    return InputError(f"max_model_mb: no model fits into {megabytes:g} MB. Raise it.")


def ranked_within(
    megabytes: float, candidates: list[Candidate], selector: Selector, trial: Callable[[Candidate], Trial]
) -> list[Candidate]:
    """Those that fit and might win, each with the rank that it has once it is rounded to fit."""
    room, found = 1e6 * megabytes - min(_OTHER_BYTES, 1e6 * megabytes / 5), list[Candidate]()
    for candidate in sorted(candidates, key=lambda own: own.entry.rank):
        no_heavier = (own for own in found if selector.burdens_of(own) <= selector.burdens_of(candidate))
        if any(own.entry.rank <= candidate.entry.rank for own in no_heavier):
            continue
        tried = trial(candidate)
        if coarseness := coarseness_within(tried.fit, room):
            if coarseness > tried.free_coarseness():  # else it fits as it would be saved without a cap
                order = candidate.entry.rank + tried.cost(coarseness).clip(0)
                candidate = replace(candidate, entry=replace(candidate.entry, rank=order.tolist()))
            found.append(candidate)
    if not found:
        raise too_small(megabytes)
    return found
