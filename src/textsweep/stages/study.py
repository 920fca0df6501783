"""The winner's learning curve, and the labels that it doubts."""

from itertools import islice
from pathlib import Path

from textsweep.evaluation.folder import ModelFolder, write_predictions
from textsweep.evaluation.study import cross_fit, suspects
from textsweep.settings.data import PARTS
from textsweep.settings.features import FeatureSet
from textsweep.settings.learners import Sweep
from textsweep.stages.shared import open_winner
from textsweep.storage import write_json

_SHOWN = 30


def run(folder: Path, features: dict[str, FeatureSet], sweeps: dict[str, Sweep], seed: int) -> None:
    winner = open_winner(folder, features, sweeps, seed)
    parts, classes, own = winner.parts, winner.corpus.classes, ModelFolder(folder / "selected", winner.parts)
    unseen, curve = cross_fit(parts, lambda fit, judged: winner.fit(fit, judged)[1], own.outcomes(), seed)
    rows = suspects(unseen)
    doubted, texts = unseen[rows], parts.texts_at(rows)
    cells = zip((PARTS[part] for part in parts.part[rows]), texts, strict=True)
    write_predictions(own.path / "suspect_labels.tsv", cells, doubted, classes, "split")
    shown = [
        {
            "label": classes[label],
            "predicted": classes[guess],
            "probability": float(chance),
            "text": text[:1000],
        }
        for label, guess, chance, text in islice(
            zip(doubted.labels, doubted.predicted, doubted.confidence, texts, strict=True), _SHOWN
        )
    ]
    write_json(
        own.path / "study.json", {"learning_curve": curve, "suspect_rows": len(rows), "suspects": shown}
    )
