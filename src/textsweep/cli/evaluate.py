"""A model's metrics on new labelled data."""

from argparse import Namespace
from dataclasses import asdict

from textsweep.cli.remarks import known_texts, say
from textsweep.cli.source import reading_for, source
from textsweep.errors import InputError
from textsweep.evaluation.copies import apart_from_copies
from textsweep.evaluation.figures import PromiseCheck
from textsweep.evaluation.operating import at_threshold, check_promise
from textsweep.evaluation.scope import rejection_figures
from textsweep.files.atomic import as_json
from textsweep.model.model import load
from textsweep.tasks.new_rows import score_labelled_source
from textsweep.tasks.task import task_named


def run(arguments: Namespace) -> None:
    if arguments.beta is not None and not 0 < arguments.beta < 1e6:
        raise InputError(f"--beta must be above 0, but it is {arguments.beta}.")
    model = load(arguments.model)
    reading = reading_for(model.provenance.reading, arguments)
    outcome, _, identities, accounting = score_labelled_source(model, source(arguments), reading)
    learned = known_texts(arguments.model, model)
    units, is_copy = identities.template, learned.has_near_copy(identities)
    seen = int(learned.has_copy(identities).sum())
    metrics = {
        **outcome.figures(arguments.beta, units),
        "majority": task_named(model.head.task).majority(outcome.targets, outcome.targets),
        "accounting": asdict(accounting),
        "rows_seen_in_training": seen if model.seen else None,
        "close_copies": apart_from_copies(outcome, units, is_copy) if model.seen else None,
    }
    if seen:
        say(f"the model was trained on {seen:,} of these {len(outcome):,} texts, which flatters it.")
    if model.rejection:
        metrics["none_label"] = rejection_figures(outcome, model.rejection.label)
    if threshold := model.head.threshold:
        metrics["operating_point"] = at_threshold(outcome, threshold)
        if threshold.promise and not is_copy.all():
            metrics["promise"] = check = check_promise(outcome[~is_copy], threshold, units[~is_copy])
            say(_verdict(check))
    print(as_json(metrics))


def _verdict(check: PromiseCheck) -> str:
    if check["reached"] is None:
        return "no new text passes the threshold, so the operating point cannot be checked."
    low, high = check["interval"]
    found = (
        f"{check['figure']} on new texts is {check['reached']:.1%} ({low:.1%} to {high:.1%}), "
        f"against the {check['promised']:.1%} that it promised"
    )
    if not check["holds"]:
        return f"the operating point no longer holds: {found}. Train again with recent rows."
    if check["reached"] < check["promised"]:
        return f"the operating point may still hold: {found}. More rows would tell."
    return f"the operating point holds: {found}."
