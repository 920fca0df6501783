"""Logistic regression by Newton's method with conjugate gradients, with scikit-learn's objective and `tol`.

Along a path of C, each fit starts where the last two point, and so needs about one Newton step.
Parameters are one array [features + 1, columns], with the bias in the last row.
"""

from typing import NamedTuple

import numpy as np

from textsweep.compute.compiler import kernel
from textsweep.compute.simd import gather, scatter, transposed_product
from textsweep.compute.softmax import LEAST_LOGIT, softmax
from textsweep.compute.sparse import Array
from textsweep.learners.problem import Fitted, Problem, linear, paths
from textsweep.model.linear import Linear
from textsweep.settings.learners import Logistic

_MAX_NEWTON_STEPS = 200
_MAX_CG_STEPS = 250
_RESOLUTION = 1e-7  # float32 cannot tell losses apart that differ by a smaller share
_NEGLIGIBLE = (
    1e-3  # a fit that rounding stops has converged, if Newton's step promised no more than this share
)
_FLAT = 0.02  # of the mean curvature: such a row is all but certain, and the Hessian does without it
_GAP_PER_TOL = 10  # at the default `tol`, a fit that is provably within 0.1% of the least loss needs no step
_GAIN_PER_TOL = 100  # at the default `tol`, a fit goes on until a step gains under 1% of the loss


@kernel
def _softmax_loss(scores: Array, column: int, error: Array) -> float:
    """One row's log loss. Turns its scores into probabilities, and fills the loss's gradient by them."""
    own = scores[column]
    loss = softmax(scores) - own
    for k in range(len(scores)):
        error[k] = scores[k] - (k == column)
    return loss


@kernel
def _sigmoid_loss(scores: Array, columns: Array, boosts: Array, error: Array) -> float:
    """Likewise for a yes or no per score, where `columns` are the yeses. Turns the scores into curvatures."""
    for k in columns:  # a positive is a negative with the opposite score
        scores[k] = -scores[k]
    loss, product = 0.0, 1.0
    for k in range(len(scores)):
        odds = np.exp(max(-abs(scores[k]), LEAST_LOGIT))
        loss, product = loss + max(np.float64(scores[k]), 0.0), product * (1.0 + odds)
        if product > 1e200:  # one logarithm serves many columns
            loss, product = loss + np.log(product), 1.0
        error[k] = (np.float32(1) if scores[k] > 0 else odds) / (np.float32(1) + odds)
        scores[k] = odds / (np.float32(1) + odds) ** 2
    for k in columns:
        if boosts[k] != 1:
            loss -= (boosts[k] - 1) * np.log(max(1.0 - error[k], 1e-17))
        error[k], scores[k] = -boosts[k] * error[k], boosts[k] * scores[k]
    return loss + np.log(product)


@kernel
def _loss(rows: tuple, positives: tuple, competing: bool, costs: tuple, theta: Array, out: tuple) -> float:
    """The weighted log loss. Fills `chances` [rows, columns] for the Hessian, and adds to the gradient."""
    indptr, indices, data = rows
    starts, columns = positives
    row_costs, boosts = costs
    chances, gradient = out
    total, scores, error = 0.0, np.empty(theta.shape[1], np.float32), np.empty(theta.shape[1], np.float32)
    for i, cost in enumerate(row_costs):
        for k in range(len(scores)):
            scores[k] = theta[-1, k]
        gather(indices, data, indptr[i], indptr[i + 1], theta, scores)
        if competing:
            total += cost * _softmax_loss(scores, columns[starts[i]], error)
        else:
            total += cost * _sigmoid_loss(scores, columns[starts[i] : starts[i + 1]], boosts, error)
        for k in range(len(scores)):
            chances[i, k] = scores[k]
            error[k] *= cost
            gradient[-1, k] += error[k]
        scatter(indices, data, indptr[i], indptr[i + 1], gradient, error)
    return total


@kernel
def _add_hessian_product(
    rows: tuple, curved_rows: Array, competing: bool, cost: Array, chances: Array, vector: Array, out: Array
) -> None:
    indptr, indices, data = rows
    columns = vector.shape[1]
    z = np.empty(columns, np.float32)
    for i in curved_rows:
        for k in range(columns):
            z[k] = vector[-1, k]
        gather(indices, data, indptr[i], indptr[i + 1], vector, z)
        mean = np.float32(0)
        for k in range(columns if competing else 0):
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
    gain: float = np.inf  # the share of the loss that the step to this point removed


