"""Fits the winner on train and valid, and tests it."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from textsweep.evaluation.folder import ModelFolder, figures
from textsweep.evaluation.intervals import majority, share_interval
from textsweep.evaluation.operating import at_threshold, choose_threshold
from textsweep.evaluation.selection import chooser
from textsweep.model.model import Model
from textsweep.settings.data import Judging, OperatingPoint
from textsweep.settings.features import FeatureSet
from textsweep.settings.learners import Sweep
from textsweep.stages.shared import Winner, open_winner, seen_texts
from textsweep.storage import read_json, write_json


def run(
    folder: Path,
    features: dict[str, FeatureSet],
    sweeps: dict[str, Sweep],
    seed: int,
    judging: Judging,
    target: OperatingPoint | None,
    reading: dict[str, Any],
) -> None:
    winner = open_winner(folder, features, sweeps, seed)
    parts, classes = winner.parts, winner.corpus.classes
    own, known, tested = (
        ModelFolder(folder / "selected", parts),
        parts.mask("train", "valid"),
        parts.mask("test"),
    )
    outcomes = own.outcomes()
    threshold = (
        choose_threshold(
            chooser(outcomes), parts.unit[np.any([held for _, held in parts.folds], 0)], target, classes
        ).threshold
        if target
        else None
    )
    weights, outcomes["test"] = winner.fit(known, tested)
    members = [member.about() for member in winner.members]
    about = {"members": members, "seed": seed, "reading": reading}
    Model(weights, winner.temperature, about, seen_texts(parts, known, winner.start), threshold).save(
        folder / "model.npz"
    )

    metrics = {
        "members": members,
        "temperature": winner.temperature,
        "select_by": judging.select_by,
        "split_by": parts.by,
        "accounting": read_json(folder / "corpus" / "rows.json")["accounting"],
        "majority": majority(parts.labels[known], parts.labels[tested], classes),
        "other_split": _other_split(winner),
    }
    if target:
        metrics["operating_point"] = {
            "target": {key: value for key, value in asdict(target).items() if value is not None},
            "threshold": threshold and threshold.probability,
            "valid": threshold and at_threshold(chooser(outcomes), threshold, classes),
            "test": threshold and at_threshold(outcomes["test"], threshold, classes),
        }
    own.write_outcomes({"test": outcomes["test"]}, "refitted")
    own.write_confusion(outcomes, classes)
    own.write_predictions(outcomes, classes)
    own.write_weights(weights)
    write_json(folder / "metrics.json", metrics | figures(parts, outcomes, classes, judging.beta))


def _other_split(winner: Winner) -> dict[str, Any] | None:
    """Where a group is named: the same recipe, with the rows dealt out in the other way."""
    parts = winner.parts
    if not parts.other_by or (tested := parts.other_part == 2).all() or not tested.any():
        return None
    _, outcome = winner.fit(~tested, tested)
    return {
        "by": parts.other_by,
        "rows": len(outcome.labels),
        "accuracy": outcome.accuracy,
        "accuracy_interval": share_interval(outcome.right, parts.other_unit[tested]),
        "macro_f1": outcome.macro_f1,
    }
