"""Solves one sweep, and describes its best point."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from textsweep.evaluation.folder import ModelFolder, figures, rounded
from textsweep.evaluation.ranking import spelled
from textsweep.evaluation.search import search
from textsweep.learners.memory import check_memory, read_shapes
from textsweep.model.model import Model
from textsweep.model.training import Member
from textsweep.report import curves
from textsweep.settings.data import BASELINE, Judging, sweep_folder
from textsweep.settings.features import FeatureSet
from textsweep.settings.learners import Sweep
from textsweep.stages.shared import open_corpus, seen_texts
from textsweep.storage import clear, write_json
from textsweep.tables import write_records


def run(
    folder: Path,
    name: str,
    sweep: Sweep,
    features: dict[str, FeatureSet],
    judging: Judging,
    seed: int,
    reading: dict[str, Any],
) -> None:
    clear(path := folder / sweep_folder(name))
    check_memory(name, sweep, read_shapes(folder, sweep))
    parts, corpus, start = open_corpus(folder, features, [sweep], seed)
    found = search(name, corpus, sweep, parts.folds, judging.select_by, start.weights if start else None)
    members = [Member(name, sweep, found.entries[found.best].point).about()]
    temperature = found.outcomes["valid"].temperature
    about = {"members": members, "seed": seed, "reading": reading}
    Model(found.model, temperature, about, seen_texts(parts, parts.mask("train"), start)).save(
        path / "model.npz"
    )

    own = ModelFolder(path, parts)
    metrics = figures(parts, found.outcomes, corpus.classes, judging.beta)
    write_json(path / "metrics.json", {"members": members, "temperature": temperature} | metrics)
    own.write_outcomes(found.outcomes)
    own.write_outcomes(found.surest, "surest")
    own.write_confusion(found.outcomes, corpus.classes)
    own.write_weights(found.model)
    if name == BASELINE:
        own.write_predictions(found.outcomes, corpus.classes)

    write_json(path / "points.json", list(map(asdict, found.entries)))
    rows = [
        {key: spelled(value) for key, value in entry.point.items()}
        | {key: rounded(value) for key, value in entry.figures.items()}
        for entry in found.entries
    ]
    write_records(path / "scores.tsv", rows)
    curves.sweep_curve(path / "curve.png", name, sweep, found.entries, found.best, judging.select_by)
    if passes := found.model.linear.passes:
        rows = [
            {
                "pass": number,
                "errors": errors,
                "accuracy": rounded(1 - errors / count),
                "rows": count,
                "seconds": rounded(seconds),
            }
            for number, (errors, count, seconds) in enumerate(passes, 1)
        ]
        write_records(path / "passes.tsv", rows)
        curves.passes_curve(path / "passes.png", name, passes)
