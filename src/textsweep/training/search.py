"""Solves a sweep's grid, and judges each point on held-out rows."""

from collections.abc import Iterator
from dataclasses import dataclass

from textsweep.compute.parallel import progress
from textsweep.compute.sparse import Array
from textsweep.model.linear import LinearScorer
from textsweep.model.provenance import Member
from textsweep.model.scores import Scores
from textsweep.settings.data import Part
from textsweep.settings.learners import Sweep
from textsweep.splitting.assignment import Fold, held_out_rows, in_row_order, merged_folds
from textsweep.tasks.task import calibrated, outcome_of
from textsweep.training.corpus import Corpus, FittedFeatures
from textsweep.training.fitting import fit_points, score_rows
from textsweep.training.ranking import Entry, Outcomes, make_entry
from textsweep.training.selection import Candidate

TUNING_FOLDS = 3  # in place of five, which would cost twice as much


@dataclass(frozen=True)
class Search:
    entries: list[Entry]  # in the grid's order
    best: Candidate
    surest: Candidate  # the point with the lowest log loss, which blends better
    scorer: LinearScorer | None  # of the best point, fitted on train


@dataclass(frozen=True)
class Searcher:
    corpus: Corpus
    folds: list[Fold]
    select_by: str
    start: LinearScorer | None = None

    def search(self, name: str, sweep: Sweep, reported: dict[str, Array] | None = None) -> Search:
        """`reported` are the rows of train, valid and test, where each point is also to be scored on those."""
        points, entries = sweep.points(), dict[int, Entry]()
        leaders: dict[str, tuple[object, Candidate, LinearScorer | None]] = {}
        judged = self._on_every_part(sweep, reported) if reported else self._on_held_out_rows(sweep)
        for index, outcomes, converged, scorer in progress(judged, name, "points", len(points)):
            entries[index] = entry = make_entry(name, points[index], outcomes, self.select_by, converged)
            member = Member(
                name,
                sweep.features_at(entry.point),
                sweep.learner,
                dict(sorted((sweep.params | entry.point).items())),
            )
            for role, key in ("best", (entry.rank, index)), ("surest", (entry.log_loss, index)):
                if role not in leaders or key < leaders[role][0]:  # type: ignore[operator]
                    leaders[role] = (
                        key,
                        Candidate(entry, [member], outcomes),
                        scorer if role == "best" else None,
                    )
            del scorer  # before the next is made
        (_, best, scorer), (_, surest, _) = leaders["best"], leaders["surest"]
        return Search([entries[index] for index in range(len(points))], best, surest, scorer)

    def _on_held_out_rows(self, sweep: Sweep) -> Iterator[tuple[int, Outcomes, bool, None]]:
        """Features are fitted inside each fold."""
        points, judged = sweep.points(), held_out_rows(self.folds)
        scores, converged = [list[Scores]() for _ in points], [True] * len(points)
        folds = merged_folds(self.folds, TUNING_FOLDS) if sweep.method.tunes else self.folds
        for fit, held_out in folds:
            features = FittedFeatures(self.corpus, fit)
            for index, scorer in fit_points(features, sweep, points, self.start):
                scores[index].append(score_rows(scorer, features, held_out))
                converged[index] &= scorer.linear.converged
        in_order = in_row_order(folds)
        for index in range(len(points)):
            own, scores[index] = Scores.concatenate(scores[index])[in_order], []
            yield (
                index,
                {"cv": calibrated(self.corpus.task, own, self.corpus.targets[judged])},
                converged[index],
                None,
            )

    def _on_every_part(
        self, sweep: Sweep, reported: dict[str, Array]
    ) -> Iterator[tuple[int, Outcomes, bool, LinearScorer]]:
        """Fits on train. Where there are folds, they still choose and calibrate."""
        corpus, crossed = self.corpus, {}
        for index, outcomes, converged, _ in self._on_held_out_rows(sweep) if len(self.folds) > 1 else ():
            crossed[index] = outcomes["cv"], converged
        features = FittedFeatures(corpus, corpus.part == Part.TRAIN)
        targets = {part: corpus.targets[rows] for part, rows in reported.items()}
        for index, scorer in fit_points(features, sweep, sweep.points(), self.start):
            scores = {part: score_rows(scorer, features, rows) for part, rows in reported.items()}
            cv, converged = crossed.pop(index, (None, True))
            head = cv.head if cv else corpus.task.calibrate(scores["valid"], targets["valid"])
            outcomes = {part: outcome_of(scores[part], targets[part], head) for part in reported}
            yield index, outcomes | ({"cv": cv} if cv else {}), converged and scorer.linear.converged, scorer
            del scorer
