"""What matters most about a result, in plain words, the gravest first."""

from collections.abc import Iterator

from textsweep.errors import listing
from textsweep.files.atomic import read_json
from textsweep.learners.work import Size, cuts_sentence
from textsweep.report.names import model_name, threshold_digits
from textsweep.report.results import Results
from textsweep.report.sections import sections_of
from textsweep.settings.data import SELECTED
from textsweep.settings.spelling import is_numeric, spelled
from textsweep.training.leaderboard import read_entries


def findings(results: Results) -> list[str]:
    kinds = (
        *(_templates, _giveaways, _unconverged, _no_better, _shared_groups),
        *(_missing_classes, _few_rows, _weak_class, _grid_edges, _data_faults),
    )
    return [sentence for kind in kinds for sentence in kind(results)]


def _templates(results: Results) -> Iterator[str]:
    audit, rows = results.audit, results.accounting.kept
    if 2 * audit.templates <= rows:
        start = (
            f"Apart from numbers, links and punctuation, the {rows:,} rows are {audit.templates:,} templates."
        )
        if 2 * audit.test_templates_in_train > len(results.test):
            yield f"{start} Test repeats those of train, so the score says nothing about new wording."
        else:
            yield f"{start} Test holds only new ones." if not audit.test_templates_in_train else start


def _giveaways(results: Results) -> Iterator[str]:
    if giveaways := results.study.giveaways:
        first, *others = giveaways
        also = f" Other classes have {listing([own.feature for own in others], 3)}." if others else ""
        yield (
            f"One feature gives the label away: “{first.feature[:60]}” stands in nearly every text of "
            f"{results.quoted(first.label)}, and in hardly any other.{also} "
            "If new texts will lack it, take it out of the text."
        )


def _unconverged(results: Results) -> Iterator[str]:
    if not results.metrics["converged"]:
        yield f"The solver of {model_name(results.winner.members)} stopped before it converged. Lower C, or raise tol."


def _no_better(results: Results) -> Iterator[str]:
    majority = results.metrics["majority"]
    if results.interval(results.metrics["test"])[0] <= results.headline(majority):
        yield f"The model is not clearly better than always answering {results.quoted(majority['label'])}."


def _shared_groups(results: Results) -> Iterator[str]:
    other, group, metric = (
        results.metrics["other_split"],
        results.dataset.columns.group,
        results.headline_name,
    )
    if other and other["by"] == "group" and (shared := results.audit.test_rows_with_group_in_train):
        yield (
            f"{shared / len(results.test):.0%} of test rows share their {group} with a training row. "
            f"Where the {group} is new, {metric} is {results.with_interval(other)}."
        )
    elif other and other["by"] == "random":
        yield (
            f"Test holds only unseen values of {group}. "
            f"A random split, which shares them with train, reads {results.headline(other):.3f}."
        )


def _missing_classes(results: Results) -> Iterator[str]:
    none, missing = results.split.none_label, results.audit.missing_classes
    if none and all(none in own for own in missing.values()):
        yield f"No row has the none_label {results.quoted(none)}, so the rejection is untested. Check its spelling."
    missing = {part: [label for label in own if label != none] for part, own in missing.items()}
    if unlearned := sorted(set(missing["train"]) & set(missing["valid"])):
        names = listing(map(results.shown, unlearned), 3)
        yield f"Only test has {names}. The model has not learned that, so such rows count as mistakes."
    if missing["test"]:
        names = listing(map(results.shown, missing["test"]), 3)
        yield f"Test has no row of {names}, so the score says nothing about that."


def _few_rows(results: Results) -> Iterator[str]:
    low, high = results.interval(results.metrics["test"])
    if high - low > 0.1:
        yield f"Test is so small that the true {results.headline_name} may lie anywhere from {low:.2f} to {high:.2f}."


def _weak_class(results: Results) -> Iterator[str]:
    test = results.metrics["test"]
    judged = [
        (own["f1"], number) for number, own in enumerate(test["classes"].values()) if own["support"] >= 5
    ]
    f1, number = min(judged, default=(1, 0))
    if f1 < results.headline(test) - 0.05:
        how = sections_of(results.split.task).weakest_class(results, number)
        yield f"The weakest class is {results.quoted(results.classes[number])}, with an F1 of {f1:.2f}. {how}".strip()


