"""The rows of each step of fine-tuning. They follow from the texts' lengths and the seed, never from the clock."""

import math

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.settings.learners import Finetune

_BATCH_ROWS = 32
_BATCH_TOKENS = 2048  # long texts come in smaller batches, which buys more steps
_LEAST_ROWS = 8
_JITTER = 0.05  # of a length, so that batches differ between epochs


def plan_epochs(lengths: Array, settings: Finetune, seed: int) -> list[list[Array]]:
    """The batches of each epoch. Texts of like length go together, so that little time goes to padding."""
    random, epochs, left = np.random.default_rng(seed), [], settings.tokens
    rows = int(np.clip(_BATCH_TOKENS // lengths.mean(), _LEAST_ROWS, _BATCH_ROWS))
    for _ in range(settings.epochs):
        by_length = np.argsort(lengths * random.uniform(1 - _JITTER, 1 + _JITTER, len(lengths)))
        batches = np.array_split(by_length, math.ceil(len(lengths) / rows))
        batches = [batches[at] for at in random.permutation(len(batches))]
        spent = np.cumsum([lengths[batch].sum() for batch in batches])
        if affordable := batches[: np.searchsorted(spent, left, "right")]:
            epochs.append(affordable)
        if (left := left - spent[-1]) <= 0:
            break
    return epochs
