"""Which unlabelled texts would teach a model most: those that it is unsure of, and that stand for others.

Each text in turn is the one that most raises how well the uncertain texts are covered, where a text is covered as
far as it is like a labelled or a chosen one. That is the greedy answer to facility location. A text's gain is
discounted by its likeness to the chosen ones, or a large cluster would take several of the first places.
"""

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.compute.sparse_weights import sparse_product, transposed
from textsweep.features.ngrams import Encoder
from textsweep.settings.features import Ngrams

CANDIDATES = 2000  # the least certain texts
MOST_LABELLED = 4000  # a sample of so many stands for all
_MOST_CHARS = 500


def worth_labelling(texts: list[str], margins: Array, labelled: list[str], count: int) -> Array:
    """The places of so many texts, the most useful first. Any start of the list is a good list."""
    chosen = np.argsort(margins, kind="stable")[:CANDIDATES]
    likeness = _likeness([texts[at] for at in chosen], labelled[:MOST_LABELLED])
    doubt = np.exp(-margins[chosen] / (np.median(margins[chosen]) or 1)).astype(np.float32)
    among, covered = likeness[: len(chosen)], likeness[len(chosen) :].max(0, initial=0)
    gains, picks = (among - covered).clip(0) @ doubt, list[int]()
    novelty = np.ones(len(chosen), np.float32)
    while len(picks) < min(count, len(chosen)):
        best = int(gains.argmax())
        # Gains only fall, so old ones are upper bounds.
        gains[best] = novelty[best] * ((among[best] - covered).clip(0) @ doubt)
        if gains.argmax() == best:
            picks.append(best)
            covered, gains[best] = np.maximum(covered, among[best]), -1
            novelty = np.minimum(novelty, 1 - np.sqrt(among[best].clip(0, 1)))
    return chosen[picks]


def _likeness(texts: list[str], labelled: list[str]) -> Array:
    """[texts and then labelled, texts]: the squared cosine, so that only close texts count."""
    tokens = Encoder.tokenize(Ngrams(), [text[:_MOST_CHARS] for text in texts + labelled])
    rows = Encoder.fit(Ngrams(), [tokens]).transform(tokens)
    return sparse_product(rows, transposed(rows.between(0, len(texts)))) ** 2
