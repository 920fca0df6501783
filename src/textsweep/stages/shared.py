"""What the stages that train have in common."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from textsweep.evaluation.metrics import Outcome
from textsweep.features.folder import FeatureFolder
from textsweep.model.corpus import Corpus, Tokenized, View
from textsweep.model.file import load
from textsweep.model.model import Model
from textsweep.model.training import Member, fit_members
from textsweep.model.weights import Weights
from textsweep.reading.identity import Seen
from textsweep.settings.data import PARTS
from textsweep.settings.features import FeatureSet
from textsweep.settings.learners import Sweep
from textsweep.sparse import Array
from textsweep.splitting.folder import Parts
from textsweep.storage import read_json


def open_corpus(
    folder: Path, features: dict[str, FeatureSet], sweeps: Iterable[Sweep], seed: int
) -> tuple[Parts, Corpus, Model | None]:
    """With the model that one of the sweeps goes on from, if any does."""
    parts, sets = Parts.open(folder / "split"), {}
    for name, settings in features.items():
        own = FeatureFolder(folder / "features" / name, parts)
        sets[name] = Tokenized(
            settings, [own.tokens(part) for part in PARTS], own.encoder, list(map(own.matrix, PARTS))
        )
    start = next((load(sweep.start_from) for sweep in sweeps if sweep.start_from), None)
    return (
        parts,
        Corpus(
            sets,
            parts.part,
            parts.labels,
            parts.classes.extended(start.weights.classes if start else ()),
            seed,
        ),
        start,
    )


def seen_texts(parts: Parts, rows: Array, start: Model | None) -> Seen:
    return (start.seen if start else Seen()).adding(parts.identities[rows])


@dataclass(frozen=True)
class Winner:
    """The selected recipe, ready to be fitted on any rows."""

    parts: Parts
    corpus: Corpus
    start: Model | None
    members: list[Member]
    temperature: float

    def fit(self, rows: Array, judged: Array) -> tuple[Weights, Outcome]:
        view = View(self.corpus, rows)
        model = fit_members(view, self.members, self.start.weights if self.start else None)
        return model, Outcome(model.score_rows(view, judged), self.corpus.labels[judged], self.temperature)


def open_winner(folder: Path, features: dict[str, FeatureSet], sweeps: dict[str, Sweep], seed: int) -> Winner:
    choice = read_json(folder / "selected" / "choice.json")
    members = [
        Member(item["sweep"], sweeps[item["sweep"]], item["point"], item["scale"])
        for item in choice["members"]
    ]
    opened = open_corpus(folder, features, [member.sweep for member in members], seed)
    return Winner(*opened, members, choice["temperature"])
