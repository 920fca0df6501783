"""The scales at which held-out scores, summed, make the best probabilities. For one model, 1 / temperature."""

from collections.abc import Callable

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.model.sigmoid_head import sigmoid

MOST_SCORES = 400_000  # a few numbers need no more
_LEAST_SCALE = 1e-4  # for scores of unit spread
_INTERCEPT_PRECISION = 4.0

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
    # Rows run along the last axis, since NumPy is slow over a short one.
    scores, counts = scores.transpose(0, 2, 1).astype(float, order="C"), np.ascontiguousarray(counts.T)
    known = counts > 0
    scores = np.where(known, scores, 0)
    scores = (scores - scores.sum(1, keepdims=True) / known.sum(0)) * known
    spread = np.sqrt((scores**2).mean((1, 2)))
    spread[spread == 0] = 1
    scores /= spread[:, None, None]
    log_counts = np.log(counts, where=known, out=np.full(counts.shape, -np.inf))
    doubt = 2 / (len(truth) + 2)
    wanted = (1 - doubt) * scores[:, truth, np.arange(len(truth))].sum(1)

    def log_loss(scales: Array) -> tuple[float, Callable[[], tuple[Array, Array]]]:
        logits = np.einsum("m,mcr->cr", scales, scores) + log_counts
        top = logits.max(0)
        odds = np.exp(logits - top)
        total = odds.sum(0)

        def derivatives() -> tuple[Array, Array]:
            weighted = scores * (odds / total)
            means = weighted.sum(1)
            second = np.einsum("mcr,ncr->mn", weighted, scores) - np.einsum("mr,nr->mn", means, means)
            return means.sum(1) - wanted, second

        return float((np.log(total) + top).sum() - scales @ wanted), derivatives

    return minimize(log_loss, np.full(len(scores), 2 / len(scores)), _LEAST_SCALE) / spread


def six_digits(value: float) -> float:
    """A fitted number as it is stored, so that the last bits of the arithmetic change no file."""
    return float(f"{value:.6g}")


def logistic_scales(inputs: Array, is_true: Array, positive: int, ridge: float = 0) -> Array:
    """Platt's method: a scale for each row of inputs [inputs, entries], and last an intercept.

    The first `positive` scales stay positive. Targets stop short of 0 and 1. `ridge` pulls the scales toward 0.
    """
    yes = int(is_true.sum())
    wanted = np.where(is_true, (yes + 1) / (yes + 2), 1 / (len(is_true) - yes + 2))
    mean, spread = inputs.mean(1, dtype=float), inputs.std(1, dtype=float)
    spread[spread == 0] = 1
    design = np.vstack([(inputs - mean[:, None]) / spread[:, None], np.ones(len(is_true))])
    target, penalty = design @ wanted, np.append(np.full(len(inputs), ridge), 0)

    def log_loss(parameters: Array) -> tuple[float, Callable[[], tuple[Array, Array]]]:
        logits = parameters @ design
        odds = np.exp(-np.abs(logits))

        def derivatives() -> tuple[Array, Array]:
            chances = np.where(logits > 0, 1, odds) / (1 + odds)
            hessian = (design * (odds / (1 + odds) ** 2)) @ design.T
            return design @ chances - target + penalty * parameters, hessian + np.diag(penalty)

        loss = np.log1p(odds).sum() + logits.clip(0).sum() - parameters @ target
        return float(loss + penalty @ parameters**2 / 2), derivatives

    is_bounded = np.arange(len(design)) < positive
    start = np.append(is_bounded[:-1] / max(positive, 1), np.log(wanted.mean() / (1 - wanted.mean())))
    fitted = minimize(log_loss, start, np.where(is_bounded, _LEAST_SCALE, -np.inf))
    scales = fitted[:-1] / spread
    return np.append(scales, fitted[-1] - scales @ mean)


def shrunk_intercepts(logits: Array, is_true: Array, numbers: Array, labels: int) -> Array:
    """What to add to each label's logits. A normal prior holds that near 0 where few entries speak."""
    intercepts, found = np.zeros(labels), np.bincount(numbers[is_true], minlength=labels)
    for _ in range(4):  # steps of Newton's method
        chances = sigmoid(logits + intercepts[numbers])
        gradient = np.bincount(numbers, chances, labels) - found + _INTERCEPT_PRECISION * intercepts
        intercepts -= (
            gradient / (np.bincount(numbers, chances * (1 - chances), labels) + _INTERCEPT_PRECISION)
        ).clip(-1, 1)
    return intercepts
