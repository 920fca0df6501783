"""What matters most about a result, in plain words, the gravest first."""

from collections.abc import Iterator

import numpy as np

from textsweep.errors import listing
from textsweep.evaluation.ranking import Entry, is_numeric, spelled
from textsweep.report.names import shortened, with_interval
from textsweep.report.results import Results
from textsweep.settings.data import sweep_folder
from textsweep.storage import read_json


def findings(results: Results) -> list[str]:
    kinds = _no_better, _leaks, _missing_classes, _few_rows, _weak_class, _grid_edges, _data_faults
    return [sentence for kind in kinds for sentence in kind(results)]


def _no_better(results: Results) -> Iterator[str]:
    majority = results.metrics["majority"]
    if results.metrics["test"]["accuracy_interval"][0] <= majority["accuracy"]:
        yield f"The model is not clearly more accurate than always answering {_name(results, majority['label'])}."


def _leaks(results: Results) -> Iterator[str]:
    test, audit, other = results.metrics["test"], results.audit, results.metrics["other_split"]
    if (seen := audit["test_texts_in_train"]) >= 0.01 * test["rows"]:
        yield f"{seen:,} of {test['rows']:,} test texts also stand in train or valid, which can flatter the score."
    if other and other["by"] == "group" and (shared := audit["test_rows_with_group_in_train"]):
        group = results.dataset.columns.group
        yield (
            f"{shared / test['rows']:.0%} of test rows share their {group} with a training row. "
            f"Where the {group} is new, accuracy is {with_interval(other['accuracy'], other['accuracy_interval'])}."
        )
    elif other and other["by"] == "random":
        yield (
            f"Test holds only unseen values of {results.dataset.columns.group}. "
            f"A random split, which shares them with train, reads {other['accuracy']:.3f}."
        )


def _missing_classes(results: Results) -> Iterator[str]:
    missing = results.audit["missing_classes"]
    if unlearned := [name for name in missing["train"] if name in missing["valid"]]:
        names = listing(map(results.shown, unlearned), 3)
        yield f"Only test has {names}. The model has not learned that, so such rows count as mistakes."
    if missing["test"]:
        names = listing(map(results.shown, missing["test"]), 3)
        yield f"Test has no row of {names}, so the score says nothing about that."


def _few_rows(results: Results) -> Iterator[str]:
    test = results.metrics["test"]
    low, high = test["accuracy_interval"]
    if high - low > 0.1:
        yield f"Test is so small that the true accuracy may lie anywhere from {low:.2f} to {high:.2f}."


def _weak_class(results: Results) -> Iterator[str]:
    test = results.metrics["test"]
    judged = [(own["f1"], at) for at, own in enumerate(test["classes"].values()) if own["support"] >= 5]
    f1, at = min(judged, default=(1, 0))
    if f1 < test["accuracy"] - 0.05:
        taken_for = np.where(np.arange(len(results.classes)) == at, 0, test["confusion"][at])
        other = _name(results, results.classes[int(taken_for.argmax())])
        most = f" Its texts are most often taken for {other}." if taken_for.any() else ""
        yield f"The weakest class is {_name(results, results.classes[at])}, with an F1 of {f1:.2f}.{most}"


def _grid_edges(results: Results) -> Iterator[str]:
    """Where the curve has gone flat, or the parameter only buys precision, a wider grid would find nothing."""
    for sweep in (member["sweep"] for member in results.choice["members"]):
        entries = [
            Entry(**point) for point in read_json(results.folder / sweep_folder(sweep) / "points.json")
        ]
        best = min(entries, key=lambda entry: entry.rank)
        for name, values in results.dataset.sweeps[sweep].grid.items():
            if len(values) < 2 or not is_numeric(values) or name == "tol":
                continue
            ordered = sorted(values)
            for way, edge, inner in ("lower", *ordered[:2]), ("higher", *ordered[:-3:-1]):
                beside = next(entry for entry in entries if entry.point == best.point | {name: inner})
                rising = beside.rank[0] - best.rank[0] > 0.002 or beside.log_loss > 1.01 * best.log_loss
                if best.point[name] == edge and rising and (name, edge) != ("passes", 1):
                    yield f"The best {name} of {sweep}, {spelled(edge)}, is at the edge of its grid. Try {way} values."


def _data_faults(results: Results) -> Iterator[str]:
    audit, rows = results.audit, results.metrics["accounting"]
    if (conflicts := audit["texts_with_several_labels"]) > 0.002 * rows["kept"]:
        yield f"Identical texts carry different labels in {conflicts:,} cases."
    if (dropped := rows["without_label"] + rows["without_text"]) > 0.02 * rows["kept"]:
        yield f"{dropped:,} rows were left out for lack of a label or a text."


def _name(results: Results, label: str) -> str:
    return f"“{shortened(results.shown(label), 60)}”"


def operating_point(results: Results) -> str | None:
    if not (point := results.metrics.get("operating_point")):
        return None
    target = point["target"]
    aim = (
        f"{target['precision']:.1%} precision on {_name(results, target['label'])}"
        if "label" in target
        else f"{target['accuracy']:.1%} accuracy"
    )
    if point["threshold"] is None:
        return f"No threshold reaches {aim} on held-out rows, so the model has none."
    reached = " and ".join(
        f"{name} {'undefined' if value is None else format(value, '.1%')}"
        for name, value in point["test"].items()
    )
    return f"For {aim}, the model's threshold is {point['threshold']:.3f}. On test that gives {reached}."


def more_labels(results: Results) -> str:
    curve = results.study["learning_curve"]
    if len(curve) < 2:
        return "There are too few rows for a learning curve."
    before, now = curve[-2:]
    gain, noise = now["accuracy"] - before["accuracy"], 2 / results.metrics["valid"]["rows"]
    verdict = (
        "More labels would probably help."
        if gain > max(0.005, noise)
        else "That is too little to say that more labels would help."
    )
    rows = f"From {before['rows']:,} to {now['rows']:,} training rows"
    return f"{rows}, accuracy on valid changed by {100 * gain:+.1f} points. {verdict}"
