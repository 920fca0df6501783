"""Fits a data set's winner on train and valid, saves it, and tests it."""

from dataclasses import asdict, dataclass, replace
from typing import Self

from textsweep.evaluation.copies import apart_from_copies, has_close_copy
from textsweep.evaluation.figures import CloseCopies, Metrics, OperatingFigures, OtherSplit
from textsweep.evaluation.operating import Choice, at_threshold, choose_threshold
from textsweep.evaluation.outcome import Outcome
from textsweep.files.atomic import clear, read_json, write_json
from textsweep.files.folder import Folder
from textsweep.model.model import Model
from textsweep.settings.data import BASELINE, SELECTED, Judging, OperatingPoint, Part, Reading
from textsweep.settings.features import FeatureSet
from textsweep.settings.learners import Sweep
from textsweep.splitting.assignment import held_out_rows
from textsweep.splitting.folder import SplitFolder
from textsweep.training.corpus import CHECKPOINTS
from textsweep.training.model_folder import ModelFolder
from textsweep.training.ranking import chooser
from textsweep.training.recipe import Recipe
from textsweep.training.selection import Candidate
from textsweep.training.sweep_job import open_corpus


@dataclass(frozen=True)
class Winner:
    files: ModelFolder
    candidate: Candidate  # as fitted on train alone
    recipe: Recipe

    @classmethod
    def open(
        cls, results: Folder, features: dict[str, FeatureSet], sweeps: dict[str, Sweep], seed: int
    ) -> Self:
        files = ModelFolder(results.subfolder(SELECTED), SplitFolder.open(results.subfolder("split")))
        candidate = files.candidate("winner")
        used = {name: features[name] for member in candidate.members for name in member.features}
        corpus, start = open_corpus(
            results, files.split, used, seed, sweeps[candidate.members[0].sweep].start_from
        )
        return cls(
            files, candidate, Recipe(corpus, candidate.members, chooser(candidate.outcomes).head, start)
        )


def refit_winner(
    results: Folder, winner: Winner, judging: Judging, target: OperatingPoint | None, reading: Reading
) -> None:
    files, split, recipe = winner.files, winner.files.split, winner.recipe
    tested, judged, held_out = (
        split.mask("test"),
        held_out_rows(split.folds),
        chooser(winner.candidate.outcomes),
    )
    choice = choose_threshold(held_out, split.unit[judged], target) if target else None

    fit = recipe.refit(~tested, judged, held_out)
    model, test = recipe.model(fit.scorer, ~tested, reading), fit.outcome(tested)
    model.head = model.head.with_threshold(choice.threshold if choice else None)
    final = replace(winner.candidate, outcomes=winner.candidate.outcomes | {"test": test})

    baseline = f"{BASELINE}/refitted.json"
    metrics: Metrics = {
        "task": split.task,
        "select_by": held_out.metric_name(judging.select_by),
        "split_by": split.by,
        "accounting": read_json(results / "corpus/rows.json")["accounting"],
        "majority": recipe.corpus.task.majority(recipe.corpus.targets[~tested], test.targets),
        "baseline": read_json(results / baseline) if baseline in results else None,
        "close_copies": _close_copies(split, model, test),
        "other_split": _other_split(split, recipe),
        **files.metrics(final, fit.scorer.linear.converged, judging.beta),
    }
    if choice and target:
        metrics["operating_point"] = _operating_figures(choice, target, held_out, test)

    model.save(results / "model.npz")
    write_json(results / "metrics.json", metrics)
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
    choice: Choice, target: OperatingPoint, held_out: Outcome, test: Outcome
) -> OperatingFigures:
    return {
        "target": {key: value for key, value in asdict(target).items() if value is not None},
        "threshold": choice.threshold.probability,
        "assured": choice.assured,
        "is_assured": choice.is_assured,
        "rows_needed": choice.rows_needed,
        "valid": at_threshold(held_out, choice.threshold),
        "test": at_threshold(test, choice.threshold),
    }
