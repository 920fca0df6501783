"""The chosen members and their head, which can be fitted again on any rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.errors import InputError
from textsweep.evaluation.outcome import Outcome
from textsweep.model.head import Head
from textsweep.model.linear import LinearScorer, fold_into_one
from textsweep.model.model import Model
from textsweep.model.profile import Profile
from textsweep.model.provenance import Member, Provenance
from textsweep.model.scores import Scores
from textsweep.reading.identity import Seen
from textsweep.settings.data import Reading
from textsweep.settings.learners import Sweep
from textsweep.splitting.assignment import Fold, held_out_rows, in_row_order
from textsweep.tasks.task import calibrated, outcome_of
from textsweep.training.corpus import Corpus, FittedFeatures
from textsweep.training.fitting import fit_points, score_rows
from textsweep.training.rounding import Rounder

_LEAST_FALL = 0.05


@dataclass(frozen=True)
class Fit:
    """A recipe's scorer, with the features that were fitted for it."""

    scorer: LinearScorer
    features: FittedFeatures
    head: Head

    @cached_property
    def _rounder(self) -> Rounder:
        return Rounder(self.scorer, self.features)

    def rounded(self, coarseness: float) -> Fit:
        """0 leaves it exact."""
        if not coarseness:
            return self
        scorer = self._rounder.rounded(coarseness)
        return Fit(scorer, self.features.with_encoders(scorer.encoders), self.head)

    def outcome(self, rows: Array) -> Outcome:
        return outcome_of(
            score_rows(self.scorer, self.features, rows), self.features.corpus.targets[rows], self.head
        )


@dataclass(frozen=True)
class Recipe:
    corpus: Corpus
    members: list[Member]
    head: Head
    start: Model | None = None  # the model that an online member goes on from
    coarseness: float = 0  # of its rounding

    def fit(self, rows: Array) -> Fit:
        features, scorers = FittedFeatures(self.corpus, rows), []
        for member in self.members:
            sweep = Sweep(features=member.features, learner=member.learner, params=member.params, grid={})
            [(_, scorer)] = fit_points(features, sweep, [{}], self.start.scorer if self.start else None)
            scorers.append((member.scale, scorer))
        return Fit(fold_into_one(scorers) if len(scorers) > 1 else scorer, features, self.head).rounded(
            self.coarseness
        )

    def untuned(self) -> Recipe:
        """A stand-in that is quick to fit, with any encoder left as it was pretrained."""
        members = [
            replace(own, params=own.params | {"epochs": 0}) if own.is_tuned else own for own in self.members
        ]
        return replace(self, members=members)

    def held_out(self, folds: list[Fold]) -> Outcome:
        """The rows that the folds hold out, each scored by its fold's fit, and calibrated anew."""
        scores = [self.fit(fit).outcome(held_out).scores for fit, held_out in folds]
        targets = self.corpus.targets[held_out_rows(folds)]
        return calibrated(self.corpus.task, Scores.concatenate(scores)[in_row_order(folds)], targets)

    def refit(self, rows: Array, held_out: Array, promised: Outcome) -> Fit:
        """Fits on rows that include the held-out ones, which it must then label about as well as it did unseen."""
        fit = self.fit(rows)
        before, after = (own.metric(own.headline) or 0.0 for own in (promised, fit.outcome(held_out)))
        if before - after > max(_LEAST_FALL, 1.5 / np.sqrt(len(promised))):  # three standard errors, at worst
            raise InputError(
                f"Fitted again on all rows, {' + '.join(member.sweep for member in self.members)} scores {after:.3f} "
                f"on rows where it scored {before:.3f} unseen. Its learner is unstable here, so no model was saved. "
                "Remove that sweep, or narrow its grid."
            )
        return fit

    def model(self, scorer: LinearScorer, rows: Array, reading: Reading, profile: Profile) -> Model:
        """The model of a scorer that was fitted on these rows."""
        seen = ((self.start and self.start.seen) or Seen()).adding(self.corpus.identities[rows])
        shortlist = self.corpus.shortlist if len(scorer.classes) > (self.corpus.shortlist or 0) else None
        provenance = Provenance(self.members, self.corpus.seed, reading)
        return Model(
            scorer, self.head.for_classes(scorer.classes), provenance, seen, shortlist, profile=profile
        )
