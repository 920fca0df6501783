"""Logistic regression by Newton's method with conjugate gradients, with scikit-learn's objective and `tol`.

Along a path of C, each fit starts where the last two point, and so needs about one Newton step.
Parameters are one array [features + 1, classes or 1], with the bias in the last row.
"""

from typing import NamedTuple

import numpy as np

from textsweep.compiler import kernel
from textsweep.learners.problem import Fitted, Problem, linear, paths
from textsweep.settings.learners import Logistic
from textsweep.simd import gather, scatter, transposed_product
from textsweep.sparse import Array

_MAX_NEWTON_STEPS = 100
_MAX_CG_STEPS = 250
_SHORTEST_STEP = 1e-3


@kernel
def _loss(rows: tuple, labels: Array, cost: Array, theta: Array, chances: Array, gradient: Array) -> float:
    """The weighted log loss. Fills the rows' probabilities, and adds to the gradient."""
    indptr, indices, data = rows
    columns, total = theta.shape[1], 0.0
    binary, error = columns == 1, np.empty(columns, np.float32)
    for i, label in enumerate(labels):
        p = chances[i]
        for k in range(columns):
            p[k] = theta[-1, k]
        gather(indices, data, indptr[i], indptr[i + 1], theta, p)
        own = label - binary  # -1 for the first of two classes, whose score is 0
        top = max(p.max(), np.float32(0)) if binary else p.max()
        total += cost[i] * np.float64(top - (p[own] if own >= 0 else 0))
        norm = np.exp(-np.float64(top)) if binary else 0.0
        for k in range(columns):
            p[k] = np.exp(max(p[k] - top, np.float32(-40)))  # any less would slow the arithmetic down
            norm += p[k]
        total += cost[i] * np.log(norm)
        for k in range(columns):
            p[k] /= norm
            error[k] = cost[i] * (p[k] - (k == own))
            gradient[-1, k] += error[k]
        scatter(indices, data, indptr[i], indptr[i + 1], gradient, error)
    return total


@kernel
def _add_hessian_product(rows: tuple, cost: Array, chances: Array, vector: Array, out: Array) -> None:
    indptr, indices, data = rows
    columns = vector.shape[1]
    z = np.empty(columns, np.float32)
    for i in range(len(chances)):
        for k in range(columns):
            z[k] = vector[-1, k]
        gather(indices, data, indptr[i], indptr[i + 1], vector, z)
        mean = np.float32(0)
        for k in range(columns):
            mean += chances[i, k] * z[k]
        for k in range(columns):
            z[k] = cost[i] * chances[i, k] * (z[k] - mean)
            out[-1, k] += z[k]
        scatter(indices, data, indptr[i], indptr[i + 1], out, z)


class _Point(NamedTuple):
    theta: Array
    value: float
    gradient: Array
    chances: Array


class _Objective:
    def __init__(self, problem: Problem, point: Logistic) -> None:
        self.problem, self.ridge = problem, np.float32(1 / point.C)
        self.cost = problem.class_weights(point.class_weight)[problem.labels]

    def _penalized(self, theta: Array) -> Array:
        out = theta * self.ridge
        out[-1] = 0
        return out

    def at(self, theta: Array) -> _Point:
        gradient, chances = self._penalized(theta), np.empty((len(self.cost), theta.shape[1]), np.float32)
        penalty = (gradient * theta).sum(dtype=float) / 2
        loss = _loss(self.problem.rows.arrays, self.problem.labels, self.cost, theta, chances, gradient)
        return _Point(theta, loss + penalty, gradient, chances)

    def newton_step(self, here: _Point, accuracy: float) -> Array:
        """Solves hessian @ step = -gradient, with a share of the Hessian's diagonal as the preconditioner."""
        spread = self.cost[:, None] * here.chances * (1 - here.chances)
        diagonal = np.vstack([transposed_product(self.problem.squares, spread), spread.sum(0)])
        inverse = 1 / (self.ridge + np.float32(0.1) * diagonal)
        step, residual = np.zeros_like(here.theta), -here.gradient
        direction = inverse * residual
        size = first = np.vdot(residual, direction)
        for _ in range(_MAX_CG_STEPS):
            curved = self._penalized(direction)
            _add_hessian_product(self.problem.rows.arrays, self.cost, here.chances, direction, curved)
            if not (curvature := np.vdot(direction, curved)) > 0:
                break
            step += size / curvature * direction
            residual -= size / curvature * curved
            scaled = inverse * residual
            size, last = np.vdot(residual, scaled), size
            if size <= accuracy**2 * first:
                break
            direction *= size / last
            direction += scaled
        return step

    def minimize(self, here: _Point, tol: float, least_steps: int) -> _Point:
        for taken in range(_MAX_NEWTON_STEPS):
            if taken >= least_steps and np.abs(here.gradient).max() <= tol * self.cost.sum():
                break
            step, length = self.newton_step(here, 0.2), 1.0
            slope = float(np.vdot(here.gradient, step))
            while (
                not (there := self.at(here.theta + np.float32(length) * step)).value
                < here.value + 1e-4 * length * slope
            ):
                if (length := length / 2) < _SHORTEST_STEP:
                    return here  # float32 can tell no better point
            here = there
        return here


def fit(problem: Problem, points: list[Logistic]) -> Fitted:
    width, columns = problem.shape
    zeros = np.zeros((width + 1, columns), np.float32)
    # Where only `tol` differs, a stricter fit goes on from a looser one, exactly as if it had run alone.
    by_tolerance = len({point.C for point in points}) == 1
    for path in paths(points, "tol" if by_tolerance else "C"):
        solved: list[tuple[float, Array]] = []
        for index, point in reversed(path) if by_tolerance else path:
            objective = _Objective(problem, point)
            start = objective.at(solved[-1][1] if solved else zeros)
            if len(solved) == 2 and not by_tolerance:
                (older_c, older), (last_c, last) = solved
                reach = np.float32(np.log(point.C / last_c) / np.log(last_c / older_c))
                start = min(start, objective.at(last + reach * (last - older)), key=lambda guess: guess.value)
            # A warm start may pass a loose `tol` untouched, and would then be the last C's model under a new name.
            theta = objective.minimize(
                start, point.tol, least_steps=int(bool(solved) and not by_tolerance)
            ).theta
            solved = [*solved[-1:], (point.C, theta)]
            yield index, linear(theta[:-1], theta[-1] - (theta[-1].mean() if columns > 1 else 0))
