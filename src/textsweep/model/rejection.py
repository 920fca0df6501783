"""Scores the class "none of these" by how unlike every other class a text is."""

from dataclasses import dataclass

import numpy as np

from textsweep.compute.sparse import Array, SparseRows
from textsweep.features.vocabulary import Vocabulary, within_classes
from textsweep.model.scores import Scores
from textsweep.model.softmax_head import SoftmaxHead

UNLIKE = "‹unlike the classes›"
SIGNALS = 8
_RIVALS = 31


def _logits(scores: Scores, head: SoftmaxHead, label: str) -> tuple[Array, Array]:
    """Those of the other classes, with minus infinity in the place of `label`; and whether a place is that one."""
    is_none = scores.numbers == head.classes.index(label)
    return np.where(is_none, -np.inf, scores.values.astype(float) / head.temperature), is_none


def signals(
    scores: Scores, head: SoftmaxHead, label: str, vocabulary: Vocabulary, words: SparseRows
) -> Array:
    """[SIGNALS, rows]: what tells a text of some class from one of none. `vocabulary` has the words of each class."""
    logits, is_none = _logits(scores, head, label)
    top, *others = -np.sort(-logits, axis=1).T[: 1 + _RIVALS]
    others[0] = np.where(np.isfinite(others[0]), others[0], top)  # a fold may have learned a single class
    rivals = np.ma.masked_invalid(others)
    odds = top - np.logaddexp.reduce(others)
    new_words = vocabulary.unknown_shares(
        within_classes(words, head.classes, scores.number_at(logits.argmax(1)))
    )
    own = np.where(is_none, scores.values / head.temperature, -np.inf).max(1)
    lead = (
        np.where(np.isfinite(own), own, rivals.min(0)) - top
    )  # unlearned or unlisted, it counts as the last
    length = np.log1p(np.diff(words.indptr))
    return np.array([odds, top, top - others[0], rivals.mean(0), rivals.std(0), new_words, length, lead])


def with_none_odds(scores: Scores, head: SoftmaxHead, label: str, log_odds: Array) -> Scores:
    """The scores at which the head gives `label` these odds, and the other classes what is left."""
    logits, is_none = _logits(scores, head, label)
    own = head.temperature * (log_odds + np.logaddexp.reduce(logits, axis=1))
    is_none[:, -1] |= ~is_none.any(
        1
    )  # off the shortlist, it takes the last place, whose class joins the rest
    values = np.where(is_none, own[:, None], scores.values).astype(np.float32)
    if scores.shortlist is None or scores.rest is None:
        return Scores(values)
    rest = scores.rest.copy()
    rest[:, 1] = len(head.classes) - values.shape[1]
    return Scores(values, np.where(is_none, head.classes.index(label), scores.shortlist), rest)


@dataclass(frozen=True)
class Rejection:
    """A logistic regression on the signals."""

    label: str
    scales: list[float]  # of each signal, and last the intercept
    vocabulary: Vocabulary

    def __post_init__(self) -> None:
        if len(self.scales) != SIGNALS + 1 or not np.isfinite(self.scales).all():
            raise ValueError("rejection")

    def log_odds(self, found: Array) -> Array:
        return np.einsum("s,sr->r", self.scales[:-1], found) + self.scales[-1]

    def applied(self, scores: Scores, head: SoftmaxHead, words: SparseRows) -> Scores:
        found = signals(scores, head, self.label, self.vocabulary, words)
        return with_none_odds(scores, head, self.label, self.log_odds(found))
