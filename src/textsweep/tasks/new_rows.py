"""Sets a saved model's scores on labelled rows beside their labels."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.errors import InputError, listing
from textsweep.evaluation.outcome import Outcome
from textsweep.model.head import Head
from textsweep.model.model import Model
from textsweep.model.scores import Scores, widened
from textsweep.reading.accounting import Accounting
from textsweep.reading.census import Census
from textsweep.reading.classes import Classes
from textsweep.reading.columns import MissingColumnError
from textsweep.reading.identity import Identities
from textsweep.reading.rows import Batch, labelled_batches
from textsweep.reading.targets import Targets
from textsweep.settings.data import Columns, Reading, Source
from textsweep.tasks.task import outcome_of, task_named


class ScoredSource(NamedTuple):
    outcome: Outcome  # of the saved model, where it never abstains
    numbers: Array  # of the rows in their source
    identities: Identities
    accounting: Accounting


def score_labelled_source(model: Model, source: Source, reading: Reading) -> ScoredSource:
    """A class that the model lacks counts as a mistake."""
    columns = Columns(text=reading.text, label=reading.label, label_separator=reading.label_separator)
    accounting, census, codes, identities = Accounting(), Census(source.name, columns), [], []

    numbers = []

    def texts() -> Iterator[str]:
        for batch in _batches(source, reading, columns, accounting):
            codes.append(census.add(batch))
            numbers.append(batch.numbers)
            identities.append(Identities.of(own := batch.texts.to_pylist()))
            yield from own

    scores = Scores.concatenate(block.scores for block in model.scored(texts()))
    own, task = model.head.classes, task_named(model.head.task)
    classes = own.extended(census.spellings)
    targets = Targets.from_labels(classes, [own.labels for own in census.label_sets])[np.concatenate(codes)]
    if not targets.counts[: len(own)].any():
        raise InputError(
            f"{source.name}: its labels ({listing(classes[len(own) :], 5)}) are none of the model's "
            f"({listing(own, 5)}). Check --label."
        )
    rows = task.labelled_rows(targets, source.name)
    accounting.without_label += len(rows) - int(rows.sum())
    accounting.kept = int(rows.sum())
    outcome = outcome_among(scores[rows], model.head, targets[rows])
    return ScoredSource(
        outcome, np.concatenate(numbers)[rows], Identities.concatenate(identities)[rows], accounting
    )


def outcome_among(scores: Scores, head: Head, targets: Targets) -> Outcome:
    """Of the scores of that head's model, among the classes of `targets`, which include all of its own."""
    places = targets.classes.numbers(head.classes)
    if scores.shortlist is None:
        scores = Scores(widened(scores.values, places, len(targets.classes)))
    else:
        scores = replace(scores, shortlist=places[scores.shortlist])
    return outcome_of(scores, targets, head.always_answering().for_classes(targets.classes))


def among(outcome: Outcome, classes: Classes) -> Outcome:
    """The same outcome among more classes."""
    return outcome_among(outcome.scores, outcome.head, outcome.targets.renumbered(classes))


def _batches(source: Source, reading: Reading, columns: Columns, accounting: Accounting) -> Iterator[Batch]:
    """A file without the header is read with the training file's columns."""
    batches = labelled_batches(source, columns, accounting)
    try:
        return chain([next(batches)], batches)
    except MissingColumnError:
        if source.columns or not reading.columns:
            raise
        return labelled_batches(replace(source, columns=reading.columns), columns, accounting)
