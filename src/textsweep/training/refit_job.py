"""Fits a data set's winner on train and valid, saves it, and tests it."""

from dataclasses import asdict, replace
from typing import NamedTuple

from textsweep.compute.sparse import Array
from textsweep.evaluation.aims import Aims
from textsweep.evaluation.copies import apart_from_copies, has_close_copy
from textsweep.evaluation.figures import CloseCopies, Metrics, NoneFigures, OperatingFigures, OtherSplit
from textsweep.evaluation.operating import Thresholds, at_threshold, intervals_at
from textsweep.evaluation.outcome import Outcome
from textsweep.evaluation.scope import rejection_figures
from textsweep.files.atomic import clear, read_json, write_json
from textsweep.files.folder import Folder
from textsweep.model.model import Model
from textsweep.model.profile import Profile
from textsweep.settings.data import BASELINE, Judging, OperatingPoint, Part, Reading
from textsweep.splitting.assignment import held_out_rows
from textsweep.splitting.folder import SplitFolder
from textsweep.training.corpus import CHECKPOINTS
from textsweep.training.none_of_these import RejectionTuner, Tuned
from textsweep.training.ranking import chooser
from textsweep.training.recipe import Recipe
from textsweep.training.winner import Winner
from textsweep.training.words import Words


class _Judges(NamedTuple):
    """The held-out rows that a threshold is chosen on."""

    outcome: Outcome
    units: Array


def refit_winner(
    results: Folder, winner: Winner, judging: Judging, target: OperatingPoint | None, reading: Reading
) -> None:
    files, split, recipe = winner.files, winner.files.split, winner.recipe
    tested, held_out, words = (
        split.mask("test"),
        chooser(winner.candidate.outcomes),
        Words(recipe.corpus, split),
    )
    tuner = RejectionTuner(recipe, split.folds, words, split.none_label) if split.none_label else None
    tuned = tuner.tune(held_out, ~tested) if tuner else None
    judges = (
        _Judges(tuned.outcome, split.unit[tuned.rows]) if tuned else _Judges(held_out, split.held_out_units)
    )
    thresholds = Thresholds.for_target(*judges, target)
    head = recipe.head.with_threshold(thresholds.require(target).threshold if target else None)

    fit = recipe.refit(~tested, held_out_rows(split.folds), held_out)
    usual = tuned.usual if tuned else held_out
    profile = Profile.of(head, usual.scores, split.held_out_units, words.unknown_shares(split.folds))
    model, test = recipe.model(fit.scorer, ~tested, reading, profile), fit.outcome(tested)
    model.vocabulary = words.vocabulary(~tested)
    if tuner and tuned:
        model.rejection, test = tuned.rejection, tuner.applied(tuned.rejection, test, tested)
    model.head = head.for_classes(fit.scorer.classes.extended([tuned.rejection.label] if tuned else []))
    model.save(results / "model.npz")

    answered = replace(test, head=head.always_answering())
    final = replace(winner.candidate, outcomes=winner.candidate.outcomes | {"test": answered})
    baseline = f"{BASELINE}/refitted.json"
    metrics: Metrics = {
        "task": split.task,
        "select_by": held_out.metric_name(judging.select_by),
        "split_by": split.by,
        "accounting": read_json(results / "corpus/rows.json")["accounting"],
        "majority": recipe.corpus.task.majority(recipe.corpus.targets[~tested], test.targets),
        "baseline": read_json(results / baseline) if baseline in results else None,
        "close_copies": _close_copies(split, model, answered),
        "other_split": _other_split(split, recipe),
        **files.metrics(final, fit.scorer.linear.converged, judging.beta),
    }
    if target:
        metrics["operating_point"] = _operating_figures(
            thresholds, target, judges.outcome, test, split.unit[tested]
        )
    if split.none_label:
        metrics["none_label"] = _none_figures(split.none_label, tuned, judges.outcome, answered)
    write_json(results / "metrics.json", metrics)
    write_json(
        files.folder / "aims.json", asdict(Aims.of(thresholds, judges.outcome, test, split.unit[tested]))
    )
    files.write_candidate(final, "refitted")
    files.write_confusion(final)
    files.write_predictions(final)
    files.write_weights(fit.scorer)
    clear(results.path / CHECKPOINTS)  # this is the last job that tunes


def _close_copies(split: SplitFolder, model: Model, test: Outcome) -> CloseCopies:
    tested = split.mask("test")
    is_copy = model.seen.has_near_copy(split.identities[tested])
    is_copy |= has_close_copy(split.blocks("test"), split.blocks("train", "valid"))
    return apart_from_copies(test, split.unit[tested], is_copy)


def _other_split(split: SplitFolder, recipe: Recipe) -> OtherSplit | None:
    """Where a group is named: the same recipe, with the rows dealt out in the other way."""
    tested = split.other_part == Part.TEST
    if not split.other_by or tested.all() or not tested.any():
        return None
    return {"by": split.other_by, **recipe.fit(~tested).outcome(tested).summary(split.other_unit[tested])}


def _operating_figures(
    thresholds: Thresholds, target: OperatingPoint, held_out: Outcome, test: Outcome, units: Array
) -> OperatingFigures:
    choice = thresholds.require(target)
    return {
        "target": {key: value for key, value in asdict(target).items() if value is not None},
        "threshold": choice.threshold.probability,
        "assured": choice.assured,
        "is_assured": choice.is_assured,
        "rows_needed": None if choice.is_assured else thresholds.rows_needed(target.level),
        "valid": at_threshold(held_out, choice.threshold),
        "test": at_threshold(test, choice.threshold),
        "test_intervals": intervals_at(test, choice.threshold, units),
    }


def _none_figures(label: str, tuned: Tuned | None, held_out: Outcome, test: Outcome) -> NoneFigures:
    return {
        "label": label,
        "tuned_on": tuned.tuned_on if tuned else "its rows, like any class",
        "held_out": rejection_figures(held_out, label),
        "test": rejection_figures(test, label),
    }
