"""What a task offers to training and evaluation."""

from collections.abc import Sequence
from importlib import import_module
from typing import Protocol

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.evaluation.figures import Majority
from textsweep.evaluation.outcome import Outcome
from textsweep.learners.problem import Loss
from textsweep.model.head import Head
from textsweep.model.scores import Scores
from textsweep.reading.targets import Targets
from textsweep.settings.learners import ClassWeight


class Task(Protocol):
    """Each is a module of this package. `model/` has its head, and `report/` its sections."""

    def outcome_class(self) -> type[Outcome]: ...

    def labelled_rows(self, targets: Targets, source: str) -> Array:
        """Which rows count as labelled. Raises an InputError where one has more labels than the task allows."""

    def loss(self, targets: Targets) -> Loss:
        """What learners minimize. Every class of `targets` occurs, or is inherited from a starting model."""

    def fit_scales(self, members: Sequence[Scores], targets: Targets) -> Array:
        """The scales at which the members' held-out scores sum to the best probabilities."""

    def calibrate(self, scores: Scores, targets: Targets) -> Head:
        """The head that suits these held-out scores."""

    def majority(self, known: Targets, tested: Targets) -> Majority:
        """What always answering the commonest of the known labels scores."""


def task_named(name: str) -> Task:
    return import_module(f"textsweep.tasks.{name}")


def outcome_of(scores: Scores, targets: Targets, head: Head) -> Outcome:
    return task_named(head.task).outcome_class()(scores, targets, head)


def calibrated(task: Task, scores: Scores, targets: Targets) -> Outcome:
    return outcome_of(scores, targets, task.calibrate(scores, targets))


def named_weights(targets: Targets, setting: ClassWeight) -> Array:
    """A weight for each class: as `setting` names it, or else 1."""
    weights = np.ones(len(targets.classes), np.float32)
    for label, weight in setting.items() if isinstance(setting, dict) else ():
        if (number := targets.classes.find(label)) is not None:
            weights[number] = weight
    return weights
