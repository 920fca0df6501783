"""The kernels against a few plain lines of Python."""

import math

import numpy as np
import pytest
from scipy.special import expit, softmax
from support import counts_problem

from textsweep.learners.solve import solve
from textsweep.settings.learners import Sweep


def fit(problem, learner, **params):
    return next(solve(problem, Sweep(features=[], learner=learner, params=params, grid={}), [{}]))[1]


def test_the_classic_perceptron_makes_the_recipes_updates():
    problem, dense, labels = counts_problem(2, 80)
    weights, errors = [0.0] * problem.width, []
    while len(errors) < 80 and 0 not in errors:
        errors.append(0)
        for counts, label in zip(dense, labels, strict=True):
            features = [(slot, 1) for slot, count in enumerate(counts) for _ in range(int(count))]
            if error := label - (sum(weights[slot] * value for slot, value in features) > 0.5):
                errors[-1] += 1
                for slot, value in features:
                    weights[slot] += 0.1 * error * math.log(1 + value)
    ours = fit(problem, "perceptron")
    assert [record.errors for record in ours.passes] == errors
    np.testing.assert_allclose(ours.weights[:, 0], weights, atol=1e-5)
    satisfied = next(at for at, count in enumerate(errors, 1) if count < 12)
    assert len(fit(problem, "perceptron", errors_satisfied=12).passes) == satisfied


def test_random_starting_weights_follow_the_seed():
    problem, _, _ = counts_problem(2)
    first, again, zero = (
        fit(problem, "perceptron", passes=1, random_init=on).weights for on in (True, True, False)
    )
    assert np.array_equal(first, again)
    assert not np.allclose(first, zero)


def test_the_averaged_perceptron_is_the_mean_of_all_its_weights():
    problem, dense, labels = counts_problem(4, 100)
    weights, history = np.zeros((problem.width + 1, 4)), []
    for row, label in 3 * list(zip(np.c_[dense, np.ones(100)], labels, strict=True)):
        if (guess := (row @ weights).argmax()) != label:
            weights[:, label] += row
            weights[:, guess] -= row
        history.append(weights.copy())
    ours = fit(problem, "averaged_perceptron", passes=3)
    np.testing.assert_allclose(np.vstack([ours.weights, ours.bias]), np.mean(history, 0), atol=1e-4)


@pytest.mark.parametrize("classes", [2, 4])
def test_online_logistic_is_adagrad(classes):
    problem, dense, labels = counts_problem(classes, 100)
    weights, squares = np.zeros((2, problem.width + 1, 1 if classes == 2 else classes))
    for row, label in 2 * list(zip(np.c_[dense, np.ones(100)], labels, strict=True)):
        error = (
            expit(row @ weights) - label if classes == 2 else softmax(row @ weights) - np.eye(classes)[label]
        )
        gradient = np.outer(row, error * (abs(error) >= 1e-3))
        squares += gradient**2
        weights -= 0.1 * gradient / np.sqrt(squares + 1e-6)
    ours = fit(problem, "online_logistic", passes=2, learning_rate=0.1)
    np.testing.assert_allclose(np.vstack([ours.weights, ours.bias]), weights, atol=1e-3)


def test_one_run_gives_each_number_of_passes():
    (problem, _, _), sweep = (
        counts_problem(3),
        Sweep(features=[], learner="online_logistic", params={}, grid={"passes": [3, 1]}),
    )
    for index, ours in list(solve(problem, sweep, sweep.points())):
        assert np.array_equal(ours.weights, fit(problem, "online_logistic", **sweep.points()[index]).weights)
