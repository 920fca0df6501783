"""Fits the points of a sweep on some rows of a corpus, and scores other rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import starmap

import numpy as np

from textsweep.compute.parallel import map_ordered
from textsweep.compute.simd import join
from textsweep.compute.sparse import Array, SparseRows
from textsweep.errors import InputError, listing
from textsweep.features.encoder import Encoder
from textsweep.learners.problem import Problem
from textsweep.learners.solve import solve
from textsweep.model.linear import Linear, LinearScorer, per_class
from textsweep.model.scores import Scores, most_rows, widened
from textsweep.model.weights import Weights, as_dense
from textsweep.reading.classes import Classes
from textsweep.settings.learners import Parameters, Sweep
from textsweep.training.corpus import FittedFeatures


def fit_points(
    features: FittedFeatures, sweep: Sweep, points: list[Parameters], start: LinearScorer | None = None
) -> Iterator[tuple[int, LinearScorer]]:
    """Each point's index and scorer, in any order. To go on from `start` changes `features`."""
    for names in sweep.feature_choices:
        indices = [index for index, point in enumerate(points) if sweep.features_at(point) == names]
        chosen = [points[index] for index in indices]
        for at, scorer in _fit_on(features, replace(sweep, features=names), chosen, start) if chosen else ():
            yield indices[at], scorer
            del scorer  # before the next is made


def _fit_on(
    features: FittedFeatures, sweep: Sweep, points: list[Parameters], start: LinearScorer | None
) -> Iterator[tuple[int, LinearScorer]]:
    """For points that share their feature sets."""
    corpus = features.corpus
    for point in points:
        weighted = (sweep.params | point).get("class_weight")
        for label in weighted if isinstance(weighted, dict) else ():
            corpus.classes.number(label, "class_weight")

    targets = corpus.targets[features.fit]
    inherited = corpus.classes.numbers(start.classes if start else ())
    classes = corpus.classes.subset(np.union1d(np.flatnonzero(targets.counts), inherited))
    loss = corpus.task.loss(targets.renumbered(classes))
    begun = _carry_over(features, sweep, start, classes, loss.columns) if start else None
    in_memory = not sweep.method.streams
    encoders = {name: features.encoder(name, in_memory) for name in sweep.features}
    problem = Problem(
        blocks=features.blocks(sweep.features, features.fit, in_memory),
        loss=loss,
        width=sum(encoder.width for encoder in encoders.values()),
        seed=corpus.seed,
        start=begun,
        names=cache(partial(_encode, encoders, loss.names)) if any(loss.names) else None,
        is_sparse=corpus.shortlist is not None,
        row_weights=None if corpus.row_weights is None else corpus.row_weights[features.fit],
    )
    if sweep.method.tunes:
        from textsweep.training.tuning import tune_points  # its libraries are optional

        return tune_points(features, sweep, points, problem, classes)
    # Unlike a generator, this holds on to no model while the next is made.
    return starmap(
        lambda index, own: (index, LinearScorer(encoders, classes, own)), solve(problem, sweep, points)
    )


def _encode(encoders: dict[str, Encoder], texts: Sequence[str]) -> SparseRows:
    return join([own.encode(texts) for own in encoders.values()])


def score_rows(scorer: LinearScorer, features: FittedFeatures, rows: Array) -> Scores:
    """For all classes of the corpus, also those that the scorer has not learned."""
    classes = features.corpus.classes
    places, step = classes.numbers(scorer.classes), most_rows(len(classes))

    def score(block: SparseRows) -> Scores:
        pieces = (scorer.score(block.between(start, start + step)) for start in range(0, len(block), step))
        return Scores.concatenate(
            Scores.highest(widened(own, places, len(classes)), features.corpus.shortlist) for own in pieces
        )

    return Scores.concatenate(map_ordered(score, features.blocks(scorer.encoders, rows)))


def _carry_over(
    features: FittedFeatures, sweep: Sweep, start: LinearScorer, classes: Classes, columns: int
) -> Linear:
    """Gives `features` the start's encoders with room for new features, and moves its weights to their new places."""
    own_settings = [encoder.settings for encoder in start.encoders.values()]
    if [features.corpus.sets[name].settings for name in sweep.features] != own_settings:
        raise InputError(
            f"{sweep.start_from}: the model has other features than {listing(sweep.features)}. "
            f"Give the sweep the model's: {', '.join(str(vars(own)) for own in own_settings)}."
        )
    new_rows, width = [], 0
    for name, encoder in zip(sweep.features, start.encoders.values(), strict=True):
        features.encoders[name], places = encoder.extended(features.tokens(name))
        new_rows.append(places + width)
        width += features.encoders[name].width

    def moved(values: Weights, rows: Array, height: int) -> Array:
        wide = np.zeros((height, len(classes)), np.float32)
        wide[np.ix_(rows, classes.numbers(start.classes))] = per_class(as_dense(values), len(start.classes))
        return np.ascontiguousarray(wide[:, -columns:])

    old, rows = start.linear, np.concatenate(new_rows)
    new = Linear(moved(old.weights, rows, width), moved(old.bias[None], np.zeros(1, int), 1)[0])
    return new if old.memory is None else replace(new, memory=np.abs(moved(old.memory, rows, width)))
