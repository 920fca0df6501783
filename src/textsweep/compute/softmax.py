"""One row's scores inside a kernel. NumPy's functions would cost more there than a short row's arithmetic does."""

import numpy as np

from textsweep.compute.compiler import kernel
from textsweep.compute.sparse import Array

LEAST_LOGIT = np.float32(-40)  # any less would slow the arithmetic down


@kernel
def highest(scores: Array) -> int:
    best, top = 0, scores[0]
    for k in range(1, len(scores)):
        best, top = k if scores[k] > top else best, max(scores[k], top)
    return best


@kernel
def softmax(scores: Array) -> float:
    """In place. Returns the logarithm of the sum of their exponentials."""
    top, norm = scores[0], 0.0
    for k in range(len(scores)):
        top = max(top, scores[k])
    for k in range(len(scores)):
        scores[k] = np.exp(max(scores[k] - top, LEAST_LOGIT))
        norm += scores[k]
    for k in range(len(scores)):
        scores[k] *= np.float32(1 / norm)
    return top + np.log(norm)
