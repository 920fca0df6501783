"""Solves a sweep's grid and finds its best point."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from textsweep.evaluation.calibration import fit_temperature
from textsweep.evaluation.metrics import Outcome
from textsweep.evaluation.ranking import Entry, entry
from textsweep.model.corpus import Corpus, View
from textsweep.model.training import fit_points
from textsweep.model.weights import Weights
from textsweep.parallel import progress
from textsweep.settings.data import PARTS
from textsweep.settings.learners import Sweep
from textsweep.sparse import Array
from textsweep.splitting.assignment import Fold

Folds = list[Fold]


def held_out(corpus: Corpus, sweep: Sweep, folds: Folds, start: Weights | None = None) -> Iterable[Outcome]:
    """Each point's calibrated scores on the rows that the folds hold out, with features fitted inside each fold."""
    points, judged = sweep.points(), np.any([held for _, held in folds], axis=0)
    scores = np.empty((len(points), judged.sum(), len(corpus.classes)), np.float32)
    for fit, held in folds:
        view = View(corpus, fit)
        for index, model in fit_points(view, sweep, points, start):
            scores[index, held[judged]] = model.score_rows(view, held)
    return (calibrated(own, corpus.labels[judged]) for own in scores)


def calibrated(scores: Array, labels: Array) -> Outcome:
    return Outcome(scores, labels, fit_temperature(scores, labels))


@dataclass(frozen=True)
class Search:
    entries: list[Entry]  # in the grid's order
    best: int
    model: Weights  # of the best point, fitted on train
    outcomes: dict[str, Outcome]  # of that model
    surest: dict[str, Outcome]  # of the point with the lowest log loss, which blends better


def search(
    name: str, corpus: Corpus, sweep: Sweep, folds: Folds, select_by: str, start: Weights | None
) -> Search:
    points, view = sweep.points(), View(corpus, corpus.part == 0)
    crossed = list(held_out(corpus, sweep, folds, start)) if len(folds) > 1 else []
    entries: dict[int, Entry] = {}
    best = surest = None
    for index, model in progress(fit_points(view, sweep, points, start), name, "points", len(points)):
        masks = {part: corpus.part == number for number, part in enumerate(PARTS)}
        scored = {part: (model.score_rows(view, rows), corpus.labels[rows]) for part, rows in masks.items()}
        held = crossed[index] if crossed else calibrated(*scored["valid"])
        outcomes = {part: Outcome(*own, held.temperature) for part, own in scored.items()}
        outcomes |= {"cv": Outcome(held.scores, held.labels, held.temperature)} if crossed else {}
        entries[index] = entry(name, points[index], outcomes, select_by)
        if best is None or (entries[index].rank, index) < (entries[best[0]].rank, best[0]):
            best = index, model, outcomes
        if surest is None or (entries[index].log_loss, index) < (entries[surest[0]].log_loss, surest[0]):
            surest = index, outcomes
        del model  # before the next is made
    assert best and surest
    return Search([entries[index] for index in range(len(points))], *best, surest[1])
