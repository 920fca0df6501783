"""The report's sections for one class a row: the most confused pairs, the matrix, and the surest mistakes."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
import pandas as pd

from textsweep.compute.sparse import Array
from textsweep.evaluation.metrics import ratio
from textsweep.model.model import Model
from textsweep.report.canvas import drawing, inches, legible_names
from textsweep.report.highlighting import highlighted
from textsweep.report.names import MOST_CLASSES, clipped, counted, distinctly_shortened, out_of, span_out_of
from textsweep.report.results import Results
from textsweep.report.sections import Failure
from textsweep.tasks.single_label import SingleLabelOutcome

_PER_CELL = 20
_IN_ALL_CELLS = 1500
_CHARS = 300
_MISTAKES = 20
_PAIRS = 10
_IN_ALL_PAIRS = 80  # texts
_MOST_PER_DIRECTION = 10


class Mistake(NamedTuple):
    labels: list[str]
    predicted: list[str]
    probability: float
    pieces: list[tuple[str, bool]]


class Direction(NamedTuple):
    """The test rows of one class that are taken for another."""

    true: str
    predicted: str
    rows: int
    texts: list[tuple[float, str]]  # the surest few, each after its probability


class Pair(NamedTuple):
    first: str
    second: str
    rows: int
    directions: list[Direction]


def plain_result(results: Results) -> tuple[str, str]:
    test = results.metrics["test"]
    span = span_out_of(test["accuracy"], test["accuracy_interval"])
    return f"right on about {out_of(test['accuracy'])} texts", f"Very likely {span}"


def failures(results: Results) -> list[Failure]:
    test, found = cast(SingleLabelOutcome, results.test), []
    for place, (numbers, rows) in enumerate(_confused_pairs(test).head(_PAIRS).items(), 1):
        first, second = map(results.quoted, results.classes.subset(numbers))
        share = f"{rows:,} of {counted(int((~test.right).sum()), 'mistake')}"
        found.append(Failure(f"It mixes up {first} and {second}: {share}", f"pair-{place}"))
    if len(results.classes) > 2 or not found:
        return found
    ways = [  # with two classes, the one pair says nothing
        f"It takes {results.quoted(own.true)} for {results.quoted(own.predicted)} on {own.rows:,} of "
        f"{counted(results.metrics['test']['classes'][own.true]['support'], 'such text')}"
        for own in _pairs_with_texts(results, test)[0].directions
    ]
    return [Failure(words, "pair-1") for words in ways]


def mistakes(results: Results, model: Model) -> dict[str, object]:
    test = cast(SingleLabelOutcome, results.test)
    numbers = _most_confused(test)
    confused = results.classes.subset(numbers)
    return {
        "wrong_rows": np.count_nonzero(~test.right),
        "pairs": _pairs_with_texts(results, test),
        "pair_count": len(_confused_pairs(test)),
        "confused": confused,
        "headings": distinctly_shortened(map(results.shown, confused), 28),
        "matrix": test.confusion(numbers).tolist(),
        "cell_texts": _cell_texts(results, test, numbers),
        "surest": _surest_mistakes(results, test, model),
    }


def _confused_pairs(test: SingleLabelOutcome) -> pd.Series:
    """The mistakes between two classes, both directions summed, by their numbers. The most come first."""
    first, second = np.sort([test.labels[~test.right], test.predicted[~test.right]], 0)
    sizes = pd.DataFrame({"first": first, "second": second}).groupby(["first", "second"]).size()
    return sizes.sort_values(ascending=False, kind="stable")


def _pairs_with_texts(results: Results, test: SingleLabelOutcome) -> list[Pair]:
    pairs = _confused_pairs(test).head(_PAIRS)
    most = min(_MOST_PER_DIRECTION, _IN_ALL_PAIRS // max(2 * len(pairs), 1))

    def direction(true: int, predicted: int) -> Direction:
        rows = np.flatnonzero((test.labels == true) & (test.predicted == predicted))
        surest = rows[np.argsort(-test.confidence[rows], kind="stable")[:most]]
        texts = zip(test.confidence[surest].tolist(), map(clipped, results.test_texts(surest)), strict=True)
        return Direction(results.classes[true], results.classes[predicted], len(rows), list(texts))

    found = []
    for (first, second), rows in pairs.items():
        both = sorted([direction(first, second), direction(second, first)], key=lambda own: -own.rows)
        found.append(
            Pair(results.classes[first], results.classes[second], rows, [own for own in both if own.rows])
        )
    return found


def weakest_class(results: Results, number: int) -> str:
    test = cast(SingleLabelOutcome, results.test)
    taken_for = test.predicted[(test.labels == number) & ~test.right]
    if not len(taken_for):
        return ""
    return f"Its texts are most often taken for {results.quoted(results.classes[np.bincount(taken_for).argmax()])}."


def _most_confused(outcome: SingleLabelOutcome) -> Array:
    """The numbers of the classes to show, in their order."""
    hits, predicted, actual = outcome.counts
    return np.sort(np.argsort(2 * hits - predicted - actual, kind="stable")[:MOST_CLASSES])


def _cell_texts(
    results: Results, test: SingleLabelOutcome, numbers: Array
) -> dict[str, list[tuple[float, str]]]:
    """By "row,column" of the matrix, the surest first. Every cell gets a first text before any gets a second."""
    rows = pd.DataFrame({"true": test.labels, "predicted": test.predicted, "probability": test.confidence})
    rows = rows[rows["true"].isin(numbers) & rows["predicted"].isin(numbers)]
    rows = rows.sort_values("probability", ascending=False, kind="stable")
    rows["turn"] = rows.groupby(["true", "predicted"]).cumcount()
    room = max(_IN_ALL_CELLS, (rows["turn"] == 0).sum())
    rows = rows[rows["turn"] < _PER_CELL].sort_values("turn", kind="stable").head(room)

    found, chars = dict[str, list[tuple[float, str]]](), _CHARS * _IN_ALL_CELLS // room
    true, predicted = (np.searchsorted(numbers, rows[name]) for name in ("true", "predicted"))
    texts = results.test_texts(rows.index.to_numpy())
    for row, column, probability, text in zip(true, predicted, rows["probability"], texts, strict=True):
        found.setdefault(f"{row},{column}", []).append((round(probability, 2), clipped(text, chars)))
    return found


def _surest_mistakes(results: Results, test: SingleLabelOutcome, model: Model) -> list[Mistake]:
    wrong, found = np.flatnonzero(~test.right), []
    rows = wrong[np.argsort(-test.confidence[wrong], kind="stable")[:_MISTAKES]]
    for row, text in zip(rows, results.test_texts(rows), strict=True):
        true, predicted = results.classes[test.labels[row]], results.classes[test.predicted[row]]
        found.append(
            Mistake(
                [true], [predicted], test.confidence[row], highlighted(model, text, {predicted: 1, true: -1})
            )
        )
    return found


def plot_mistakes(path: Path, title: str, outcome: SingleLabelOutcome, shown: Callable[[str], str]) -> None:
    """A heat map of the confusion matrix."""
    numbers, labels = _most_confused(outcome), outcome.classes
    counts = outcome.confusion(numbers)
    shares = ratio(counts, outcome.counts.actual[numbers, None])
    size, names = len(numbers), legible_names(map(shown, labels.subset(numbers)))
    points = 11 if size <= 12 else 8
    cell = max(3.2 / size, 0.2, inches(str(counts.max()), points) + 0.04)
    margin = max(inches(name, points) for name in names) + 0.55
    upright = margin - 0.55 > cell
    below = margin if upright else 0.75
    with drawing(
        path, margin + size * cell + 0.3, below + size * cell + 0.5, (margin, below, 0.3, 0.5)
    ) as axes:
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="nearest")
        axes.set(xticks=[], yticks=[])
        for rule in axes.hlines, axes.vlines:
            rule(np.arange(size) + 0.5, -0.5, size - 0.5, color="#dddddd", linewidth=0.5)
        axes.set_title(title + (f", the {size} most confused classes" if size < len(labels) else ""), y=1)
        axes.set_xlabel("predicted", labelpad=(below - 0.35) * 72)
        axes.set_ylabel("true", labelpad=(margin - 0.35) * 72)
        for at, name in enumerate(names):
            axes.text(-0.5 - 0.06 / cell, at, name, ha="right", va="center", size=points)
            axes.text(
                at, size - 0.5 + 0.06 / cell, name, ha="center", va="top", size=points, rotation=90 * upright
            )
        for row, column in np.argwhere(counts >= (size > 12)):
            colour = "white" if shares[row, column] > 0.6 else "black"
            axes.text(
                column, row, str(counts[row, column]), ha="center", va="center", size=points, color=colour
            )
