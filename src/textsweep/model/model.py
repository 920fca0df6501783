"""A trained model, as users meet it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from textsweep.errors import InputError
from textsweep.model.arguments import as_labels, as_texts, in_memory
from textsweep.model.corpus import View, text_blocks
from textsweep.model.decision import Threshold, decide, probabilities
from textsweep.model.explanation import Explanation, explain
from textsweep.model.training import fit_points
from textsweep.model.weights import Weights
from textsweep.parallel import map_ordered
from textsweep.reading.identity import Seen
from textsweep.settings.learners import LEARNERS, Sweep
from textsweep.simd import has_column_below, join
from textsweep.sparse import Array


class Scored(NamedTuple):
    scores: Array  # [texts, classes]
    known: Array  # whether the text has a word that the model has seen


@dataclass(repr=False, eq=False)
class Model:
    weights: Weights
    temperature: float
    about: dict[str, Any]  # how it was made, and how its training file was read
    seen: Seen
    threshold: Threshold | None = None

    def __repr__(self) -> str:
        learners = " + ".join(member["learner"] for member in self.about["members"])
        features = " + ".join(self.weights.encoders)
        return f"<textsweep model: {learners} on {features}, {len(self.weights.classes)} classes>"

    @property
    def classes_(self) -> Array:
        return np.array(self.weights.classes, object)

    def scored(self, blocks: Iterable[Sequence[str]]) -> Iterator[Scored]:
        """Block by block, for texts that are in NFC."""
        return map_ordered(self._score, blocks)

    def _score(self, texts: Sequence[str]) -> Scored:
        parts, known = [], np.zeros(len(texts), bool)
        for encoder in self.weights.encoders.values():
            parts.append(rows := encoder.transform(encoder.tokenize(encoder.settings, texts)))
            known |= has_column_below(rows, encoder.words)
        return Scored(self.weights.score(join(parts)), known)

    def decision_function(self, texts: Iterable[str]) -> Array:
        """The raw scores: a row per text, and a column for each of `classes_`."""
        blocks = [block.scores for block in self.scored(text_blocks(as_texts(texts)))]
        return np.concatenate(blocks) if blocks else np.empty((0, len(self.weights.classes)), np.float32)

    def predict_proba(self, texts: Iterable[str]) -> Array:
        return probabilities(self.decision_function(texts), self.temperature)

    def predict(self, texts: Iterable[str], threshold: float | None = None) -> Array:
        """A label per text, or None where the model abstains. `threshold` replaces its operating point."""
        scores, classes = self.decision_function(texts), self.weights.classes
        numbers = decide(scores, probabilities(scores, self.temperature), classes, self.rule(threshold))
        return np.array([*classes, None], object)[numbers]

    def rule(self, threshold: float | None) -> Threshold | None:
        if threshold is not None and not (isinstance(threshold, Real) and 0 <= threshold <= 1):
            raise InputError(f"The threshold is a probability from 0 to 1, but it is {threshold!r}.")
        return self.threshold if threshold is None else Threshold(threshold)

    def explain(self, text: str, label: str | None = None) -> Explanation:
        """Each feature's share of the score of `label`, or else of the likeliest class."""
        if not isinstance(text, str):
            raise InputError(f"Expected one text, but got {type(text).__name__}. Pass a string.")
        [text] = as_texts([text])
        scores = self._score([text]).scores
        number = int(scores.argmax()) if label is None else self.weights.classes.number(str(label), "label")
        return explain(self.weights, text, number, scores[0], probabilities(scores, self.temperature)[0])

    def partial_fit(self, texts: Iterable[str], labels: Iterable[Any], passes: int | None = None) -> Self:
        """Goes on learning from new rows, which may bring new classes. The temperature stays as it is."""
        member, *others = self.about["members"]
        if others or not (member["learner"] in LEARNERS and LEARNERS[member["learner"]].online):
            raise InputError(
                f"Only an online learner goes on, which {self} is not. Load an online sweep's model.npz."
            )
        if passes is not None and passes < 1:
            raise InputError(f"passes must be 1 or more, but it is {passes}.")
        names = as_labels(labels)
        classes = self.weights.classes.extended(names)
        features = {name: encoder.settings for name, encoder in self.weights.encoders.items()}
        numbers = classes.numbers(names)
        corpus, identities = in_memory(features, as_texts(texts), numbers, classes, self.about["seed"])
        params = member["params"] | ({"passes": passes} if passes else {})
        sweep = Sweep(features=list(features), learner=member["learner"], params=params, grid={})
        [(_, self.weights)] = fit_points(View(corpus, corpus.part == 0), sweep, [{}], self.weights)
        self.seen = self.seen.adding(identities)
        return self

    def save(self, path: str | Path) -> None:
        from textsweep.model.file import save

        save(self, Path(path))
