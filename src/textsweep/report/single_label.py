"""The report's sections for one class a row: the confusion matrix with its texts, and the surest mistakes."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
import pandas as pd

from textsweep.compute.sparse import Array
from textsweep.evaluation.metrics import ratio
from textsweep.model.model import Model
from textsweep.report.canvas import drawing, inches, legible
from textsweep.report.highlighting import highlighted
from textsweep.report.names import MOST_CLASSES, clipped
from textsweep.report.results import Results
from textsweep.tasks.single_label import SingleLabelOutcome

_PER_CELL = 20
_IN_ALL_CELLS = 1500
_CHARS = 300
_MISTAKES = 20
_COMMONEST = 6


class Mistake(NamedTuple):
    labels: list[str]
    predicted: list[str]
    probability: float
    pieces: list[tuple[str, bool]]


def mistakes(results: Results, model: Model) -> dict[str, object]:
    test = cast(SingleLabelOutcome, results.test)
    numbers = _most_confused(test)
    matrix = test.confusion(numbers)
    cells = pd.DataFrame(matrix).stack().rename_axis(["true", "predicted"]).reset_index(name="rows")
    commonest = cells.query("true != predicted and rows > 0").nlargest(_COMMONEST, "rows")
    return {
        "confused": results.classes.subset(numbers),
        "matrix": matrix.tolist(),
        "commonest": commonest.to_numpy().tolist(),
        "cell_texts": _cell_texts(results, test, numbers),
        "surest": _surest_mistakes(results, test, model),
    }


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
    size, names = len(numbers), [legible(shown(labels[number]), 36) for number in numbers]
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
