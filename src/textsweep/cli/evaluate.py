"""A model's metrics on new labelled data."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict, replace

import numpy as np

from textsweep import limits
from textsweep.cli.source import source
from textsweep.corpus.header import MissingColumnError
from textsweep.corpus.rows import Accounting, labelled_rows
from textsweep.errors import InputError, listing
from textsweep.evaluation.intervals import majority, with_intervals
from textsweep.evaluation.metrics import Outcome
from textsweep.evaluation.operating import at_threshold
from textsweep.model.corpus import text_blocks
from textsweep.model.file import load
from textsweep.model.weights import widen
from textsweep.reading.classes import Classes, label_key
from textsweep.reading.identity import Identities, is_among
from textsweep.settings.data import Columns
from textsweep.storage import as_json


def run(arguments: Namespace) -> None:
    if arguments.beta is not None and not 0 < arguments.beta < 1e6:
        raise InputError(f"--beta must be above 0, but it is {arguments.beta}.")
    model, file, accounting = load(arguments.model), source(arguments), Accounting()
    reading, classes = model.about["reading"], list(model.weights.classes)
    columns = Columns(text=arguments.text or reading["text"], label=arguments.label or reading["label"])
    try:
        next(labelled_rows(file, columns, Accounting()))
    except MissingColumnError:
        if file.columns or not reading["columns"]:
            raise
        file = replace(file, columns=reading["columns"])
    numbers = {label_key(name): at for at, name in enumerate(classes)}
    labels, units = list[int](), list[int]()

    def texts() -> Iterator[str]:
        for row in labelled_rows(file, columns, accounting):
            labels.append(numbers.setdefault(label_key(row.label), len(classes)))
            units.append(Identities.of([row.text]).text[0])
            if len(numbers) > len(classes):  # a class that the model lacks counts as a mistake
                classes.append(row.label)
            if len(classes) > 2 * limits.CLASSES:
                raise InputError(
                    f"{file.path}: {columns.label!r} has over {limits.CLASSES:,} values. Is it the column of labels?"
                )
            yield row.text

    scores = np.concatenate([block.scores for block in model.scored(text_blocks(texts()))])
    if min(labels) >= len(model.weights.classes):
        raise InputError(
            f"{file.path}: its labels ({listing(classes[len(model.weights.classes) :], 5)}) are none of the model's "
            f"({listing(model.weights.classes, 5)}). Check --label."
        )
    classes = Classes(classes)
    outcome = Outcome(widen(scores, model.weights.classes, classes), np.array(labels), model.temperature)
    metrics = with_intervals(outcome, np.array(units, np.uint64), classes, arguments.beta)
    metrics |= {
        "majority": majority(outcome.labels, outcome.labels, classes),
        "accounting": asdict(accounting),
    }
    metrics["rows_seen_in_training"] = seen = int(
        is_among(np.array(units, np.uint64), model.seen.texts).sum()
    )
    if seen:
        print(
            f"textsweep: the model was trained on {seen:,} of these {len(units):,} texts, which flatters it.",
            file=sys.stderr,
        )
    if model.threshold:
        metrics["operating_point"] = at_threshold(outcome, model.threshold, classes)
    print(as_json(metrics))
