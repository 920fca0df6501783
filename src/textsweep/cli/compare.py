"""Two models on the labelled rows that neither has learned."""

from argparse import Namespace
from dataclasses import replace
from functools import partial

import numpy as np

from textsweep.cli.remarks import known_texts
from textsweep.cli.source import reading_for, source
from textsweep.errors import InputError
from textsweep.evaluation.comparison import Comparison
from textsweep.files.atomic import as_json
from textsweep.model.model import load
from textsweep.report.changes import class_changes, verdict
from textsweep.report.names import shortened
from textsweep.tasks.new_rows import among, score_labelled_source


def run(arguments: Namespace) -> None:
    models, file = [load(arguments.old), load(arguments.new)], source(arguments)
    if models[0].head.task != models[1].head.task:
        raise InputError(
            f"{arguments.old} and {arguments.new}: only one gives several labels a row. Compare like with like."
        )
    # Each reads its own text columns, and both are judged by the new one's labels.
    judged = reading_for(models[1].provenance.reading, arguments)
    scored = [
        score_labelled_source(own, file, replace(judged, text=arguments.text or own.provenance.reading.text))
        for own in models
    ]
    unseen = [
        own.numbers[~known_texts(path, model).has_near_copy(own.identities)]
        for path, model, own in zip([arguments.old, arguments.new], models, scored, strict=True)
    ]
    old_rows, new_rows = (np.isin(own.numbers, np.intersect1d(unseen[0], unseen[1])) for own in scored)
    if not new_rows.any():
        raise InputError(
            f"{file.name}: each of its texts was learned by one of the models. Name a file of new rows."
        )
    old, new = scored[0].outcome[old_rows], scored[1].outcome[new_rows]
    classes = new.classes.extended(old.classes)
    found = Comparison.of(among(old, classes), among(new, classes), scored[1].identities.template[new_rows])
    left_out = len(new_rows) - found.rows
    if arguments.json:
        print(as_json(found.to_json() | {"rows_left_out": left_out}))
        return
    print(verdict(found), *class_changes(found, partial(shortened, most=80)), sep="\n")
    if left_out:
        print(f"{left_out:,} rows were left out, as one of the models has learned them.")
