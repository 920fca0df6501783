"""The scales at which held-out scores, summed, make the best probabilities. For one model, 1 / temperature."""

from collections.abc import Callable

import numpy as np

from textsweep.compute.sparse import Array

MOST_SCORES = 400_000  # a few numbers need no more
_LEAST_SCALE = 1e-4  # for scores of unit spread

# From parameters to the loss, and to a function that gives its gradient and Hessian there.
Objective = Callable[[Array], tuple[float, Callable[[], tuple[Array, Array]]]]


def minimize(objective: Objective, start: Array, least: Array | float) -> Array:
    """Newton's method with lower bounds, for a handful of parameters."""
    here, (value, derivatives) = start, objective(start)
    for _ in range(50):
        gradient, hessian = derivatives()
        free, step = (here > least) | (gradient < 0), np.zeros(len(here))
        step[free] = np.linalg.solve(hessian[free][:, free] + 1e-9 * np.eye(free.sum()), gradient[free])
        while np.abs(step).max() > 1e-4 * np.abs(here).max():
            there = np.maximum(here - step, least)
            if (tried := objective(there))[0] < value:
                here, (value, derivatives) = there, tried
                break
            step /= 2
        else:
            break
    return here


def softmax_scales(scores: Array, counts: Array, truth: Array) -> Array:
    """scores: [members, rows, columns]. counts: how many classes each column stands for. truth: each row's column.

    As in Platt's method, targets stop short of 0 and 1, so that a few rows without a mistake do not end in
    certainty. Scales stay positive, and so never change a model's label.
    """
    known = counts > 0
    scores = np.where(known, scores, 0).astype(float)
    scores = (scores - scores.sum(2, keepdims=True) / known.sum(1, keepdims=True)) * known
    spread = np.sqrt((scores**2).mean((1, 2)))
    spread[spread == 0] = 1
    scores /= spread[:, None, None]
    log_counts = np.log(counts, where=known, out=np.full(counts.shape, -np.inf))
    doubt = 2 / (len(truth) + 2)
    wanted = (1 - doubt) * scores[:, np.arange(len(truth)), truth].sum(1)

    def log_loss(scales: Array) -> tuple[float, Callable[[], tuple[Array, Array]]]:
        logits = np.einsum("m,mrc->rc", scales, scores) + log_counts
        top = logits.max(1, keepdims=True)
        odds = np.exp(logits - top)
        total = odds.sum(1, keepdims=True)

        def derivatives() -> tuple[Array, Array]:
            weighted = scores * (odds / total)
            means = weighted.sum(2)
            return means.sum(1) - wanted, np.einsum("mrc,nrc->mn", weighted, scores) - np.einsum(
                "mr,nr->mn", means, means
            )

        return float((np.log(total) + top).sum() - scales @ wanted), derivatives

    return minimize(log_loss, np.full(len(scores), 2 / len(scores)), _LEAST_SCALE) / spread


def six_digits(value: float) -> float:
    """A fitted number as it is stored, so that the last bits of the arithmetic change no file."""
    return float(f"{value:.6g}")
