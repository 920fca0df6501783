"""The report's sections for several labels a row: what is missed, what is added wrongly, and what goes together."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
import pandas as pd

from textsweep.compute.sparse import Array
from textsweep.model.model import Model
from textsweep.report.canvas import BLUE, ORANGE, RED, drawing, inches, legible_names
from textsweep.report.highlighting import highlighted
from textsweep.report.names import counted, out_of, span_out_of
from textsweep.report.results import Results
from textsweep.report.sections import Failure
from textsweep.tasks.multi_label import MultiLabelOutcome

_LABELS_SHOWN = 12
_TEXTS_SHOWN = 4
_BARS = 40


class Example(NamedTuple):
    labels: list[str]
    predicted: list[str]
    probability: float | None  # of the label in question
    pieces: list[tuple[str, bool]]


class Group(NamedTuple):
    """The test rows that show one thing, such as a label that is missed."""

    labels: list[str]
    rows: int
    out_of: int
    examples: list[Example]


def plain_result(results: Results) -> tuple[str, str]:
    micro, intervals = results.metrics["test"]["micro"], results.metrics["test"]["intervals"]
    found = span_out_of(micro["recall"], intervals["micro.recall"])
    right = span_out_of(micro["precision"], intervals["micro.precision"])
    return (
        f"finds about {out_of(micro['recall'])} true labels, "
        f"and {out_of(micro['precision'])} that it gives are right",
        f"Very likely {found} found, and {right} right",
    )


def failures(results: Results) -> list[Failure]:
    hits, predicted, actual = results.test.counts
    kinds = [
        ("missed", actual, "It misses {} on {:,} of {}", "such text"),
        ("added", predicted, "It gives {} wrongly in {:,} of {}", "answer"),
    ]
    found = []
    for anchor, totals, words, noun in kinds:
        for number in _most(totals - hits)[:1]:
            label, wrong = results.quoted(results.classes[number]), totals[number] - hits[number]
            found.append(Failure(words.format(label, wrong, counted(totals[number], noun)), f"{anchor}-1"))
    return found


def _most(counts: Array) -> Array:
    """The labels with the highest counts above 0."""
    return np.argsort(-counts, kind="stable")[: min(_LABELS_SHOWN, np.count_nonzero(counts))]


def mistakes(results: Results, model: Model) -> dict[str, object]:
    test = cast(MultiLabelOutcome, results.test)
    entries, (hits, predicted, actual) = _entries(test), test.counts
    missed = entries.query("is_true and not is_answered").sort_values("probability", kind="stable")
    added = entries.query("is_answered and not is_true").sort_values(
        "probability", ascending=False, kind="stable"
    )

    def examples(rows: Array, label: str | None, chances: list[float | None]) -> list[Example]:
        texts = results.test_texts(rows)
        pieces = (highlighted(model, text, {label: 1} if label else {}) for text in texts)
        return list(
            map(Example, test[rows].targets.names(), test[rows].answer_names(), chances, pieces, strict=True)
        )

    def by_label(found: pd.DataFrame, totals: Array, with_words: bool) -> list[Group]:
        groups = []
        for number in _most(totals - hits):
            first, name = found[found["label"] == number].head(_TEXTS_SHOWN), results.classes[number]
            shown = examples(
                first["row"].to_numpy(), name if with_words else None, first["probability"].tolist()
            )
            groups.append(Group([name], int(totals[number] - hits[number]), int(totals[number]), shown))
        return groups

    pairs = _pairs(entries.query("is_true"))
    together = []
    for (first, second), rows in pairs.groupby(["label", "other"]).size().nlargest(_LABELS_SHOWN).items():
        own = (
            pairs["row"][(pairs["label"] == first) & (pairs["other"] == second)].head(_TEXTS_SHOWN).to_numpy()
        )
        names = list(results.classes.subset([first, second]))
        together.append(
            Group(
                names, rows, int(min(actual[first], actual[second])), examples(own, None, [None] * len(own))
            )
        )
    return {
        "missed": by_label(missed, actual, False),
        "added": by_label(added, predicted, True),
        "together": together,
        "in_all": {
            "missed": np.count_nonzero(actual - hits),
            "added": np.count_nonzero(predicted - hits),
            "together": pairs.groupby(["label", "other"]).ngroups,
        },
    }


def _entries(test: MultiLabelOutcome) -> pd.DataFrame:
    """A line for each label that a row has or is given."""
    is_either = test.is_true | test.is_answered
    listed = {
        "row": np.nonzero(is_either)[0],
        "label": test.scores.numbers[is_either],
        "probability": test.chances[is_either],
        "is_answered": test.is_answered[is_either],
    }
    true = pd.DataFrame({"row": test.targets.row_of_entry, "label": test.targets.indices, "is_true": True})
    entries = pd.DataFrame(listed).merge(true, how="outer")
    flags = {name: entries[name].eq(True) for name in ("is_true", "is_answered")}
    return entries.assign(probability=entries["probability"].fillna(0), **flags)


def _pairs(true: pd.DataFrame) -> pd.DataFrame:
    labels = true[["row", "label"]]
    return labels.merge(labels.rename(columns={"label": "other"})).query("label < other")


def weakest_class(results: Results, number: int) -> str:
    hits, predicted, actual = (own[number] for own in results.test.counts)
    return f"It is missed on {actual - hits:,} of its {actual:,} rows, and added wrongly to {predicted - hits:,}."


def plot_mistakes(path: Path, title: str, outcome: MultiLabelOutcome, shown: Callable[[str], str]) -> None:
    """A bar for each of the labels with the most mistakes."""
    hits, predicted, actual = outcome.counts
    numbers = np.argsort(2 * hits - predicted - actual, kind="stable")[:_BARS]
    names = legible_names(map(shown, outcome.classes.subset(numbers)))
    margin = max(inches(name, 9) for name in names) + 0.3
    with drawing(path, margin + 6, 0.2 * len(names) + 1.5, (margin, 0.6, 0.3, 0.75)) as axes:
        left, bars = np.zeros(len(numbers)), np.arange(len(numbers))
        for name, rows, colour in (
            ("found", hits, BLUE),
            ("missed", actual - hits, ORANGE),
            ("added wrongly", predicted - hits, RED),
        ):
            axes.barh(bars, rows[numbers], left=left, color=colour, label=name)
            left = left + rows[numbers]
        axes.set_yticks(bars, names, size=9)
        axes.set(xlabel="rows", ylim=(len(names) - 0.4, -0.6))
        some = (
            f", the {len(names)} labels with the most mistakes" if len(names) < len(outcome.classes) else ""
        )
        axes.set_title(title + some, pad=26)
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, borderaxespad=0, fontsize=10)
