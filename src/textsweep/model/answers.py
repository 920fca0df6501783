"""A stream of texts to a stream of answers, one for one."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from textsweep.model.corpus import text_blocks
from textsweep.model.decision import ABSTAIN, Threshold, decide, probabilities
from textsweep.model.model import Model
from textsweep.sparse import Array

_NOTES = np.array(["", "moved by threshold", "abstained", "no known word", "empty text"], object)


@dataclass(frozen=True)
class Answers:
    """For a block of texts."""

    scores: Array
    chances: Array
    numbers: Array  # of the answer's class, or ABSTAIN
    notes: list[str]

    def ranked(self, top: int) -> tuple[Array, Array]:
        """The answer and the next likeliest classes, and their probabilities. Each is [texts, top]."""
        rows = np.arange(len(self.numbers))
        order = np.where(self.numbers == ABSTAIN, self.scores.argmax(1), self.numbers)[:, None]
        if top > 1:
            scores = self.scores.copy()
            scores[rows, order[:, 0]] = np.inf
            order = np.argsort(-scores, axis=1, kind="stable")[:, :top]
        chances = self.chances[rows[:, None], order]
        order[self.numbers == ABSTAIN, 0] = ABSTAIN
        return order, chances


def answer_blocks(
    model: Model, blocks: Iterable[list[str]], threshold: Threshold | None
) -> Iterator[Answers]:
    filled = deque[Array]()

    def noted(block: list[str]) -> list[str]:
        filled.append(np.fromiter(map(bool, block), bool, len(block)))
        return block

    for scores, known in model.scored(map(noted, blocks)):
        chances = probabilities(scores, model.temperature)
        numbers = decide(scores, chances, model.weights.classes, threshold)
        notes = np.select(
            [~filled.popleft(), ~known, numbers == ABSTAIN, numbers != scores.argmax(1)], [4, 3, 2, 1]
        )
        yield Answers(scores, chances, numbers, _NOTES[notes].tolist())


def answer_rows(
    model: Model, rows: Iterable[tuple[str, str]], threshold: Threshold | None
) -> Iterator[tuple[list[str], Answers]]:
    """For rows of an id and a text: block by block, the ids and the answers."""
    ids = deque[str]()

    def texts() -> Iterator[str]:
        for name, text in rows:
            ids.append(name)
            yield text

    for answers in answer_blocks(model, text_blocks(texts()), threshold):
        yield [ids.popleft() for _ in answers.notes], answers
