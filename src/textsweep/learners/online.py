"""What the online learners share: timed passes over the stream, and a model after each number of passes."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from textsweep.learners.problem import Costs, Fitted, Problem, paths
from textsweep.model.linear import Linear, Pass

# After each pass: how it went, and a function that gives the model as it stands. It may stop early.
Training = Iterator[tuple[Pass, Callable[[], Linear]]]


def learn_pass(problem: Problem, learn: Callable[..., int], costs: Costs, *state: Any) -> Pass:
    """`learn` is a kernel that goes through one block and returns its mistakes."""
    began, errors = time.perf_counter(), 0
    for block, rows in problem.stream():
        own_costs = costs.rows[rows], costs.positives
        errors += learn(block.arrays, problem.positives(rows), problem.loss.competing, own_costs, *state)
    return Pass(errors, len(costs.rows), time.perf_counter() - began)


def snapshots(problem: Problem, points: list[Any], train: Callable[[Problem, Any], Training]) -> Fitted:
    """One run serves all points that differ only in `passes`."""
    for path in paths(points, "passes"):
        training = train(problem, path[0][1])
        done: list[tuple[Pass, Callable[[], Linear]]] = []
        for index, point in path:
            done += islice(training, point.passes - len(done))
            _, current_model = done[-1]
            yield index, replace(current_model(), passes=tuple(record for record, _ in done))
