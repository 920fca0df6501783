"""The few lines that a run ends with."""

from collections.abc import Iterable, Iterator
from itertools import islice

from textsweep.files.folder import Folder
from textsweep.report.last_run import SinceLastRun
from textsweep.report.names import display, megabytes, model_name, printable, shortened, with_interval
from textsweep.report.next_effort import next_effort
from textsweep.report.opening import Opening
from textsweep.report.results import Results
from textsweep.report.sentences import capped_size, cut_sweeps, lighter_winner

_FAILURES = 2
_NOTES = 3
_LABELS_COUNTED = 20


def summary(results: Results, opening: Opening, since: SinceLastRun | None) -> Iterator[str]:
    metrics, test, classes = results.metrics, results.metrics["test"], len(results.split.targets.classes)
    macro_f1 = with_interval(test["macro_f1"], test["macro_f1_interval"])
    rivals = {"baseline": metrics["baseline"], "majority class": metrics["majority"]}
    effort = next_effort(results)
    lines: dict[str, Iterable[str | None]] = {
        "how sure": [opening.sureness],
        "copies": [opening.without_copies],
        "fails": [f"{own.words}." for own in opening.failures[:_FAILURES]],
        "next": [opening.next_step],
        "answers": opening.answering,
        "last run": [since.changes, since.score] if since else [],
        "note": [
            *opening.findings[:_NOTES],
            cut_sweeps(results),
            lighter_winner(results),
            capped_size(results),
        ],
        "test": [f"{results.headline_name} {results.with_interval(test)}, macro F1 {macro_f1}"],
        "against": [", ".join(f"{name} {results.headline(own):.3f}" for name, own in rivals.items() if own)],
        "winner": [f"{model_name(results.winner.members)}, in {megabytes(metrics['size']['megabytes'])}"],
        "effort": [effort] if effort != opening.next_step else [],
        "rows": [f"{results.accounting}; {classes:,} {results.test.class_noun}"],
        "see": [f"{results.folder.path}/report.html"],
    }
    yield f"{results.folder.path.name}: {opening.result}"
    for title, texts in lines.items():
        yield from (_line(title, text) for text in texts if text)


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
