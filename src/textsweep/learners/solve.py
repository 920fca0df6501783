"""Hands a problem to the learner that a sweep names."""

from importlib import import_module
from typing import Any

import numpy as np

from textsweep.learners.problem import Fitted, Problem, linear
from textsweep.settings.learners import LEARNERS, Sweep


def solve(problem: Problem, sweep: Sweep, points: list[dict[str, Any]]) -> Fitted:
    if len(problem.classes) == 1 or problem.width == 0:
        # A fold can hold one class, and a few rows can leave no vocabulary. Only the classes' sizes then speak.
        sizes = np.bincount(problem.labels, minlength=len(problem.classes)).clip(0.5)
        return (
            (index, linear(np.zeros((problem.width, len(sizes))), np.log(sizes)))
            for index in range(len(points))
        )
    module, _, function = sweep.method.function.partition(".")
    fit = getattr(import_module(f"textsweep.learners.{module}"), function)
    settings = [sweep.method.parameters(**sweep.params, **point) for point in points]
    return fit(problem, settings) if sweep.learner in LEARNERS else fit(problem, settings, sweep.learner)
