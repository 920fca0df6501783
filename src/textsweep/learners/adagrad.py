"""Online logistic regression with a learning rate per weight (AdaGrad: Duchi, Hazan and Singer, JMLR 2011)."""

import numpy as np

from textsweep.compute.compiler import kernel
from textsweep.compute.simd import gather
from textsweep.compute.sparse import Array
from textsweep.learners.online import Training, learn_pass, snapshots
from textsweep.learners.problem import Fitted, Problem
from textsweep.model.linear import Linear
from textsweep.model.weights import as_dense
from textsweep.settings.learners import OnlineLogistic

_NEGLIGIBLE = 1e-3  # an error this small moves nothing, which spares most updates of later passes
_FLOOR = np.float32(1e-6)


@kernel
def _learn(
    rows: tuple, positives: tuple, competing: bool, costs: tuple, rate: float, theta: Array, memory: Array
) -> int:
    """theta, and memory for its sums of squared gradients: [features + 1, columns], the bias last."""
    indptr, indices, data = rows
    starts, positive_columns = positives
    row_costs, boosts = costs
    columns, mistakes = theta.shape[1], 0
    p, target = np.empty(columns, np.float32), np.zeros(columns, np.float32)
    for i, cost in enumerate(row_costs):
        own = positive_columns[starts[i] : starts[i + 1]]
        for k in own:
            target[k] = 1
        for k in range(columns):
            p[k] = theta[-1, k]
        gather(indices, data, indptr[i], indptr[i + 1], theta, p)
        if competing:
            mistakes += p.argmax() != own[0]
            top, norm = p.max(), np.float32(0)
            for k in range(columns):
                p[k] = np.exp(p[k] - top)
                norm += p[k]
            p /= norm
        else:
            is_wrong = False
            for k in range(columns):
                is_wrong |= (p[k] > 0) != (target[k] > 0)
                p[k] = np.float32(1) / (np.float32(1) + np.exp(-p[k]))
            mistakes += is_wrong
        for k in range(columns):
            error = p[k] - target[k]
            if abs(error) < _NEGLIGIBLE:
                continue
            error *= cost * boosts[k] if target[k] else cost
            for at in range(indptr[i], indptr[i + 1] + 1):
                j, x = (indices[at], data[at]) if at < indptr[i + 1] else (np.int32(-1), np.float32(1))
                memory[j, k] += (error * x) ** 2
                theta[j, k] -= rate * error * x / np.sqrt(memory[j, k] + _FLOOR)
        for k in own:
            target[k] = 0
    return mistakes


def _train(problem: Problem, point: OnlineLogistic) -> Training:
    width, columns = problem.shape
    theta, memory = np.zeros((2, width + 1, columns), np.float32)
    if start := problem.start:
        theta[:-1], theta[-1] = as_dense(start.weights), start.bias
        if start.memory is not None:
            memory[:-1] = as_dense(start.memory)
            memory[-1] = memory.max(0)
    state = problem.costs(point.class_weight), np.float32(point.learning_rate), theta, memory

    def current() -> Linear:
        return Linear(theta[:-1].copy(), theta[-1].copy(), memory[:-1].copy())

    while True:
        yield learn_pass(problem, _learn, *state), current


def fit(problem: Problem, points: list[OnlineLogistic]) -> Fitted:
    return snapshots(problem, points, _train)
