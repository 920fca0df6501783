"""Saves a data set's final model, and tests it."""

from dataclasses import asdict, replace

from textsweep.compute.sparse import Array
from textsweep.evaluation.aims import Aims
from textsweep.evaluation.copies import apart_from_copies, has_close_copy
from textsweep.evaluation.figures import CloseCopies, Metrics, NoneFigures, OperatingFigures, OtherSplit
from textsweep.evaluation.operating import Thresholds, at_threshold, intervals_at
from textsweep.evaluation.outcome import Outcome
from textsweep.evaluation.scope import rejection_figures
from textsweep.files.atomic import clear, read_json, write_json, write_lines
from textsweep.files.folder import Folder
from textsweep.model.model import Model
from textsweep.model.requirements import requirement_lines
from textsweep.settings.data import BASELINE, Judging, OperatingPoint, Part, Reading
from textsweep.splitting.folder import SplitFolder
from textsweep.training.corpus import CHECKPOINTS
from textsweep.training.final_model import Finisher
from textsweep.training.none_of_these import Tuned
from textsweep.training.ranking import chooser
from textsweep.training.recipe import Recipe
from textsweep.training.winner import Winner


def refit_winner(
    results: Folder,
    winner: Winner,
    judging: Judging,
    target: OperatingPoint | None,
    reading: Reading,
    max_model_mb: float | None,
) -> None:
    files, split, held_out = winner.files, winner.files.split, chooser(winner.candidate.outcomes)
    final = Finisher(split, winner.recipe, held_out, target, reading, max_model_mb).final(judging.select_by)
    model, corpus, tested = final.model, final.recipe.corpus, split.mask("test")
    model.save(results / "model.npz")
    write_lines(results / "requirements.txt", requirement_lines(model))

    answered = replace(
        final.test, head=final.test.head.with_threshold(model.head.threshold).always_answering()
    )
    candidate = replace(winner.candidate, outcomes=winner.candidate.outcomes | {"test": answered})
    baseline, units = f"{BASELINE}/refitted.json", split.unit[tested]
    metrics: Metrics = {
        "task": split.task,
        "select_by": held_out.metric_name(judging.select_by),
        "split_by": split.by,
        "accounting": read_json(results / "corpus/rows.json")["accounting"],
        "majority": corpus.task.majority(corpus.targets[~tested], answered.targets),
        "baseline": read_json(results / baseline) if baseline in results else None,
        "close_copies": _close_copies(split, model, answered),
        "other_split": _other_split(split, final.recipe),
        "size": {
            "megabytes": (results / "model.npz").stat().st_size / 1e6,
            "held_out_cost": final.cost_of_cap,
        },
        **files.metrics(candidate, model.scorer.linear.converged, judging.beta),
    }
    if target:
        metrics["operating_point"] = _operating_figures(
            final.thresholds, target, final.judged, final.test, units
        )
    if split.none_label:
        metrics["none_label"] = _none_figures(split.none_label, final.tuned, final.judged, answered)
    write_json(results / "metrics.json", metrics)
    write_json(files.folder / "aims.json", asdict(Aims.of(final.thresholds, final.judged, final.test, units)))
    files.write_candidate(candidate, "refitted")
    files.write_confusion(candidate)
    files.write_predictions(candidate)
    files.write_weights(model.scorer)
    clear(results.path / CHECKPOINTS)  # this is the last job that tunes


def _close_copies(split: SplitFolder, model: Model, test: Outcome) -> CloseCopies:
    tested = split.mask("test")
    assert model.seen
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
