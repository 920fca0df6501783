"""Tables of predictions, for the command and the workflow alike."""

from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np

from textsweep.model.head import Columns, Head
from textsweep.model.model import Model
from textsweep.model.scores import Scores

Chunks = Iterable[tuple[list[str], list[str]]]  # ids, which may be empty, and clean texts


def answer_blocks(
    model: Model, head: Head, chunks: Chunks, top: int | None = None
) -> Iterator[tuple[list[str], Scores, Columns]]:
    """Block by block: the ids, the scores, and the columns of answers."""
    waiting = deque[str]()

    def texts() -> Iterator[str]:
        for ids, own in chunks:
            waiting.extend(ids)
            yield from own

    for scores, doubts in model.scored(texts()):
        columns = head.answers(scores, top)
        columns["note"] = np.where(doubts == "", np.array(columns["note"], object), doubts).tolist()
        yield [waiting.popleft() for _ in range(len(scores) if waiting else 0)], scores, columns


def with_keys(keys: Columns, columns: Columns) -> Columns:
    """The keys to join on, and then the other columns. A key that is called like one of those is renamed `id`."""
    return {"id" if name in columns else name: values for name, values in keys.items()} | columns