def _grid_edges(results: Results) -> Iterator[str]:
    """Where the curve has gone flat, or the parameter only buys precision, a wider grid would find nothing."""
    for sweep in (member.sweep for member in results.winner.members):
        entries = read_entries(results.folder, sweep)
        best = min(entries, key=lambda entry: entry.rank)
        for name, grid in results.dataset.sweeps[sweep].grid.items():
            values = [value for value in grid if any(entry.point[name] == value for entry in entries)]
            if len(values) < 2 or not is_numeric(values) or name == "tol":
                continue
            ordered = sorted(values)
            for way, edge, inner in ("lower", *ordered[:2]), ("higher", *ordered[:-3:-1]):
                beside = next(entry for entry in entries if entry.point == best.point | {name: inner})
                rising = beside.rank[0] - best.rank[0] > 0.002 or beside.log_loss > 1.01 * best.log_loss
                if best.point[name] == edge and rising and (name, edge) != ("passes", 1):
                    yield f"The best {name} of {sweep}, {spelled(edge)}, is at the edge of its grid. Try {way} values."


def _data_faults(results: Results) -> Iterator[str]:
    rows = results.accounting
    if (conflicts := results.audit.texts_with_several_labels) > 0.002 * rows.kept:
        yield f"Identical texts carry different labels in {conflicts:,} cases."
    if (dropped := rows.without_label + rows.without_text) > 0.02 * rows.kept:
        yield f"{dropped:,} rows were left out for lack of a label or a text."


def cut_sweeps(results: Results) -> str | None:
    return cuts_sentence(results.dataset.sweeps, Size.read(results.folder / "split/size.json"))


def lighter_winner(results: Results) -> str | None:
    if spared := read_json(results.folder / f"{SELECTED}/spared.json"):
        needs = " and ".join(spared)
        return (
            f"A candidate that needs {needs} leads on held-out rows, but within noise, so a lighter one won."
        )
    return None


def without_copies(results: Results) -> str | None:
    """Stands beside the headline, where test rows have a close copy among the learned ones."""
    copies = results.metrics["close_copies"]
    if not copies["rows"]:
        return None
    if not (others := copies["other_rows"]):
        return "Every test row has a close copy in train or valid, which can flatter the score."
    return (
        f"{copies['rows']:,} of {len(results.test):,} test rows have a close copy in train or valid. "
        f"On the others, {results.headline_name} is {results.with_interval(others)}."
    )


def none_of_these(results: Results) -> str | None:
    if not (figures := results.metrics.get("none_label")):
        return None
    test, label = figures["test"], results.quoted(figures["label"])
    found = (
        []
        if test["in_scope_accuracy"] is None
        else [f"is right on {test['in_scope_accuracy']:.1%} of the texts in scope"]
    )
    if test["recall"] is not None:
        found.append(f"answers {label} on {test['recall']:.1%} of the {test['none_rows']:,} outside it")
    return f"The model {', and '.join(found)}. Its rejection was tuned on {figures['tuned_on']}."


def operating_point(results: Results) -> str | None:
    point, target = results.metrics.get("operating_point"), results.dataset.operating_point
    if not (point and target):
        return None
    reached = (
        f"{name} {'undefined' if value is None else format(value, '.1%')}"
        for name, value in point["test"].items()
    )
    assurance = "which the held-out rows assure"
    if not point["is_assured"]:
        needed = (
            f"about {point['rows_needed']:,} would" if point["rows_needed"] else "no number of them would"
        )
        assurance = (
            f"but the held-out rows assure only {point['assured']:.1%}, and {needed} assure the target"
        )
    return (
        f"For {target}, the model's threshold is {threshold_digits(point['threshold'])}, {assurance}. "
        f"On test it gives {' and '.join(reached)}."
    )


def more_labels(results: Results) -> str:
    curve = results.study.learning_curve
    if len(curve) < 2:
        return "There are too few rows for a learning curve."
    (fewer_rows, before), (rows, now) = curve[-2:]
    gain, noise = now - before, 2 / results.metrics["valid"]["rows"]
    verdict = "More labels would probably help."
    if gain <= max(0.005, noise):
        verdict = "That is too little to say that more labels would help."
    change = f"{results.headline_name} on valid changed by {100 * gain:+.1f} points"
    if any(member.is_tuned for member in results.winner.members):
        change += ", with the encoder left untuned"
    return f"From {fewer_rows:,} to {rows:,} training rows, {change}. {verdict}"
