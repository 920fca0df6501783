"""Hands a problem to the learner that a sweep names."""

from importlib import import_module
from itertools import starmap

import numpy as np

from textsweep.learners.many_columns import pruned
from textsweep.learners.problem import Fitted, Problem, linear
from textsweep.settings.learners import LEARNERS, Parameters, Sweep, of_learner


def solve(problem: Problem, sweep: Sweep, points: list[Parameters]) -> Fitted:
    fitted = _fit(problem, sweep, points)
    return starmap(lambda index, own: (index, pruned(own, problem)), fitted) if problem.is_sparse else fitted


def _fit(problem: Problem, sweep: Sweep, points: list[Parameters]) -> Fitted:
    if problem.width == 0 or (problem.loss.competing and problem.loss.columns == 1):
        # A few rows can leave no vocabulary, and a fold can hold one class. Only the classes' sizes then speak.
        prior = linear(np.zeros(problem.shape), problem.loss.prior_bias(problem.costs(None)))
        return ((index, prior) for index in range(len(points)))
    learner = sweep.method
    module, function = ((problem.is_sparse and learner.sparse_function) or learner.function).split(".")
    fit = getattr(import_module(f"textsweep.learners.{module}"), function)
    settings = [learner.parameters(**of_learner(sweep.params | point)) for point in points]
    return fit(problem, settings) if sweep.learner in LEARNERS else fit(problem, settings, sweep.learner)
