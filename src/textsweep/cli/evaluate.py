"""A model's metrics on new labelled data."""

import sys
from argparse import Namespace
from dataclasses import asdict, replace

from textsweep.cli.source import one_or_list, source
from textsweep.errors import InputError
from textsweep.evaluation.copies import apart_from_copies
from textsweep.evaluation.operating import at_threshold
from textsweep.files.atomic import as_json
from textsweep.model.model import load
from textsweep.tasks.new_rows import score_labelled_source
from textsweep.tasks.task import task_named


def run(arguments: Namespace) -> None:
    if arguments.beta is not None and not 0 < arguments.beta < 1e6:
        raise InputError(f"--beta must be above 0, but it is {arguments.beta}.")
    model = load(arguments.model)
    label = arguments.label and one_or_list(arguments.label)
    given = {"text": arguments.text, "label": label, "label_separator": arguments.label_separator}
    reading = replace(model.provenance.reading, **{name: value for name, value in given.items() if value})
    outcome, identities, accounting = score_labelled_source(model, source(arguments), reading)

    seen = int(model.seen.has_copy(identities).sum())
    metrics = {
        **outcome.figures(arguments.beta, identities.template),
        "majority": task_named(model.head.task).majority(outcome.targets, outcome.targets),
        "accounting": asdict(accounting),
        "rows_seen_in_training": seen,
        "close_copies": apart_from_copies(outcome, identities.template, model.seen.has_near_copy(identities)),
    }
    if model.head.threshold:
        metrics["operating_point"] = at_threshold(outcome, model.head.threshold)
    if seen:
        message = f"textsweep: the model was trained on {seen:,} of these {len(outcome):,} texts, which flatters it."
        print(message, file=sys.stderr)
    print(as_json(metrics))
