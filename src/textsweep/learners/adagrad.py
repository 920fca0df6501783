"""Online logistic regression with a learning rate per weight (AdaGrad: Duchi, Hazan and Singer, JMLR 2011)."""

import numpy as np

from textsweep.compute.compiler import kernel
from textsweep.compute.simd import descend, gather, prefetch_next_row
from textsweep.compute.softmax import highest, softmax
from textsweep.compute.sparse import Array
from textsweep.learners.online import Training, learn_pass, snapshots
from textsweep.learners.problem import Fitted, Problem
from textsweep.model.linear import Linear
from textsweep.model.weights import as_dense
from textsweep.settings.learners import OnlineLogistic

_NEGLIGIBLE = 1e-3  # an error this small moves nothing, which spares most updates of later passes


@kernel
def _learn(rows: tuple, positives: tuple, competing: bool, costs: tuple, rate: float, state: Array) -> int:
    """state: [features + 1, 2 * columns], the bias last. Each row has its weights as multiples of the rate, and then
    their sums of squared gradients, so that one read of the memory serves both."""
    indptr, indices, data = rows
    starts, positive_columns = positives
    row_costs, boosts = costs
    columns, mistakes = state.shape[1] // 2, 0
    p, target = np.empty(columns, np.float32), np.zeros(columns, np.float32)
    constant, one = np.full(1, len(state) - 1, np.int32), np.ones(1, np.float32)
    for i, cost in enumerate(row_costs):
        prefetch_next_row(indices, indptr[i + 1], state)
        for at in range(starts[i], starts[i + 1]):
            target[positive_columns[at]] = 1
        for k in range(columns):
            p[k] = state[-1, k]
        gather(indices, data, indptr[i], indptr[i + 1], state, p)
        for k in range(columns):
            p[k] *= rate
        if competing:
            mistakes += target[highest(p)] == 0
            softmax(p)
        else:
            is_wrong = False
            for k in range(columns):
                is_wrong |= (p[k] > 0) != (target[k] > 0)
                p[k] = np.float32(1) / (np.float32(1) + np.exp(-p[k]))
            mistakes += is_wrong
        moves = False
        for k in range(columns):
            error = p[k] - target[k]
            p[k] = error * (cost * boosts[k] if target[k] else cost) if abs(error) >= _NEGLIGIBLE else 0
            moves, target[k] = moves | (p[k] != 0), 0
        if moves:
            descend(indices, data, indptr[i], indptr[i + 1], state, p)
            descend(constant, one, 0, 1, state, p)
    return mistakes


def _train(problem: Problem, point: OnlineLogistic) -> Training:
    (width, columns), rate = problem.shape, np.float32(point.learning_rate)
    state, costs = np.zeros((width + 1, 2 * columns), np.float32), problem.costs(point.class_weight)
    theta, memory = state[:, :columns], state[:, columns:]
    if start := problem.start:
        theta[:-1], theta[-1] = as_dense(start.weights) / rate, start.bias / rate
        if start.memory is not None:
            memory[:-1] = as_dense(start.memory)
            memory[-1] = memory.max(0)

    def current() -> Linear:
        return Linear(rate * theta[:-1], rate * theta[-1], memory[:-1].copy())

    while True:
        yield learn_pass(problem, _learn, costs, rate, state), current


def fit(problem: Problem, points: list[OnlineLogistic]) -> Fitted:
    return snapshots(problem, points, _train)
