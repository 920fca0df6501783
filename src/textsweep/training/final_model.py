"""Makes the model that a data set ends in: the winner fitted on train and valid, rounded, with its threshold."""

from dataclasses import dataclass, replace
from functools import cached_property

from textsweep.compute.sparse import Array
from textsweep.evaluation.operating import Thresholds
from textsweep.evaluation.outcome import Outcome
from textsweep.files.archive import archive_bytes
from textsweep.model.file import model_arrays
from textsweep.model.model import Model
from textsweep.model.profile import Profile
from textsweep.settings.data import OperatingPoint, Reading
from textsweep.splitting.assignment import held_out_rows
from textsweep.splitting.folder import SplitFolder
from textsweep.training.none_of_these import RejectionTuner, Tuned
from textsweep.training.recipe import Fit, Recipe
from textsweep.training.sizing import Trial, coarseness_within, scorer_bytes, too_small
from textsweep.training.words import Words

_MOST_VOCABULARY_SHARE = 0.2  # of a cap; it serves only `drift`
_SPARE_BYTES = 200  # and ten a class, since the head's numbers change with the rounding


@dataclass(frozen=True)
class Final:
    model: Model
    recipe: Recipe
    test: Outcome
    judged: Outcome  # the held-out rows that chose its threshold
    thresholds: Thresholds
    tuned: Tuned | None
    cost_of_cap: float | None = None


@dataclass(frozen=True)
class Finisher:
    split: SplitFolder
    recipe: Recipe
    held_out: Outcome
    target: OperatingPoint | None
    reading: Reading
    max_model_mb: float | None

    @cached_property
    def _words(self) -> Words:
        return Words(self.recipe.corpus, self.split)

    @cached_property
    def _learned(self) -> Array:
        return ~self.split.mask("test")

    def final(self, select_by: str) -> Final:
        recipe, folds = self.recipe, self.split.folds
        # New rows cannot tell which of a starting model's weights matter.
        free = 0 if recipe.start else Trial(recipe, folds[0], select_by).free_coarseness()
        exact = recipe.refit(self._learned, held_out_rows(folds), self.held_out)
        final = self._around(fit := exact.rounded(free), recipe, self.held_out)
        if (
            not self.max_model_mb
            or (excess := archive_bytes(model_arrays(final.model)) - 1e6 * self.max_model_mb) <= 0
        ):
            return final

        room = scorer_bytes(fit) - excess - _SPARE_BYTES - 10 * len(recipe.head.classes)
        if not (coarseness := coarseness_within(exact, room)):
            raise too_small(self.max_model_mb)
        # Such rounding moves the scores, so all that held-out rows decide is decided again.
        held_out = (recipe := replace(recipe, coarseness=coarseness)).held_out(folds)
        final = self._around(exact.rounded(coarseness), replace(recipe, head=held_out.head), held_out)
        return replace(final, cost_of_cap=self.held_out.micro_f1 - held_out.micro_f1)

    def _around(self, fit: Fit, recipe: Recipe, held_out: Outcome) -> Final:
        split, words, tested = self.split, self._words, ~self._learned
        tuner = RejectionTuner(recipe, split.folds, words, split.none_label) if split.none_label else None
        tuned = tuner.tune(held_out, self._learned) if tuner else None
        judged, units = (tuned.outcome, split.unit[tuned.rows]) if tuned else (held_out, split.held_out_units)
        thresholds = Thresholds.for_target(judged, units, self.target)
        head = recipe.head.with_threshold(thresholds.require(self.target).threshold if self.target else None)

        usual = tuned.usual if tuned else held_out
        profile = Profile.of(head, usual.scores, split.held_out_units, words.unknown_shares(split.folds))
        model = recipe.model(fit.scorer, self._learned, self.reading, profile)
        model.head = head.for_classes(fit.scorer.classes.extended([tuned.rejection.label] if tuned else []))
        model.vocabulary, test = (
            words.vocabulary(self._learned),
            replace(fit.outcome(tested), head=recipe.head),
        )
        if tuner and tuned:
            model.rejection, test = tuned.rejection, tuner.applied(tuned.rejection, test, tested)
        vocabulary_bytes = archive_bytes({"words": model.vocabulary.pack()})
        if self.max_model_mb and vocabulary_bytes > _MOST_VOCABULARY_SHARE * 1e6 * self.max_model_mb:
            model.vocabulary, model.profile = None, replace(profile, unknown_words=None)
        return Final(model, recipe, test, judged, thresholds, tuned)
