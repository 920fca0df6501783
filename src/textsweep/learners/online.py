"""What the online learners share: timed passes over the stream, and a model after each number of passes."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from textsweep.learners.problem import Fitted, Linear, Pass, Problem, paths

# After each pass: how it went, and a function that gives the model as it stands. It may stop early.
Training = Iterator[tuple[Pass, Callable[[], Linear]]]


def learn_pass(problem: Problem, learn: Callable[..., int], *state: Any) -> Pass:
    began = time.perf_counter()
    errors = sum(learn(rows.arrays, labels, *state) for rows, labels in problem.stream())
    return Pass(errors, len(problem.labels), time.perf_counter() - began)


def snapshots(problem: Problem, points: list[Any], train: Callable[[Problem, Any], Training]) -> Fitted:
    """One run serves all points that differ only in `passes`."""
    for path in paths(points, "passes"):
        training = train(problem, path[0][1])
        done: list[tuple[Pass, Callable[[], Linear]]] = []
        for index, point in path:
            done += islice(training, point.passes - len(done))
            yield index, replace(done[-1][1](), passes=tuple(record for record, _ in done))
