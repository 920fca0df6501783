"""The few lines that a run ends with."""

from collections.abc import Iterator
from itertools import islice

from textsweep.files.folder import Folder
from textsweep.report.findings import (
    cut_sweeps,
    findings,
    lighter_winner,
    none_of_these,
    operating_point,
    without_copies,
)
from textsweep.report.last_run import SinceLastRun
from textsweep.report.names import display, model_name, printable, shortened, with_interval
from textsweep.report.next_effort import next_effort
from textsweep.report.results import Results

_NOTES = 3
_LABELS_COUNTED = 20


def summary(results: Results, since: SinceLastRun | None) -> Iterator[str]:
    metrics, test, classes = results.metrics, results.metrics["test"], len(results.split.targets.classes)
    macro_f1 = with_interval(test["macro_f1"], test["macro_f1_interval"])
    rivals = {"baseline": metrics["baseline"], "majority class": metrics["majority"]}
    yield f"{results.folder.path.name}: rows {results.accounting}; {classes:,} {results.test.class_noun}"
    yield _line("winner", model_name(results.winner.members))
    yield _line("test", f"{results.headline_name} {results.with_interval(test)}, macro F1 {macro_f1}")
    if copies := without_copies(results):
        yield _line("", copies)
    yield _line(
        "against", ", ".join(f"{name} {results.headline(own):.3f}" for name, own in rivals.items() if own)
    )
    if scope := none_of_these(results):
        yield _line("none", scope)
    for sentence in (since.changes, since.score) if since else ():
        yield _line("last run", sentence)
    for sentence in filter(
        None,
        [*findings(results)[:_NOTES], operating_point(results), cut_sweeps(results), lighter_winner(results)],
    ):
        yield _line("note", sentence)
    if step := next_effort(results):
        yield _line("next", step)
    yield _line("see", f"{results.folder.path}/report.html")


def predicted_line(results: Folder, counts: dict[str, int], names: dict[str, str]) -> str:
    shown = display(names)
    named = [
        f"{shortened(shown(label), 40) or 'no answer'}: {rows:,}"
        for label, rows in islice(counts.items(), _LABELS_COUNTED)
    ]
    more = ["…"] * (len(counts) > _LABELS_COUNTED)
    return _line("predicted", f"{', '.join(named + more)}, in {results.path}/predictions.csv")


def _line(title: str, text: str) -> str:
    return f"  {title:9} {printable(text)}"
