"""The classic hashing perceptron (MLWave, "Online Learning Perceptron"), and the averaged one."""

import numpy as np

from textsweep.compiler import kernel
from textsweep.learners.online import Training, learn_pass, snapshots
from textsweep.learners.problem import Fitted, Linear, Problem
from textsweep.settings.learners import AveragedPerceptron, Perceptron
from textsweep.simd import gather
from textsweep.sparse import Array


@kernel
def _learn(
    rows: tuple, labels: Array, cost: Array, weights: Array, bias: Array, lag: Array, clock: Array
) -> int:
    """On a mistake, adds the row to its class and takes it from the predicted one. Returns the mistakes.

    Where `lag` has rows, the bias is learned too, and lag [features + 1, columns] sums each update times its
    moment, so that the mean of all weights so far is weights - lag / clock.
    """
    indptr, indices, data = rows
    columns, errors = len(bias), 0
    score = np.empty(columns, np.float32)
    for i, label in enumerate(labels):
        for k in range(columns):
            score[k] = bias[k]
        gather(indices, data, indptr[i], indptr[i + 1], weights, score)
        guess = score.argmax() if columns > 1 else np.int64(score[0] > 0)
        if guess != label:
            errors += 1
            for side in range(2):
                column = (np.int64(guess) if side else np.int64(label)) - np.int64(columns == 1)
                step = -cost[label] if side else cost[label]
                if column < 0:  # the first of two classes has no column
                    continue
                for at in range(indptr[i], indptr[i + 1]):
                    weights[indices[at], column] += step * data[at]
                if len(lag):
                    for at in range(indptr[i], indptr[i + 1]):
                        lag[indices[at], column] += clock[0] * step * data[at]
                    bias[column] += step
                    lag[-1, column] += clock[0] * step
        clock[0] += 1
    return errors


def _classic(problem: Problem, point: Perceptron) -> Training:
    # Each occurrence of a feature has the value 1, and so moves its weight by this much. Weights are kept as
    # multiples of it, which are whole numbers and exact.
    unit = point.learning_rate * np.log(1 + 1)
    if problem.start:
        weights = (problem.start.weights / unit).astype(np.float32)
    elif point.random_init:
        weights = np.random.default_rng(problem.seed).random(problem.shape, np.float32) / np.float32(unit)
    else:
        weights = np.zeros(problem.shape, np.float32)
    bias = np.full(weights.shape[1], -point.threshold / unit, np.float32)
    state = problem.class_weights(point.class_weight), weights, bias, np.empty((0, 1)), np.zeros(1)

    def current() -> Linear:
        return Linear(weights * np.float32(unit), np.full_like(bias, -point.threshold))

    while True:
        yield (done := learn_pass(problem, _learn, *state)), current
        if done.errors < max(1, point.errors_satisfied):
            return


def _averaged(problem: Problem, point: AveragedPerceptron) -> Training:
    start = problem.start or Linear(
        np.zeros(problem.shape, np.float32), np.zeros(problem.shape[1], np.float32)
    )
    weights, bias = start.weights.copy(), start.bias.copy()
    cost = problem.class_weights(point.class_weight)
    lag, clock = np.zeros((problem.width + 1, len(bias))), np.zeros(1)

    def current() -> Linear:
        return Linear(
            (weights - lag[:-1] / clock).astype(np.float32), (bias - lag[-1] / clock).astype(np.float32)
        )

    while True:
        yield learn_pass(problem, _learn, cost, weights, bias, lag, clock), current


def fit_classic(problem: Problem, points: list[Perceptron]) -> Fitted:
    return snapshots(problem, points, _classic)


def fit_averaged(problem: Problem, points: list[AveragedPerceptron]) -> Fitted:
    return snapshots(problem, points, _averaged)
