"""The scales at which held-out scores, summed, make the best probabilities. For one model, 1 / temperature."""

from collections.abc import Sequence

import numpy as np

from textsweep.sparse import Array

_MOST_SCORES = 400_000  # a few numbers need no more
_LEAST = 1e-4  # of a scale, for scores of unit spread


def fit_scales(members: Sequence[Array], labels: Array) -> Array:
    """Newton's method on the log loss. As in Platt's method, targets stop short of 0 and 1, so that a few rows
    without a mistake do not end in certainty. Scales stay positive, and so never change a model's label."""
    learned = np.isfinite(members[0]).any(0)  # a class that only test has must change nothing
    every = -(-len(labels) * int(learned.sum()) // _MOST_SCORES)
    sample = np.arange(0, len(labels), every)
    sample = sample[learned[labels[sample]]]
    scores = np.stack([member[sample][:, learned] for member in members]).astype(float)
    labels = (np.cumsum(learned) - 1)[labels[sample]]
    known = np.isfinite(scores[0])
    usable = known[np.arange(len(labels)), labels]
    if not usable.any():
        return np.ones(len(members))
    known, labels = known[usable], labels[usable]
    scores = np.where(known, scores[:, usable], 0)
    scores = (scores - scores.sum(2, keepdims=True) / known.sum(1, keepdims=True)) * known
    spread = np.sqrt((scores**2).mean((1, 2)))
    spread[spread == 0] = 1
    scores /= spread[:, None, None]
    doubt, barred = 2 / (len(labels) + 2), np.where(known, 0, -np.inf)
    wanted = (1 - doubt) * scores[:, np.arange(len(labels)), labels].sum(1)

    def loss(scales: Array) -> tuple[float, Array]:
        logits = np.einsum("m,mrc->rc", scales, scores) + barred
        top = logits.max(1, keepdims=True)
        chances = np.exp(logits - top)
        total = chances.sum(1, keepdims=True)
        return float((np.log(total) + top).sum() - scales @ wanted), chances / total

    scales = np.full(len(members), 2 / len(members))
    value, chances = loss(scales)
    for _ in range(50):
        weighted = scores * chances
        means = weighted.sum(2)
        gradient = means.sum(1) - wanted
        hessian = np.einsum("mrc,nrc->mn", weighted, scores) - np.einsum("mr,nr->mn", means, means)
        free, step = (scales > _LEAST) | (gradient < 0), np.zeros(len(members))
        step[free] = np.linalg.solve(hessian[free][:, free] + 1e-9 * np.eye(free.sum()), gradient[free])
        while np.abs(step).max() > 1e-4 * scales.max():
            if (tried := loss(moved := np.maximum(scales - step, _LEAST)))[0] < value:
                scales, (value, chances) = moved, tried
                break
            step /= 2
        else:
            break
    return scales / spread


def fit_temperature(scores: Array, labels: Array) -> float:
    return float(f"{1 / fit_scales([scores], labels)[0]:.6g}")
