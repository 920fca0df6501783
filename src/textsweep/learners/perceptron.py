"""The classic hashing perceptron (MLWave, "Online Learning Perceptron"), and the averaged one."""

import numpy as np

from textsweep.compute.compiler import kernel
from textsweep.compute.simd import gather, prefetch_next_row
from textsweep.compute.softmax import highest
from textsweep.learners.online import Training, learn_pass, snapshots
from textsweep.learners.problem import Fitted, Problem
from textsweep.model.linear import Linear
from textsweep.model.weights import as_dense
from textsweep.settings.learners import AveragedPerceptron, Perceptron


@kernel
def _move(rows: tuple, i: int, column: int, step: float, state: tuple) -> None:
    """Adds `step` times row i to a column's weights.

    Where `lag` has rows, the bias is learned too, and lag [features + 1, columns] sums each update times its
    moment, so that the mean of all weights so far is weights - lag / clock.
    """
    indptr, indices, data = rows
    weights, bias, lag, clock = state
    for at in range(indptr[i], indptr[i + 1]):
        weights[indices[at], column] += step * data[at]
    if len(lag):
        for at in range(indptr[i], indptr[i + 1]):
            lag[indices[at], column] += clock[0] * step * data[at]
        bias[column] += step
        lag[-1, column] += clock[0] * step


@kernel
def _learn(rows: tuple, positives: tuple, competing: bool, costs: tuple, state: tuple) -> int:
    """Adds a row to each column that misses it, and takes it from each that claims it wrongly. Returns the mistakes."""
    indptr, indices, data = rows
    starts, positive_columns = positives
    row_costs, boosts = costs
    weights, bias, _, clock = state
    score, mistakes = np.empty(len(bias), np.float32), 0
    for i, cost in enumerate(row_costs):
        prefetch_next_row(indices, indptr[i + 1], weights)
        for k in range(len(bias)):
            score[k] = bias[k]
        gather(indices, data, indptr[i], indptr[i + 1], weights, score)
        guess, is_wrong = highest(score), False
        for k in range(len(bias) if competing else 0):  # only the highest score claims the row
            score[k] = k == guess
        for at in range(starts[i], starts[i + 1]):
            column = np.int64(positive_columns[at])
            if score[column] <= 0:
                _move(rows, i, column, cost * boosts[column], state)
                is_wrong = True
            score[column] = 0
        for k in range(len(bias)):
            if score[k] > 0:
                _move(rows, i, k, -cost, state)
                is_wrong = True
        mistakes += is_wrong
        clock[0] += 1
    return mistakes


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
    costs, state = problem.costs(point.class_weight), (weights, bias, np.empty((0, 1)), np.zeros(1))

    def current() -> Linear:
        return Linear(weights * np.float32(unit), np.full_like(bias, -point.threshold))

    while True:
        yield (done := learn_pass(problem, _learn, costs, state)), current
        if done.errors < max(1, point.errors_satisfied):
            return


def _averaged(problem: Problem, point: AveragedPerceptron) -> Training:
    start = problem.start or Linear(
        np.zeros(problem.shape, np.float32), np.zeros(problem.shape[1], np.float32)
    )
    weights, bias = as_dense(start.weights).copy(), start.bias.copy()
    costs = problem.costs(point.class_weight)
    lag, clock = np.zeros((problem.width + 1, len(bias))), np.zeros(1)

    def current() -> Linear:
        return Linear(
            (weights - lag[:-1] / clock).astype(np.float32), (bias - lag[-1] / clock).astype(np.float32)
        )

    while True:
        yield learn_pass(problem, _learn, costs, (weights, bias, lag, clock)), current


def fit_classic(problem: Problem, points: list[Perceptron]) -> Fitted:
    return snapshots(problem, points, _classic)


def fit_averaged(problem: Problem, points: list[AveragedPerceptron]) -> Fitted:
    return snapshots(problem, points, _averaged)
