"""The few lines that a run ends with."""

from collections.abc import Iterator

from textsweep.reading.accounting import Accounting
from textsweep.report.findings import findings, operating_point
from textsweep.report.names import model_name, shortened, with_interval
from textsweep.report.results import Results
from textsweep.storage import read_json


def summary(results: Results) -> Iterator[str]:
    metrics, test = results.metrics, results.metrics["test"]
    lines = [
        ("winner", model_name(metrics["members"])),
        (
            "test",
            f"accuracy {with_interval(test['accuracy'], test['accuracy_interval'])}, "
            f"macro F1 {with_interval(test['macro']['f1'], test['macro_f1_interval'])}",
        ),
        (
            "against",
            f"baseline {results.baseline['test']['accuracy']:.3f}, "
            f"majority class {metrics['majority']['accuracy']:.3f}",
        ),
        *(
            ("note", sentence)
            for sentence in filter(None, [operating_point(results), *findings(results)[:3]])
        ),
    ]
    if results.dataset.predict:
        counts = read_json(results.folder / "predictions.json")
        named = [
            f"{shortened(results.shown(label), 40) or 'abstained'}: {count:,}"
            for label, count in counts.items()
        ]
        lines.append(("predicted", f"{', '.join(named)}, in {results.folder}/predictions.csv"))
    yield f"{results.folder.name}: rows {Accounting(**metrics['accounting'])}; {len(results.parts.classes):,} classes"
    for title, text in [*lines, ("see", f"{results.folder}/report.html")]:
        yield f"  {title:9} " + "".join(character if character.isprintable() else "?" for character in text)
