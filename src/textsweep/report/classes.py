"""Plots with a row or a panel per class. Each is drawn on one pair of axes, which stays quick with many classes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection

from textsweep.evaluation.metrics import ratio
from textsweep.evaluation.strongest import EACH_END
from textsweep.report.canvas import BLUE, ORANGE, drawing, inches, legible
from textsweep.sparse import Array

MOST_CLASSES = 80  # the tables beside the plots hold all


def most_confused(confusion: Array) -> Array:
    """The numbers of the classes to show, in their order."""
    mistakes = confusion.sum(0) + confusion.sum(1) - 2 * confusion.diagonal()
    return np.sort(np.argsort(-mistakes, kind="stable")[:MOST_CLASSES])


def heat_map(path: Path, title: str, labels: list[str], confusion: list[list[int]]) -> None:
    whole = np.array(confusion)
    shown = most_confused(whole)
    counts, shares = (
        values[np.ix_(shown, shown)] for values in (whole, ratio(whole, whole.sum(1, keepdims=True)))
    )
    size, names = len(shown), [legible(labels[number], 36) for number in shown]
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


def weights_plot(path: Path, weights: list[dict[str, Any]], shown: Callable[[str], str]) -> None:
    panels: dict[str, list[dict[str, Any]]] = {}
    for item in weights:
        panels.setdefault(item["label"], []).append(item)
    labels = list(panels)[:MOST_CLASSES]
    across = min(len(labels), 4 if len(labels) <= 12 else 8) or 1
    down, lines = -(-len(labels) // across) or 1, 2 * EACH_END + 3
    with drawing(path, 3.3 * across + 0.2, 0.17 * lines * down + 0.45, (0.1, 0.05, 0.1, 0.4)) as axes:
        axes.set(xlim=(0, across), ylim=(lines * down, 0))
        axes.set_axis_off()
        some = f" of the first {len(labels)} classes" if len(labels) < len(panels) else ""
        axes.set_title(f"The highest (blue) and lowest (orange) weights{some}", y=1)
        bars, colours = [], []
        for number, label in enumerate(labels):
            left, top = number % across, number // across * lines
            axes.text(left + 0.02, top + 1, legible(shown(label), 36), weight="bold", size=9.5)
            longest = max(abs(item["weight"]) for item in panels[label]) or 1
            for item in panels[label]:
                y = (
                    top
                    + 1
                    + (item["rank"] if item["end"] == "highest" else 2 * EACH_END + 1.4 - item["rank"])
                )
                end = left + 0.02 + 0.92 * abs(item["weight"]) / longest
                bars.append([(left + 0.02, y - 0.7), (end, y - 0.7), (end, y + 0.2), (left + 0.02, y + 0.2)])
                colours.append(BLUE if item["weight"] > 0 else ORANGE)
                axes.text(left + 0.03, y, f"{item['weight']:+.2f}  {legible(item['feature'], 30)}", size=8.5)
        axes.add_collection(PolyCollection(bars, facecolors=colours, alpha=0.35, linewidths=0), autolim=False)
