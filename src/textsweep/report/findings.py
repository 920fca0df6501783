"""What could make a result misleading, in plain words, the gravest first."""

from collections.abc import Iterator

from textsweep.errors import listing
from textsweep.report.names import model_name
from textsweep.report.results import Results
from textsweep.report.sections import sections_of


def findings(results: Results) -> list[str]:
    kinds = (
        *(_templates, _giveaways, _unconverged, _no_better, _shared_groups),
        *(_missing_classes, _few_rows, _weak_class, _data_faults),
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
            f"{results.quoted(first.label)}, and in hardly any other.{also}"
        )


def _unconverged(results: Results) -> Iterator[str]:
    if not results.metrics["converged"]:
        yield f"The solver of {model_name(results.winner.members)} stopped before it converged. Lower C, or raise tol."


def _no_better(results: Results) -> Iterator[str]:
    if not results.beats_majority:
        commonest = results.quoted(results.metrics["majority"]["label"])
        yield f"The model is not clearly better than always answering {commonest}."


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
        yield (
            f"No row has the none_label {results.quoted(none)}, so the rejection is untested. "
            "Add some, or check its spelling."
        )
    missing = {part: [label for label in own if label != none] for part, own in missing.items()}
    if unlearned := sorted(set(missing["train"]) & set(missing["valid"])):
        names = listing(map(results.shown, unlearned), 3)
        yield f"Only test has {names}. The model has not learned that, so such rows count as mistakes."
    if missing["test"]:
        names = listing(map(results.shown, missing["test"]), 3)
        yield f"Test has no row of {names}, so the score says nothing about that."


def _few_rows(results: Results) -> Iterator[str]:
    low, high = results.interval(results.metrics["test"])
    if results.has_few_rows:
        yield f"Test is so small that the true {results.headline_name} may lie anywhere from {low:.2f} to {high:.2f}."


def _weak_class(results: Results) -> Iterator[str]:
    test = results.metrics["test"]
    judged = [
        (own["f1"], -own["support"], number)
        for number, own in enumerate(test["classes"].values())
        if own["support"] >= 5
    ]
    f1, _, number = min(judged, default=(1, 0, 0))
    if f1 < results.headline(test) - 0.05:
        how = sections_of(results.split.task).weakest_class(results, number)
        yield f"The weakest class is {results.quoted(results.classes[number])}, with an F1 of {f1:.2f}. {how}".strip()


def _data_faults(results: Results) -> Iterator[str]:
    rows = results.accounting
    if (conflicts := results.audit.texts_with_several_labels) > 0.002 * rows.kept:
        yield f"Identical texts carry different labels in {conflicts:,} cases."
    if (dropped := rows.without_label + rows.without_text) > 0.02 * rows.kept:
        yield f"{dropped:,} rows were left out for lack of a label or a text."
