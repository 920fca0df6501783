"""Test texts for the page: those in each cell of the confusion matrix, and the surest mistakes. All bounded."""

from itertools import groupby
from typing import Any

import numpy as np
import regex

from textsweep.evaluation.metrics import Outcome
from textsweep.features.characters import STANDS_ALONE
from textsweep.model.model import Model
from textsweep.report.results import Results
from textsweep.sparse import Array

_WORD = regex.compile(rf"[{STANDS_ALONE}]\p{{M}}*|[^\s{STANDS_ALONE}]+")
_PER_CELL = 20
_IN_ALL_CELLS = 1500
_MISTAKES = 20
_CHARS = 300
_CHARS_EXPLAINED = 700


def clipped(text: str, most: int = _CHARS) -> str:
    return text if len(text) <= most else text[:most] + "…"


def _test_texts(results: Results, rows: Array) -> list[str]:
    return results.parts.texts_at(rows + np.count_nonzero(results.parts.part < 2))


def cell_texts(results: Results, test: Outcome, shown: Array) -> dict[str, list[tuple[float, str]]]:
    """By "true,predicted", the surest first. Every cell gets a first text before any gets a second."""
    rows = np.flatnonzero(np.isin(test.labels, shown) & np.isin(test.predicted, shown))
    cells = test.labels[rows] * len(results.classes) + test.predicted[rows]
    order = np.lexsort((-test.confidence[rows], cells))
    turn = np.arange(len(order)) - np.searchsorted(cells[order], cells[order])
    kept = np.argsort(turn, kind="stable")[: max(_IN_ALL_CELLS, np.count_nonzero(turn == 0))]
    rows = rows[order[kept[turn[kept] < _PER_CELL]]]
    found: dict[str, list[tuple[float, str]]] = {}
    for row, text in zip(rows, _test_texts(results, rows), strict=True):
        own = (
            round(float(test.confidence[row]), 2),
            clipped(text, _CHARS * _IN_ALL_CELLS // max(_IN_ALL_CELLS, len(rows))),
        )
        found.setdefault(f"{test.labels[row]},{test.predicted[row]}", []).append(own)
    return found


def mistakes(results: Results, test: Outcome, model: Model) -> list[dict[str, Any]]:
    wrong = np.flatnonzero(~test.right)
    rows, classes = wrong[np.argsort(-test.confidence[wrong], kind="stable")[:_MISTAKES]], results.classes
    return [
        {
            "label": classes[test.labels[row]],
            "predicted": classes[test.predicted[row]],
            "probability": test.confidence[row],
            "pieces": _highlighted(
                model, text[:20_000], classes[test.predicted[row]], classes[test.labels[row]]
            ),
        }
        for row, text in zip(rows, _test_texts(results, rows), strict=True)
    ]


def _highlighted(model: Model, text: str, predicted: str, true: str) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it did much to put the predicted class ahead of the true one."""
    pull = np.zeros(len(text))
    for label, sign in (predicted, 1), (true, -1):
        for _, share, spans in model.explain(text, label).parts if label in model.weights.classes else ():
            for start, end in spans:
                pull[start:end] += sign * share / len(spans) / (end - start)
    words = list(_WORD.finditer(text))
    strength = np.array([pull[word.start() : word.end()].sum() for word in words])
    marked = np.zeros(len(text), bool)
    for at in np.argsort(-strength)[:8]:
        marked[words[at].start() : words[at].end()] = strength[at] > max(0, 0.35 * strength.max())
    # Of a long text, the stretch that pulls most.
    totals = np.cumsum(np.append(0, pull * marked))
    start = (
        int((totals[_CHARS_EXPLAINED:] - totals[:-_CHARS_EXPLAINED]).argmax())
        if len(text) > _CHARS_EXPLAINED
        else 0
    )
    stop = min(len(text), start + _CHARS_EXPLAINED + 40)
    pieces = [
        ("".join(text[at] for at in run), bool(on))
        for on, run in groupby(range(start, stop), marked.__getitem__)
    ]
    return [("…", False)] * (start > 0) + pieces + [("…", False)] * (stop < len(text))