class _Objective:
    def __init__(self, problem: Problem, point: Logistic) -> None:
        self.problem, self.ridge = problem, np.float32(1 / point.C)
        self.costs, self.competing = problem.costs(point.class_weight), problem.loss.competing
        self.cost = self.costs.rows

    def cold_start(self) -> _Point:
        """No weights, and the bias that fits the sizes of the classes."""
        width, columns = self.problem.shape
        theta = np.zeros((width + 1, columns), np.float32)
        theta[-1] = self.problem.loss.prior_bias(self.costs)
        return self.at(theta)._replace(gain=1.0)

    def _penalized(self, theta: Array) -> Array:
        out = theta * self.ridge
        out[-1] = 0
        return out

    def at(self, theta: Array) -> _Point:
        gradient, chances = self._penalized(theta), np.empty((len(self.cost), theta.shape[1]), np.float32)
        penalty = (gradient * theta).sum(dtype=float) / 2
        rows, positives = self.problem.rows.arrays, self.problem.positives(slice(0, len(chances)))
        loss = _loss(rows, positives, self.competing, tuple(self.costs), theta, (chances, gradient))
        return _Point(theta, loss + penalty, gradient, chances)

    def newton_step(self, here: _Point, accuracy: float) -> Array:
        """Solves hessian @ step = -gradient, with a share of the Hessian's diagonal as the preconditioner."""
        spread = self.cost[:, None] * here.chances * (1 - here.chances if self.competing else 1)
        curvatures = np.einsum("rc->r", spread)
        curved_rows = np.flatnonzero(curvatures >= _FLAT * curvatures.mean())
        diagonal = np.vstack([transposed_product(self.problem.squares, spread), spread.sum(0)])
        inverse = 1 / (self.ridge + np.float32(0.1) * diagonal)
        step, residual = np.zeros_like(here.theta), -here.gradient
        direction = inverse * residual
        size = first = np.vdot(residual, direction)
        for _ in range(_MAX_CG_STEPS):
            curved = self._penalized(direction)
            _add_hessian_product(
                self.problem.rows.arrays,
                curved_rows,
                self.competing,
                self.cost,
                here.chances,
                direction,
                curved,
            )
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

    def line_search(self, here: _Point, step: Array) -> _Point | None:
        """Halves the step until the loss falls (Armijo's rule). None where float32 can tell no better point.

        Where rows are confidently wrong the Hessian all but vanishes, and a step can be a million times too long.
        """
        expected = -float(np.vdot(here.gradient, step))
        while _RESOLUTION * here.value < expected < np.inf:
            there = self.at(here.theta + step)
            if there.value < here.value - 1e-4 * expected:
                return there._replace(gain=1 - there.value / here.value)
            step, expected = step / np.float32(2), expected / 2
        return None

    def minimize(self, here: _Point, tol: float) -> tuple[_Point, bool]:
        """The last point, and whether the fit has converged.

        scikit-learn's rule, a mean gradient within `tol`, is not enough alone: with many classes or a large C it
        holds far from the optimum, and a cold start would end elsewhere than a warm one.
        """
        for _ in range(_MAX_NEWTON_STEPS):
            slope = np.abs(here.gradient).max() / self.cost.sum()
            gap = np.vdot(here.gradient, here.gradient) / self.ridge / 2  # the penalty alone curves that much
            if slope <= tol and (here.gain <= _GAIN_PER_TOL * tol or gap <= _GAP_PER_TOL * tol * here.value):
                return here, True
            step = self.newton_step(
                here, 0.5 if 0.1 < here.gain <= 1 else 0.2
            )  # far from the end, a rough one does
            if (there := self.line_search(here, step)) is None:
                return here, bool(abs(np.vdot(here.gradient, step)) <= _NEGLIGIBLE * here.value)
            here = there
        return here, False

    def as_linear(self, point: _Point, converged: bool) -> Linear:
        weights, bias = point.theta[:-1], point.theta[-1]
        return linear(weights, bias - bias.mean() if self.competing else bias, converged)


def _along_tolerances(problem: Problem, path: list[tuple[int, Logistic]]) -> Fitted:
    """A stricter fit goes on from a looser one, exactly as if it had run alone."""
    objective = _Objective(problem, path[0][1])
    here = objective.cold_start()
    for index, point in reversed(path):
        here, converged = objective.minimize(here, point.tol)
        yield index, objective.as_linear(here, converged)


def _start(objective: _Objective, c: float, solved: list[tuple[float, _Point]]) -> _Point:
    if len(solved) == 2:
        (older_c, older), (last_c, last) = solved
        reach = np.float32(np.log(c / last_c) / np.log(last_c / older_c))
        if (guess := objective.at(last.theta + reach * (last.theta - older.theta))).value < last.value:
            return guess
    return objective.at(solved[-1][1].theta) if solved else objective.cold_start()


def _along_c(problem: Problem, path: list[tuple[int, Logistic]]) -> Fitted:
    solved: list[tuple[float, _Point]] = []  # C and the solution, of the last two fits
    for index, point in path:
        objective = _Objective(problem, point)
        end, converged = objective.minimize(_start(objective, point.C, solved), point.tol)
        solved = [*solved[-1:], (point.C, end)]
        yield index, objective.as_linear(end, converged)


def fit(problem: Problem, points: list[Logistic]) -> Fitted:
    along, follow = ("tol", _along_tolerances) if len({point.C for point in points}) == 1 else ("C", _along_c)
    for path in paths(points, along):
        yield from follow(problem, path)
