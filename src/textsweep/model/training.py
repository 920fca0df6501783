"""Fits sweeps and blends on a choice of a corpus's rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import starmap
from typing import Any

import numpy as np

from textsweep.errors import InputError, listing
from textsweep.learners.problem import Linear, Problem, columns_for
from textsweep.learners.solve import solve
from textsweep.model.corpus import View
from textsweep.model.decision import per_class
from textsweep.model.weights import Weights, blended
from textsweep.reading.classes import Classes
from textsweep.settings.learners import Sweep
from textsweep.sparse import Array


@dataclass(frozen=True)
class Member:
    """One point of a sweep, and its share of a blend."""

    name: str
    sweep: Sweep
    point: dict[str, Any]
    scale: float = 1.0

    def about(self) -> dict[str, Any]:
        sweep = self.sweep
        params = dict(sorted((sweep.params | self.point).items()))
        return {
            "sweep": self.name,
            "features": sweep.features,
            "learner": sweep.learner,
            "params": params,
            "scale": self.scale,
        }


def fit_points(
    view: View, sweep: Sweep, points: list[dict[str, Any]], start: Weights | None = None
) -> Iterator[tuple[int, Weights]]:
    """Each point's number and model, in any order. A model that goes on from `start` needs a view of its own."""
    corpus = view.corpus
    for point in points:
        weighted = (sweep.params | point).get("class_weight")
        for label in weighted if isinstance(weighted, dict) else ():
            Classes(corpus.classes).number(str(label), "class_weight")
    labels = corpus.labels[view.fit]
    inherited = Classes(corpus.classes).numbers(start.classes) if start else []
    present = np.union1d(labels, inherited).astype(int)
    begun = _carried(view, sweep, start, np.searchsorted(present, inherited), len(present)) if start else None
    encoders = {name: view.encoder(name) for name in sweep.features}
    problem = Problem(
        blocks=view.blocks(sweep.features, view.fit),
        labels=np.searchsorted(present, labels).astype(np.int32),
        classes=Classes(corpus.classes).subset(present),
        width=sum(encoder.width for encoder in encoders.values()),
        seed=corpus.seed,
        start=begun,
    )
    # Unlike a generator, this holds on to no model while the next is made.
    return starmap(
        lambda index, own: (index, Weights(encoders, problem.classes, own)), solve(problem, sweep, points)
    )


def fit_members(view: View, members: Sequence[Member], start: Weights | None = None) -> Weights:
    fitted = (
        (member.scale, next(fit_points(view, member.sweep, [member.point], start))[1]) for member in members
    )
    return blended(fitted) if len(members) > 1 else next(fitted)[1]


def _carried(view: View, sweep: Sweep, start: Weights, places: Array, classes: int) -> Linear:
    """Gives the view the start's encoders, with room for new features, and moves its weights to their new places."""
    if [view.corpus.sets[name].settings for name in sweep.features] != [
        item.settings for item in start.encoders.values()
    ]:
        own = [vars(encoder.settings) for encoder in start.encoders.values()]
        raise InputError(
            f"{sweep.start_from}: the model has other features than {listing(sweep.features)}. "
            f"Give the sweep the model's: {', '.join(map(str, own))}."
        )
    rows, width = [], 0
    for name, encoder in zip(sweep.features, start.encoders.values(), strict=True):
        view.encoders[name], columns = encoder.extended(view.tokens(name))
        rows.append(columns + width)
        width += view.encoders[name].width

    def moved(values: Array, at: Array, height: int) -> Array:
        wide = np.zeros((height, classes), np.float32)
        wide[np.ix_(at, places)] = per_class(values)
        return np.ascontiguousarray(wide[:, -columns_for(classes) :])

    old, at = start.linear, np.concatenate(rows)
    new = Linear(moved(old.weights, at, width), moved(old.bias[None], np.zeros(1, int), 1)[0])
    return new if old.memory is None else replace(new, memory=np.abs(moved(old.memory, at, width)))
