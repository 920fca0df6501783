"""A trained model, as users meet it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from textsweep.compute.parallel import map_ordered, text_blocks
from textsweep.compute.sparse import Array
from textsweep.errors import InputError
from textsweep.features.vocabulary import words_of
from textsweep.model.arguments import as_label_sets, as_texts, joined_columns
from textsweep.model.file import Contents, read_model, write_model
from textsweep.model.head import Head, Threshold
from textsweep.model.rejection import UNLIKE
from textsweep.model.scores import Scores, most_rows, widened
from textsweep.model.seen_file import missing_seen
from textsweep.model.shares import Share
from textsweep.model.softmax_head import SoftmaxHead
from textsweep.reading.identity import Seen


class Scored(NamedTuple):
    """For a block of texts."""

    scores: Scores
    doubts: Array  # why a text's scores say little, or ""


@dataclass(frozen=True)
class Explanation:
    text: str
    label: str
    probability: float
    score: float
    parts: list[Share]  # the strongest first; with the bias, they sum to the score


class Model(Contents):
    def __repr__(self) -> str:
        members = self.provenance.members
        learners = " + ".join(member.learner for member in members)
        features = " + ".join(sorted({name for member in members for name in member.features}))
        return f"<textsweep model: {learners} on {features}, {len(self.head.classes)} classes>"

    @property
    def classes_(self) -> Array:
        return self.head.classes.array.copy()

    def predict(self, texts: Iterable[str], threshold: float | None = None) -> Array:
        """A label per text, or None where the model abstains. `threshold` replaces its operating point."""
        return self.head_at(threshold).labels(self.scores(texts))

    def predict_proba(self, texts: Iterable[str]) -> Array:
        return self.head.all_probabilities(self.scores(texts))

    def decision_function(self, texts: Iterable[str]) -> Array:
        """The raw scores: a row per text, and a column for each of `classes_`."""
        blocks = map_ordered(self._all_scores, self.blocks(self._texts(texts)))
        return np.concatenate([np.empty((0, len(self.head.classes)), np.float32), *blocks])

    def _all_scores(self, texts: Sequence[str]) -> Array:
        values, _ = self.scorer.score_texts(texts)
        return self._with_rejection(values, texts, None).values

    def explain(self, text: str, label: str | None = None) -> Explanation:
        """Each feature's share of the score of `label`, or else of the likeliest class."""
        if not isinstance(text, str):
            raise InputError(f"Expected one text, but got {type(text).__name__}. Pass a string.")
        [text], classes = as_texts([text]), self.head.classes
        [scores], [chances] = self.decision_function([text]), self.predict_proba([text])
        number = int(chances.argmax()) if label is None else classes.number(str(label), "label")
        parts = self.scorer.shares(text, number) if number < len(self.scorer.classes) else []
        if self.rejection and classes[number] == self.rejection.label:
            parts.append(Share(UNLIKE, float(scores[number]) - sum(part.share for part in parts), []))
        parts.sort(key=lambda part: -abs(part.share))
        return Explanation(text, classes[number], float(chances[number]), float(scores[number]), parts)

    def partial_fit(self, texts: Iterable[str], labels: Iterable[Any], passes: int | None = None) -> Self:
        """Goes on learning from new rows, which may bring new classes. The calibration stays as it is."""
        from textsweep.training.online_update import learn_more  # prediction alone never needs it

        learn_more(self, self._texts(texts), as_label_sets(labels), passes)
        return self

    def save(self, path: str | Path) -> None:
        """Writes NAME.npz, and beside it NAME.seen.npz, which need not be shipped."""
        write_model(self, Path(path))

    def head_at(self, threshold: float | None) -> Head:
        if threshold is not None and not (isinstance(threshold, Real) and 0 <= threshold <= 1):
            raise InputError(f"The threshold is a probability from 0 to 1, but it is {threshold!r}.")
        return self.head if threshold is None else self.head.with_threshold(Threshold(threshold))

    def blocks(self, texts: Iterable[str]) -> Iterator[list[str]]:
        return text_blocks(texts, most_rows(len(self.head.classes)))

    def scored(self, texts: Iterable[str]) -> Iterator[Scored]:
        """Block by block, on threads, for texts that are in NFC."""
        return map_ordered(self._score_block, self.blocks(texts))

    def _score_block(self, texts: Sequence[str]) -> Scored:
        values, parts = self.scorer.score_texts(texts)
        doubts, known = np.full(len(texts), "", object), self.scorer.knows_a_word(parts)
        if not known.all():
            doubts[~known] = "no known word"
        if not all(texts):
            doubts[[not text for text in texts]] = "empty text"
        return Scored(self._with_rejection(values, texts, self.shortlist), doubts)

    def _with_rejection(self, values: Array, texts: Sequence[str], shortlist: int | None) -> Scores:
        if not self.rejection:
            return Scores.highest(values, shortlist)
        assert isinstance(self.head, SoftmaxHead)
        wide = widened(values, np.arange(values.shape[1]), len(self.head.classes))
        return self.rejection.applied(Scores.highest(wide, shortlist), self.head, words_of(texts))

    def _texts(self, given: Iterable[str]) -> list[str]:
        """A DataFrame gives the columns that the model was trained on."""
        is_frame = hasattr(given, "columns")
        return as_texts(joined_columns(given, self.provenance.reading.text) if is_frame else given)

    def scores(self, texts: Iterable[str]) -> Scores:
        own = self._texts(texts)
        if len(own) > 1:
            return Scores.concatenate(map_ordered(self._scores, self.blocks(own)))
        return self._scores(own) if own else self._scores([""])[:0]

    def _scores(self, texts: Sequence[str]) -> Scores:
        return self._with_rejection(self.scorer.score_texts(texts)[0], texts, self.shortlist)


def load(path: str | Path) -> Model:
    """Opens a model.npz. It holds no code, and an encoder in it is only arithmetic on its own arrays."""
    return Model(**vars(read_model(path)))


def learned_texts(path: str | Path, model: Model) -> Seen:
    """For the model from that path, where nothing can be judged honestly without them."""
    if not model.seen:
        raise InputError(f"{missing_seen(path)}.")
    return model.seen
